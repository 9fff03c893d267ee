//! Chooses the C compiler for an image's target. Build scripts and the C library both get it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::config::Config;

/// The glibc whose headers zig is to use. From this release on, `stat` is a function by that name.
const ZIG_GLIBC: &str = "2.34";

/// Has a compiler say what it is, and whether it has the C library's headers.
const PROBE: &str = "#if __has_include(<stdio.h>)\n#define RUSTGO_HAS_HEADERS\n#endif\n";

/// A C compiler that runs, and makes code for the target.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// The program, and the arguments that make it compile for the target.
    pub words: Vec<String>,
    /// Its version.
    pub identity: String,
    /// Whether it is `zig cc`, which spells some flags in its own way.
    pub is_zig: bool,
    has_headers: bool,
}

/// The compiler, or a line that says how to get one. Only a crate with C needs it.
pub type Choice = Result<Compiler, String>;

impl Compiler {
    /// A command that lacks only the options and files.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// Tries a command line as a compiler for `triple`.
    fn probe(line: &str, triple: &str) -> Option<Self> {
        let words: Vec<String> = match Path::new(line).is_file() {
            true => vec![line.to_owned()],
            false => line.split_whitespace().map(str::to_owned).collect(),
        };
        let is_zig = words.windows(2).any(|pair| pair[0].contains("zig") && pair[1] == "cc");
        let mut compiler = Compiler { words, identity: String::new(), is_zig, has_headers: false };
        let arch = triple.split('-').next()?;
        let fits = |macros: &str| {
            [arch, "linux"].iter().all(|name| macros.contains(&format!("#define __{name}__ ")))
        };
        if is_zig && !line.contains("-target") {
            compiler.words.push(format!("--target={arch}-linux-gnu.{ZIG_GLIBC}"));
        }
        let mut macros = compiler.macros()?;
        if !fits(&macros) && macros.contains("#define __clang__ ") {
            compiler.words.push(format!("--target={triple}"));
            macros = compiler.macros()?;
        }
        let version = macros.lines().find_map(|line| line.strip_prefix("#define __VERSION__ "));
        compiler.identity = version.unwrap_or_default().to_owned();
        compiler.has_headers = macros.contains("RUSTGO_HAS_HEADERS");
        fits(&macros).then_some(compiler)
    }

    /// The macros that it defines in [`PROBE`].
    fn macros(&self) -> Option<String> {
        let mut command = self.command();
        command.args(["-E", "-dM", "-x", "c", "-"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        let written = child.stdin.take()?.write_all(PROBE.as_bytes());
        let answer = child.wait_with_output().ok()?;
        (written.is_ok() && answer.status.success())
            .then(|| String::from_utf8_lossy(&answer.stdout).into_owned())
    }
}

/// The names under which the `cc` crate looks for one target's `tool`, such as `CC`, in order.
pub fn variables(tool: &str, triple: &str) -> [String; 2] {
    [format!("{tool}_{triple}"), format!("{tool}_{}", triple.replace('-', "_"))]
}

/// Takes the compiler that the user names for `triple`, or else the first usual one that serves.
pub fn find(config: &Config, host: &str, triple: &str) -> Choice {
    let value = |name: &str| {
        let line = config.variable(name)?.to_string_lossy().trim().to_owned();
        (!line.is_empty()).then_some(line)
    };
    let (arch, names) = (triple.split('-').next().unwrap_or_default(), variables("CC", triple));
    if let Some((name, line)) = names.iter().find_map(|name| Some((name, value(name)?))) {
        return Compiler::probe(&line, triple).ok_or_else(|| {
            format!(
                "{name} is `{line}`, which does not compile C for {triple}: correct it, or unset it"
            )
        });
    }
    // CC is often set for cgo, and then for another target than this.
    let general = [if host == triple { "HOST_CC" } else { "TARGET_CC" }, "CC"].map(value);
    let native = (host == triple).then(|| "cc".to_owned());
    let cross = [format!("{arch}-linux-gnu-gcc"), format!("{triple}-gcc")];
    // The second is how PyPI's package installs it.
    let zig = ["zig cc", "python-zig cc"].map(str::to_owned);
    let lines = general.into_iter().chain([native]).flatten().chain(cross).chain(zig);

    // Some cross compilers come without headers, which C that is freestanding does not miss.
    let mut bare = None;
    for compiler in lines.filter_map(|line| Compiler::probe(&line, triple)) {
        match compiler.has_headers {
            true => return Ok(compiler),
            false => bare = bare.or(Some(compiler)),
        }
    }
    bare.ok_or_else(|| {
        format!(
            "there is no C compiler for {triple}: install zig (`pip install ziglang`) or \
             {arch}-linux-gnu-gcc, or name one in {}",
            names[1]
        )
    })
}
