//! The two headers that musl's Makefile makes with `sed`, which a host may lack.

use std::path::Path;

use anyhow::Result;

use crate::files;

/// Writes them under `folder`, given musl's tree and its folder for the architecture.
pub fn write(musl: &Path, machine: &Path, folder: &Path) -> Result<()> {
    let bits = folder.join("bits");
    let templates = files::read_text(&machine.join("bits").join("alltypes.h.in"))?
        + &files::read_text(&musl.join("include").join("alltypes.h.in"))?;
    let types: String = templates.lines().map(|line| expand(line) + "\n").collect();
    files::update(&bits.join("alltypes.h"), types.as_bytes())?;

    let numbers = files::read_text(&machine.join("bits").join("syscall.h.in"))?;
    let both = format!("{numbers}{}", numbers.replace("__NR_", "SYS_"));
    files::update(&bits.join("syscall.h"), both.as_bytes()).map(drop)
}

/// Makes a line that declares a type do so once, and only for a header that asks for it.
fn expand(line: &str) -> String {
    let declared = || {
        let (keyword, rest) = line.strip_suffix(';')?.split_once(' ')?;
        let (lower, rest) = (keyword.to_lowercase(), rest.trim_start());
        let name = match keyword {
            "TYPEDEF" => rest.rsplit_once(' ')?.1.to_owned(),
            "STRUCT" | "UNION" => format!("{lower}_{}", rest.split_once(' ')?.0),
            _ => return None,
        };
        Some(format!(
            "#if defined(__NEED_{name}) && !defined(__DEFINED_{name})\n\
             #define __DEFINED_{name}\n{lower} {rest};\n#endif"
        ))
    };
    declared().unwrap_or_else(|| line.to_owned())
}
