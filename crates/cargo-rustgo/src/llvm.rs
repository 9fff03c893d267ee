//! Runs the LLVM tools that come with Rust.

use std::env;
use std::path::Path;
use std::process::Command;

/// A command that runs `program`.
///
/// A tool in a Rust sysroot may need the LLVM library in the sysroot's `lib`, and look for it only
/// where the `llvm-tools` component puts a second copy. So this does what rustup does for rustc.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    let rustlib = program.ancestors().find(|folder| folder.ends_with("lib/rustlib"));
    if let Some(lib) = rustlib.and_then(Path::parent) {
        let (variable, first) = if cfg!(windows) {
            ("PATH", lib.with_file_name("bin"))
        } else if cfg!(target_os = "macos") {
            ("DYLD_FALLBACK_LIBRARY_PATH", lib.to_owned())
        } else {
            ("LD_LIBRARY_PATH", lib.to_owned())
        };
        let others = env::var_os(variable).filter(|others| !others.is_empty());
        let folders = [first].into_iter().chain(others.iter().flat_map(env::split_paths));
        command.envs(env::join_paths(folders).map(|list| (variable, list)));
    }
    command
}
