//! Exports that each make the generator or the runtime do one particular thing.

#[cfg(target_arch = "x86_64")]
mod amd64;
#[cfg(target_arch = "aarch64")]
mod arm64;
pub mod attempts;
pub mod code;
pub mod faults;
pub mod frames;
pub mod long;
pub mod relayed;
pub mod sections;
pub mod threads;
pub mod time;
pub mod ways;

#[cfg(target_arch = "x86_64")]
use amd64 as assembly;
#[cfg(target_arch = "aarch64")]
use arm64 as assembly;
