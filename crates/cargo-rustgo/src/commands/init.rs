//! `rustgo init`.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::arch::Arch;
use crate::go::{MODULE, module::Module, package::Package};
use crate::rust::krate::{self, Crate};
use crate::rust::toolchain::Toolchain;
use crate::rust::{Target, support};
use crate::{files, terminal};

/// The Go names of the sample's exports and examples.
const SAMPLE_NAMES: [&str; 4] = ["Add", "Greet", "ExampleAdd", "ExampleGreet"];

/// Writes a working sample into the package at `folder`, and leaves existing files as they are.
pub fn run(folder: &Path, through_cargo: bool) -> Result<()> {
    files::create_folder(folder)?;
    let package = Package::read(folder)?;
    let toolchain = Toolchain::find(&package.folder)?;
    let module = Module::find(&package.folder)?;
    let rust = folder.join("rust");

    // A crate that is already there keeps its own exports, which the example would not match.
    let new_crate = !rust.join("Cargo.toml").exists();
    let sample = new_crate && !rust.join("src").join("lib.rs").exists();
    if sample {
        let claims = package.claims();
        let fill = |template: &str| {
            let rename = |text: String, name: &&str| match SAMPLE_NAMES
                .iter()
                .any(|n| claims.contains_key(n))
            {
                true => text.replace(*name, &format!("Rust{name}")).replace(
                    &format!("fn {}", name.to_lowercase()),
                    &format!("fn rust_{}", name.to_lowercase()),
                ),
                false => text,
            };
            SAMPLE_NAMES[..2]
                .iter()
                .fold(template.to_owned(), rename)
                .replace("PACKAGE", &package.name)
        };
        create(&rust.join("src").join("lib.rs"), &fill(include_str!("../sample/lib.rs.in")))?;
        create(
            &folder.join("example_test.go"),
            &fill(include_str!("../sample/example_test.go.in")),
        )?;
    }
    if new_crate {
        write_crate(&rust, &package.name, &toolchain)?;
    } else {
        terminal::note(format_args!("keeping the crate in {}", rust.display()));
    }
    if package.directives.is_empty() {
        write_directive(folder, &package, &command(module.as_ref(), through_cargo))?;
    }
    if let Some(folder) = Crate::open(&rust)?.dependency_folder {
        support::install(&folder)?;
    }

    let mut steps = Vec::new();
    steps.extend(module.is_none().then(|| format!("go mod init example.com/{}", package.name)));
    steps.extend(
        (!module.is_some_and(|m| m.has_runtime()))
            .then(|| format!("go get -tool {MODULE}/cmd/rustgo")),
    );
    steps.push("go generate && go test".to_owned());
    terminal::print(&format!("Next, in the package's folder:\n    {}\n", steps.join("\n    ")))
}

/// How `go generate` can run this tool.
fn command(module: Option<&Module>, through_cargo: bool) -> String {
    match module {
        Some(module) if module.has_tool() => "go tool rustgo".to_owned(),
        _ if through_cargo => "cargo rustgo".to_owned(),
        _ => format!("go run {MODULE}/cmd/rustgo"),
    }
}

fn write_directive(folder: &Path, package: &Package, command: &str) -> Result<()> {
    let name = &package.name;
    let doc = match package.has_files() {
        true => String::new(),
        false => format!("// Package {name} calls the Rust crate in the folder rust.\n"),
    };
    let free =
        ["generate.go", "generate_rust.go"].iter().map(|f| folder.join(f)).find(|p| !p.exists());
    let line = format!("//go:generate {command} generate");
    let path = free.with_context(|| format!("generate.go is taken: add `{line}` to a Go file"))?;
    create(&path, &format!("{doc}package {name}\n\n{line}\n"))
}

fn write_crate(rust: &Path, package: &str, toolchain: &Toolchain) -> Result<()> {
    // The suffix lets a package named `regex` depend on the crate of that name.
    let name: String = package.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { &name } else { "package" };
    let mut text = include_str!("../sample/Cargo.toml.in").replace("CRATE", &format!("{name}-go"));
    text += &arch_setting(toolchain)?;
    if is_outside_enclosing_workspace(rust)? {
        text += "\n# Not a member of the workspace above.\n[workspace]\nexclude = [\"rustgo_support\"]\n";
    }
    create(&rust.join("Cargo.toml"), &text)?;
    create(&rust.join(".gitignore"), "/target\n")
}

/// The `arch` line that the installed Rust targets call for, if any.
fn arch_setting(toolchain: &Toolchain) -> Result<String> {
    let all = [Arch::Amd64, Arch::Arm64].map(|arch| Target { arch, level: 1 });
    let (present, missing): (Vec<_>, Vec<_>) =
        all.iter().partition(|t| toolchain.has_target(t.triple()));
    let triples: Vec<_> = missing.iter().map(|target: &&Target| target.triple()).collect();
    let add = format!("rustup target add {}", triples.join(" "));
    let whereabouts = toolchain.whereabouts();
    Ok(match (&present[..], &missing[..]) {
        ([present], [missing]) => {
            let (present, missing) = (present.arch.name(), missing.arch.name());
            terminal::note(format_args!(
                "the package will build for {present} only. To add {missing}, run `{add}` \
                 and remove `arch` from rust/Cargo.toml\n{whereabouts}"
            ));
            format!(
                "# To build for {missing} too, run `{add}` and remove this.\narch = [\"{present}\"]\n"
            )
        }
        ([], _) => {
            terminal::note(format_args!(
                "rustgo builds with Rust's Linux targets on every OS: run `{add}`\n{whereabouts}"
            ));
            String::new()
        }
        _ => String::new(),
    })
}

/// Whether a workspace above `rust` lacks it as a member, which cargo would refuse to build.
fn is_outside_enclosing_workspace(rust: &Path) -> Result<bool> {
    let rust = files::resolve(rust)?;
    let Some((root, workspace)) = krate::nearest_workspace(&rust)? else { return Ok(false) };
    let path = files::relative(&rust, &root);
    let matches = |pattern: &str| {
        let pattern: Vec<_> = pattern.split('/').filter(|part| !["", "."].contains(part)).collect();
        let parts = || path.split('/');
        pattern.len() == parts().count()
            && pattern.iter().zip(parts()).all(|(a, b)| *a == "*" || *a == b)
    };
    let members = workspace.get("members").and_then(toml::Value::as_array);
    Ok(!members.into_iter().flatten().filter_map(toml::Value::as_str).any(matches))
}

fn create(path: &Path, text: &str) -> Result<()> {
    let shown = path.strip_prefix(".").unwrap_or(path).display();
    if fs::symlink_metadata(path).is_ok() {
        terminal::note(format_args!("keeping {shown}, which is already there"));
        return Ok(());
    }
    files::create_folder(path.parent().expect("a file is in a folder"))?;
    let mut file = fs::File::create_new(path).with_context(|| format!("cannot create {shown}"))?;
    if let Err(error) = file.write_all(text.as_bytes()) {
        files::remove(path)?;
        bail!("cannot write {shown}: {error}");
    }
    terminal::print(&format!("wrote {shown}\n"))
}
