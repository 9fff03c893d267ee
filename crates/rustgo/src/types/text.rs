//! Strings and paths.

use super::flat;
use super::{Access, Leaf, Literal, Pass, Type};
use crate::GoStr;
use crate::record::Node;
use crate::shim::{Output, Reason, Refusal};
use crate::wire::{Decoder, Encoder};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Implements [`Type`] for a Go string, from a check, conversions from and to bytes, and a way to
/// return it.
macro_rules! text {
    ($type:ty, $name:literal, $access:ident, $check:expr, $from:expr, $bytes:expr, |$text:ident, $output:ident| $put:expr $(, $literal:expr)?) => {
        // SAFETY: the bytes are borrowed for no longer than `'go`, after `$check`.
        unsafe impl<'go: 'a, 'a> Type<'go> for $type {
            const SHAPE: Node = Node::Text($name);
            const PASS: Pass = Pass::Slice(1, Access::$access);
            const LEAF: Leaf = Leaf::Buffer;
            $(const LITERAL: Literal = $literal;)?

            #[inline(always)]
            unsafe fn check(words: [u64; 2]) -> Result<(), Refusal> {
                // SAFETY: the words are a Go string.
                $check(unsafe { &*flat::elements::<u8>(words) })
            }

            #[inline(always)]
            unsafe fn from_words(words: [u64; 2]) -> Self {
                // SAFETY: the words are a Go string that passed the check.
                unsafe { $from(&*flat::elements::<u8>(words)) }
            }

            #[inline]
            unsafe fn decode(decoder: &mut Decoder) -> Self {
                // SAFETY: Go made the same check before it wrote the string.
                unsafe { $from(decoder.text(matches!(Access::$access, Access::Shared))) }
            }

            #[inline]
            fn encode(&self, encoder: &mut Encoder) {
                encoder.text($bytes(self));
            }

            #[inline(always)]
            fn put(self, output: &mut Output) {
                let ($text, $output) = (self, output);
                $put
            }
        }
    };
}

#[inline(always)]
fn any(_: &[u8]) -> Result<(), Refusal> {
    Ok(())
}

#[inline(always)]
fn utf8(bytes: &[u8]) -> Result<(), Refusal> {
    // Most text is ASCII, and this test is several times faster than the full one on short strings.
    if bytes.is_ascii() { Ok(()) } else { validate(bytes) }
}

#[inline(never)]
fn validate(bytes: &[u8]) -> Result<(), Refusal> {
    str::from_utf8(bytes).map(drop).map_err(|error| Reason::Utf8.with(error.valid_up_to() as u64))
}

#[cfg(unix)]
fn path(bytes: &[u8]) -> &Path {
    Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes))
}

/// Paths are Unicode here. Any other becomes one that no file has, even when joined to a folder.
#[cfg(not(unix))]
fn path(bytes: &[u8]) -> &Path {
    Path::new(str::from_utf8(bytes).unwrap_or("\u{fffd}\0"))
}

fn path_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

text!(
    &'a str,
    "str",
    Shared,
    utf8,
    str::from_utf8_unchecked,
    str::as_bytes,
    |text, output| output.borrowed_buffer(text.as_bytes()),
    Literal::Text
);
text!(
    String,
    "string",
    Copied,
    utf8,
    |bytes| str::from_utf8_unchecked(bytes).to_owned(),
    str::as_bytes,
    |text, output| output.buffer(text.into_bytes())
);
text!(
    Cow<'a, str>,
    "str",
    Shared,
    utf8,
    |bytes| str::from_utf8_unchecked(bytes).into(),
    str::as_bytes,
    |text, output| match text {
        Cow::Borrowed(text) => text.put(output),
        Cow::Owned(text) => text.put(output),
    }
);
text!(&'a GoStr, "bytes", Shared, any, GoStr::new, GoStr::as_bytes, |text, output| output
    .borrowed_buffer(text.as_bytes()));
text!(&'a Path, "bytes", Shared, any, path, path_bytes, |path, output| output
    .borrowed_buffer(path_bytes(path)));
text!(
    PathBuf,
    "owned bytes",
    Copied,
    any,
    |bytes| path(bytes).to_owned(),
    path_bytes,
    |path, output| output.buffer(path.into_os_string().into_encoded_bytes())
);
text!(
    Box<str>,
    "string",
    Copied,
    utf8,
    |bytes| str::from_utf8_unchecked(bytes).into(),
    str::as_bytes,
    |text, output| text.into_string().put(output)
);
text!(
    Arc<str>,
    "string",
    Copied,
    utf8,
    |bytes| str::from_utf8_unchecked(bytes).into(),
    str::as_bytes,
    |text, output| output.copied_buffer(text.as_bytes())
);
