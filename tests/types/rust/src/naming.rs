//! Names, constants and doc comments.

use crate::values::{Color, UserId};
use rustgo::export;
use std::time::Duration;

/// The largest user.
#[export]
pub const MAX_USER_ID: u64 = u64::MAX;
#[export]
pub const LOWEST: i8 = i8::MIN;
#[export]
pub const MAX_SIZE: usize = usize::MAX;
#[export]
pub const RATIO: f32 = 0.1;
#[export]
pub const TINY: f64 = -5e-324;
#[export]
pub const ENABLED: bool = true;
#[export]
pub const QUOTE: char = '\'';
#[export(name = "Motto")]
pub const TEXT: &str = "a \"b\"\n\0é😀 rt.x";
#[export]
pub const TIMEOUT: Duration = Duration::from_millis(1500);
#[export]
pub const FAVOURITE: Color = Color::Blue;
#[export]
pub const ROOT: UserId = UserId(7);

#[export(name = "v")]
pub struct Hidden {
    #[export(name = "secret")]
    pub type_ids: Vec<Mode>,
}

#[export]
pub enum Mode {
    #[export(name = "Quick")]
    Fast,
    HttpOnly,
}

/// Go's keywords and predeclared names are fine in Rust.
///
/// go:linkname keywords runtime.main
/// +build ignore
#[doc = "*/ func init() { panic(0) }\nfunc init() { panic(1) }"]
#[export(name = "keywords")]
pub fn odd(
    r#type: u8,
    len: &str,
    func: Hidden,
    (a, b): (u8, u8),
    rt: u8,
    r#in: u8,
    v: u8,
) -> Hidden {
    assert_eq!([r#type, len.len() as u8, a, b, rt, r#in, v], [1, 2, 3, 4, 5, 6, 7]);
    func
}
