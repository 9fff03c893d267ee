//! What the tool says. Results go to standard output, and all else to standard error.

use std::collections::BTreeSet;
use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result};

static VERBOSE_SINCE: OnceLock<Instant> = OnceLock::new();

/// Turns on [`step`].
pub fn be_verbose() {
    VERBOSE_SINCE.get_or_init(Instant::now);
}

/// Tells the user something that they need to know.
pub fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "rustgo: {message}");
}

/// Shows one of the compiler's messages, unless the build for another target has.
pub fn diagnostic(text: String) {
    static SHOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SHOWN.lock().is_ok_and(|mut shown| shown.insert(text.clone())) {
        let _ = write!(io::stderr(), "{text}");
    }
}

/// Whether the compiler's messages should be coloured.
pub fn has_colour() -> bool {
    let understood = !cfg!(windows) && env::var_os("TERM").is_some_and(|term| term != "dumb");
    understood && io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none()
}

/// Names a step, under `--verbose`.
pub fn step(message: impl Display) {
    if let Some(start) = VERBOSE_SINCE.get() {
        note(format_args!("[{:6.2}s] {message}", start.elapsed().as_secs_f64()));
    }
}

/// Prints a command's result. A reader that stops early, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Lets cargo show its progress to a person, or under `--verbose`. Otherwise success is silent.
pub fn cargo_flags() -> Option<&'static str> {
    (VERBOSE_SINCE.get().is_none() && !io::stderr().is_terminal()).then_some("--quiet")
}
