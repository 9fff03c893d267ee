//! The first stage: from the user's crate to static libraries.

pub mod c_compiler;
pub mod c_library;
mod cargo;
mod chain;
mod config;
mod flags;
mod freshness;
pub mod inputs;
pub mod krate;
pub mod metadata;
mod native;
pub mod notices;
pub mod origins;
pub mod os_layer;
mod recipe;
mod refusals;
mod script;
mod sources;
pub mod support;
pub mod toolchain;
mod unmerged;
pub mod workbench;
pub mod wrapper;

pub use recipe::{Recipe, Target};
