//! Reaches a limit of 3 exports. What `#[cfg]` removes does not count.

pub struct Thing;

#[rustgo::export]
impl Thing {
    pub fn second(&self) {}

    #[cfg(any())]
    pub fn removed(&self) {}
}

#[rustgo::export]
pub const THIRD: u8 = 3;
