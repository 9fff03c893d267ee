//! The generator as the C compiler of build scripts, in front of the real one.
//!
//! Scripts and their tools want one program with no arguments. And C, like Rust, must not hold the
//! paths of this machine, as `assert` and `__FILE__` would have it.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::rust::c_compiler::{Compiler, variables};
use crate::rust::config::Config;
use crate::rust::metadata::{Folder, Metadata};

/// Starts the name under which the generator is a C compiler.
const NAME: &str = "rustgo-cc-";

/// What to run. It is in a file beside the program.
#[derive(Deserialize, Serialize)]
struct Setup {
    words: Vec<String>,
    is_zig: bool,
    /// `FOLDER=NAME`, for the folders that hold packages.
    folders: Vec<String>,
}

/// Has the build scripts under `cargo` compile with `compiler`. This program is put into `folder`.
pub fn attach(
    cargo: &mut Command,
    config: &Config,
    metadata: &Metadata,
    (triple, compiler): (&str, &Compiler),
    folder: &Path,
) -> Result<()> {
    // With another compiler comes another name, and so scripts run again.
    let name = format!("{NAME}{}", files::short_digest(format!("{compiler:?}")));
    let program = folder.join(format!("{name}{EXE_SUFFIX}"));
    let remote = metadata.packages.iter().filter(|package| package.source.is_some());
    let registries = remote.filter_map(|package| package.folder().parent());
    let mut folders: Vec<_> = registries.map(|path| format!("{}=crates", path.display())).collect();
    folders.sort();
    folders.dedup();
    folders.insert(0, format!("{}=.", metadata.workspace_root));
    let setup = Setup { words: compiler.words.clone(), is_zig: compiler.is_zig, folders };
    files::update(&program.with_extension("json"), &serde_json::to_vec(&setup)?)?;

    let own = env::current_exe().context("cannot find the generator's own path")?;
    place(&own, &program).with_context(|| format!("cannot write {}", program.display()))?;

    // It goes by its bare name, since the `cc` crate splits a path at its spaces.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([folder.to_owned()]));
    cargo.env("PATH", path.context("the path of cargo's target folder cannot be put on PATH")?);
    cargo.env(FOLDER, folder);
    variables("CC", triple).iter().for_each(|variable| config.set_variable(cargo, variable, &name));

    // A host that needs zig may have no `ar` for Linux's objects either.
    let [dashed, archiver] = variables("AR", triple);
    if compiler.is_zig && [&dashed, &archiver].iter().all(|name| config.variable(name).is_none()) {
        let zig: Vec<_> = compiler.words.iter().take_while(|word| *word != "cc").cloned().collect();
        cargo.env(archiver, zig.join(" ") + " ar");
    }
    Ok(())
}

#[cfg(unix)]
fn place(own: &Path, program: &Path) -> Result<()> {
    files::remove(program)?;
    // Some file systems have no links.
    Ok(std::os::unix::fs::symlink(own, program).or_else(|_| fs::copy(own, program).map(drop))?)
}

/// Windows would not remove a link to a program that is running.
#[cfg(not(unix))]
fn place(own: &Path, program: &Path) -> Result<()> {
    files::update(program, &fs::read(own)?).map(drop)
}

/// Holds the folder of this program and its [`Setup`].
const FOLDER: &str = "RUSTGO_WRAPPER_CC";

/// This program's name, if a build script started it as the compiler.
pub fn requested() -> Option<OsString> {
    let name = Path::new(&env::args_os().next()?).file_stem()?.to_owned();
    name.as_encoded_bytes().starts_with(NAME.as_bytes()).then_some(name)
}

/// Runs the real compiler behind `name`.
pub fn run(name: OsString) -> Result<ExitCode> {
    let folder = env::var_os(FOLDER).context("this compiler works only under `rustgo generate`")?;
    let path = Path::new(&folder).join(name).with_extension("json");
    let Setup { words, is_zig, mut folders } = serde_json::from_str(&files::read_text(&path)?)?;
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    if is_zig {
        arguments = for_zig(arguments);
    }
    if let (Ok(name), Ok(version)) = (env::var("CARGO_PKG_NAME"), env::var("CARGO_PKG_VERSION")) {
        for (variable, inner) in [("CARGO_MANIFEST_DIR", ""), ("OUT_DIR", "/out")] {
            folders
                .extend(env::var(variable).map(|from| format!("{from}={name}-{version}{inner}")));
        }
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    if arguments.iter().any(|argument| argument == "-c") {
        // Where several match, the last wins.
        command.args(folders.iter().map(|pair| format!("-ffile-prefix-map={pair}")));
    }
    super::finish(command.args(arguments))
}

/// Respells the flags of GCC and Clang that zig refuses or overrules. It takes the target in its
/// own form, which it has been given, and all that concerns the processor as one `-mcpu`.
pub fn for_zig(arguments: Vec<OsString>) -> Vec<OsString> {
    let (mut model, mut features) = (None, String::new());
    // Without optimisation zig adds checks that need its own run-time library.
    let mut kept = vec!["-fno-sanitize=undefined".into()];
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_str().unwrap_or_default();
        if text == "-target" {
            arguments.next();
        } else if let Some(register) = text.strip_prefix("-ffixed-") {
            features += &format!("+reserve_{register}");
        } else if let Some(value) = text.strip_prefix("-march=").or(text.strip_prefix("-mcpu=")) {
            let mut parts = value.split('+');
            let first = parts.next().unwrap_or_default();
            match first.strip_prefix("arm") {
                Some(release) => features += &format!("+{}", release.replace('-', "")),
                None => model = Some(first.replace('-', "_")),
            }
            features.extend(parts.map(|feature| match feature {
                "simd" => "+neon".to_owned(),
                "fp16" => "+fullfp16".to_owned(),
                other => format!("+{other}"),
            }));
        } else if !text.starts_with("--target=") {
            kept.push(argument);
        }
    }
    if model.is_some() || !features.is_empty() {
        let (model, features) = (model.unwrap_or("baseline".into()), features.replace('.', "_"));
        kept.push(format!("-mcpu={model}{features}").into());
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn zig_gets_the_processor_as_one_flag() {
        for (flags, expected) in [
            ("--target=aarch64-unknown-linux-gnu -O2 -c a.c", "-O2 -c a.c"),
            ("-target x -march=x86-64-v3 -mavx2", "-mavx2 -mcpu=x86_64_v3"),
            (
                "-ffixed-x18 -march=armv8.2-a+crc+simd -ffixed-x28",
                "-mcpu=baseline+reserve_x18+v8_2a+crc+neon+reserve_x28",
            ),
        ] {
            let respelled = super::for_zig(flags.split(' ').map(Into::into).collect());
            assert_eq!(respelled[1..].join(" ".as_ref()), expected);
        }
    }
}
