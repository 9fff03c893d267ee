//! What the stages write: generated files, their header, and those that every package has.

pub mod gitattributes;
pub mod header;
pub mod notices;

/// Starts the name of every symbol in an archive for cgo.
pub const SYMBOL_PREFIX: &str = "rustgo_cgo_";

/// A text file of the generated package, before it becomes an [`Artifact`].
#[derive(Clone, Debug)]
pub struct File {
    /// Its name in the package's folder.
    pub name: String,
    /// Its contents, without the "Code generated" header.
    pub text: String,
}

/// A finished file of the generated package.
pub struct Artifact {
    /// Its name in the package's folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}
