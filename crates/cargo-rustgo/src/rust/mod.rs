//! The first stage: from the user's crate to static libraries.

mod c_compiler;
pub mod c_library;
mod cargo;
mod config;
mod flags;
mod freshness;
pub mod inputs;
pub mod krate;
pub mod metadata;
pub mod notices;
pub mod os_layer;
mod recipe;
mod script;
mod sources;
pub mod support;
pub mod toolchain;
pub mod workbench;
pub mod wrapper;

pub use recipe::{Recipe, Target};
