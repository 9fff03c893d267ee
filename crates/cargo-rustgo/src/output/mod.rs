//! The last stage: from generated text to files in the package.

pub mod gitattributes;
pub mod header;
pub mod install;
pub mod manifest;
pub mod notices;
pub mod placeholder;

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
