//! The last stage: from generated text to files in the package.

pub mod header;
pub mod install;
pub mod manifest;
pub mod notices;
