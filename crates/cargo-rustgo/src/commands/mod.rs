//! One module for each command.

pub mod check;
pub mod explain;
pub mod generate;
pub mod init;
