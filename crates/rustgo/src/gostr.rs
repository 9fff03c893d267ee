//! Go strings that need not be UTF-8.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::str::Utf8Error;

/// The bytes of a Go `string`, which need not be UTF-8.
///
/// An argument of type `&GoStr` is neither checked nor copied, so it costs the same at any length.
///
/// ```
/// #[rustgo::export]
/// pub fn is_comment(line: &rustgo::GoStr) -> bool {
///     line.starts_with(b"#")
/// }
/// # assert!(is_comment("# note".into()));
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct GoStr([u8]);

impl GoStr {
    /// Views bytes as a Go string.
    #[inline]
    pub fn new<B: AsRef<[u8]> + ?Sized>(bytes: &B) -> &GoStr {
        // SAFETY: `GoStr` is a transparent wrapper of `[u8]`.
        unsafe { &*(std::ptr::from_ref(bytes.as_ref()) as *const GoStr) }
    }

    /// Returns the string's bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Returns the string as text.
    ///
    /// # Errors
    ///
    /// Fails if it is not UTF-8.
    pub fn to_str(&self) -> Result<&str, Utf8Error> {
        str::from_utf8(&self.0)
    }

    /// Returns the string as text, with U+FFFD in place of what is not UTF-8.
    pub fn to_string_lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }
}

impl Deref for GoStr {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for GoStr {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<'a> From<&'a str> for &'a GoStr {
    fn from(text: &'a str) -> Self {
        GoStr::new(text)
    }
}

impl<'a> From<&'a [u8]> for &'a GoStr {
    fn from(bytes: &'a [u8]) -> Self {
        GoStr::new(bytes)
    }
}

impl fmt::Debug for GoStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

impl fmt::Display for GoStr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string_lossy().fmt(f)
    }
}
