//! Stores that map their files.

mod lmdb;
mod tree;
