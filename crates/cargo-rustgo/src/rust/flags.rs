//! Which of the user's own rustc flags apply.

use anyhow::Result;

use super::config::Config;
use crate::terminal;

/// The user's own rustc flags that choose source code or lints. Those that shape machine code
/// would tie the package to their machine, so each is dropped with a note.
pub fn user_flags(config: &Config, triple: &str) -> Result<Vec<String>> {
    let (kept, dropped) = sort_flags(config.rust_flags(triple)?);
    if !dropped.is_empty() {
        let hint = match dropped.iter().any(|flag| flag.contains("target-")) {
            true => "choose instruction sets with the `cpu` setting",
            false => "only --cfg and lint flags apply to generated code",
        };
        terminal::note(format_args!(
            "ignoring `{}` in RUSTFLAGS for {triple}: {hint}",
            dropped.join(" ")
        ));
    }
    Ok(kept)
}

fn sort_flags(flags: Vec<String>) -> (Vec<String>, Vec<String>) {
    const KEPT: [&str; 11] = [
        "--cfg",
        "--check-cfg",
        "--cap-lints",
        "--allow",
        "--warn",
        "--deny",
        "--forbid",
        "-A",
        "-W",
        "-D",
        "-F",
    ];
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    let mut flags = flags.into_iter();
    while let Some(flag) = flags.next() {
        if KEPT.contains(&flag.as_str()) {
            kept.push(flag);
            kept.extend(flags.next());
        } else if KEPT.iter().any(|name| flag.starts_with(name)) {
            kept.push(flag);
        } else {
            dropped.push(flag);
        }
    }
    (kept, dropped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_source_and_lint_flags_are_kept() {
        let flags = "--cfg a -C target-cpu=native -Dwarnings --cfg=b -Cpanic=abort";
        let (kept, dropped) = sort_flags(flags.split(' ').map(str::to_owned).collect());
        assert_eq!(kept, ["--cfg", "a", "-Dwarnings", "--cfg=b"]);
        assert_eq!(dropped, ["-C", "target-cpu=native", "-Cpanic=abort"]);
    }

    #[test]
    fn fuzz_flags() {
        crate::fuzz::run(1000, |input| {
            let text = crate::fuzz::splice(input, "--cfg a -C lto -Dwarnings --cfg=b -A x")?;
            let flags: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
            let (kept, dropped) = sort_flags(flags.clone());
            assert_eq!(kept.len() + dropped.len(), flags.len());
            assert_eq!(sort_flags(kept.clone()), (kept, Vec::new()));
            Ok(())
        });
    }
}
