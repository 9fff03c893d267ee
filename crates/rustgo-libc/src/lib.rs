//! The part of the C library that is written in C. The generator compiles it, and not cargo.
//!
//! | path | holds |
//! | --- | --- |
//! | `musl.txt` | which of musl's files may be used |
//! | `aliases.txt` | names that only stand for others |
//! | `include` | what takes the place of musl's system calls and thread register |
//! | `port` | what musl expects of its other files, built on the OS layer |
//! | `glibc` | the names and layouts that glibc's headers have and musl lacks |
//!
//! A file is compiled only when an image lacks a name that it defines, so each holds names that
//! are used together. The generator looks for those names on the lines that are not indented.
