//! Links the crate and its libraries into one ELF image.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::image::Region;
use super::{Arch, Build, Job, placement};
use crate::llvm;

/// What the linker is given.
pub struct Inputs<'a> {
    /// The OS layer and the crate.
    pub archives: [&'a Path; 2],
    /// Parts of the C library.
    pub objects: &'a [PathBuf],
    /// Names that stand for others.
    pub aliases: &'a BTreeMap<String, String>,
}

/// What the linker wrote.
pub struct Linked {
    /// The ELF file.
    pub elf: Vec<u8>,
    /// The addresses at which its input sections start and end.
    pub section_edges: BTreeSet<u64>,
    /// Those of its input sections that are not empty, by address.
    pub sections: Vec<InputSection>,
}

/// A part of an object file, which the linker keeps or drops as a whole.
pub struct InputSection {
    /// Its addresses.
    pub range: Range<u64>,
    /// The name of the object file, or of the archive's member.
    pub object: String,
    /// Its own name.
    pub name: String,
    /// Whether it is the OS layer's. A crate's objects may have a name like those.
    pub is_os_layer: bool,
}

/// Links the image.
///
/// It is linked as a shared object because that makes all code
/// position-independent and sends thread-locals through a function of ours.
pub fn link(job: &Job, build: &Build, inputs: &Inputs) -> Result<Linked> {
    let stem = format!("image-{}-v{}", build.arch.name(), build.level);
    let path = |extension: &str| job.scratch.join(format!("{stem}.{extension}"));
    let (script, output, map) = (path("ld"), path("elf"), path("map"));
    std::fs::write(&script, linker_script(job, build, inputs)?)
        .with_context(|| format!("cannot write {}", script.display()))?;

    let linker = job.toolchain.llvm_tool("rust-lld", "lld")?;
    let result = llvm::command(&linker)
        .args(["-flavor", "gnu", "-shared", "-Bsymbolic", "--gc-sections"])
        // The relocations say which bytes are addresses; relaxing would outdate them.
        .args(["--emit-relocs", "--no-relax", "--eh-frame-hdr", "--build-id=none"])
        .args(["-z", "norelro", "-z", "now", "-z", "max-page-size=4096"])
        // The OS layer grows stacks in its own way.
        .args(
            ["on_stack", "stack_direction", "stack_pointer"]
                .map(|f| format!("--wrap=rust_psm_{f}")),
        )
        .arg("-T")
        .arg(&script)
        .arg("-Map")
        .arg(&map)
        .arg("-o")
        .arg(&output)
        .args(inputs.archives)
        .output()
        .with_context(|| format!("cannot run {}", linker.display()))?;
    if !result.status.success() {
        bail!(
            "linking the {} image failed:\n{}\nNative code in the crate must be position-independent \
             and must not define `malloc` or its kin.",
            build.arch.name(),
            String::from_utf8_lossy(&result.stderr).trim_end()
        );
    }
    let read =
        |path| std::fs::read(path).with_context(|| format!("cannot read {}", Path::display(path)));
    let map = read(&map)?;
    let os_archive = inputs.archives[0].file_name().unwrap_or_default().to_string_lossy();
    let map = String::from_utf8_lossy(&map);
    let mut sections: Vec<_> =
        map.lines().filter_map(|line| input_section(line, &os_archive)).collect();
    let section_edges = sections.iter().flat_map(|s| [s.range.start, s.range.end]).collect();
    // Thread-locals that start as zeros take no addresses of their own.
    sections.retain(|s| Region::of(s.range.start).is_some() && !s.name.starts_with(".tbss"));
    sections.retain(|section| !section.range.is_empty());
    sections.sort_by_key(|section| section.range.start);
    Ok(Linked { elf: read(&output)?, section_edges, sections })
}

/// Reads a line of the linker's map: two addresses, a size, an alignment and a name. Input
/// sections are indented by eight spaces, output sections by none, and symbols by sixteen.
fn input_section(line: &str, os_archive: &str) -> Option<InputSection> {
    let (address, rest) = line.trim_start().split_once(' ')?;
    let (_, rest) = rest.trim_start().split_once(' ')?;
    let (size, rest) = rest.trim_start().split_once(' ')?;
    let (_, name) = rest.trim_start().split_once(' ')?;
    let number = |text| u64::from_str_radix(text, 16).ok();
    // It is `FOLDER/OBJECT:(SECTION)` or `FOLDER/ARCHIVE(OBJECT):(SECTION)`.
    let name = name.strip_prefix("        ").filter(|name| !name.starts_with(' '))?;
    let (file, name) = name.strip_suffix(')')?.rsplit_once(":(")?;
    let mut parts = file.trim_end_matches(')').rsplit(['/', '\\', '(']);
    let object = parts.next()?.to_owned();
    // That archive also holds the compiler's built-in functions.
    let is_os_layer = parts.next() == Some(os_archive) && object.starts_with("rustgo_os");
    let range = number(address)?..number(address)? + number(size)?;
    Some(InputSection { range, object, name: name.to_owned(), is_os_layer })
}

/// The script's line that moves the sections of one name.
fn move_rule((name, alignment): (&String, &u64)) -> String {
    let rule = format!("*(\"{name}\")");
    // The linker would have defined these bounds for an output section with such a name.
    if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        let bound = |which| format!("PROVIDE(__{which}_{name} = .);");
        return format!(
            "    . = ALIGN({alignment}); {} {rule} {}\n",
            bound("start"),
            bound("stop")
        );
    }
    format!("    {rule}\n")
}

fn linker_script(job: &Job, build: &Build, inputs: &Inputs) -> Result<String> {
    let mut script = String::new();
    let mut roots = vec!["rustgo_os_main"];
    if build.arch == Arch::Arm64 {
        roots.push("rustgo_tls_descriptor");
    }
    roots.extend(job.entries.iter().map(|entry| entry.symbol.as_str()));
    for root in roots {
        writeln!(script, "EXTERN(\"{root}\")")?;
    }
    // On Windows a command line could not hold them all.
    for object in inputs.objects {
        writeln!(script, "INPUT(\"{}\")", object.display())?;
    }
    for (alias, name) in inputs.aliases {
        writeln!(script, "{alias} = {name};")?;
    }
    let moved = placement::place(inputs)?;
    let [constants, overaligned, tied] = [moved.aligned_constants, moved.aligned, moved.data]
        .map(|names| names.iter().map(move_rule).collect::<String>());
    let [text, data, bss, aligned] = Region::ALL.map(Region::base);
    // The first rule that matches a section takes it, so the moved ones come first.
    // Each region has its own segment, or the gaps between them would be in the file.
    write!(
        script,
        "VERSION {{ {{ local: *; }}; }}
PHDRS {{ loader PT_LOAD; aligned PT_LOAD; data PT_LOAD; text PT_LOAD; bss PT_LOAD; tls PT_TLS; }}
SECTIONS {{
  . = SIZEOF_HEADERS;
  .dynsym : {{ *(.dynsym) }} :loader
  .gnu.hash : {{ *(.gnu.hash) }}
  .hash : {{ *(.hash) }}
  .dynstr : {{ *(.dynstr) }}
  .rela.dyn : {{ *(.rela.dyn) }}
  .rela.plt : {{ *(.rela.plt) }}
  .dynamic : {{ *(.dynamic) }}
  . = {aligned:#x};
  .aligned_constants : {{
{constants}  }} :aligned
  .aligned : {{
{overaligned}  }} :aligned
  . = {data:#x};
  .data : {{
    __dso_handle = .; rustgo_tls_layout = .; . += 32;
{tied}    *(.data .data.*)
  }} :data
  .init_array : {{
    rustgo_init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    rustgo_init_array_end = .;
  }}
  .got : {{ *(.got) }}
  .got.plt : {{ *(.got.plt) }}
  .tdata : {{ *(.tdata .tdata.*) }} :data :tls
  .tbss : {{ *(.tbss .tbss.*) }} :data :tls
  . = {text:#x};
  .text : {{ rustgo_text_start = .; *(.text .text.*) }} :text
  .plt : {{ *(.plt) }}
  rustgo_text_end = .;
  .rodata : {{ *(.rodata .rodata.*) }}
  .gcc_except_table : {{ *(.gcc_except_table .gcc_except_table.*) }}
  .eh_frame_hdr : {{ rustgo_eh_frame_hdr = .; *(.eh_frame_hdr) }}
  .eh_frame : {{ KEEP(*(.eh_frame)) }}
  . = {bss:#x};
  .bss : {{ *(.bss .bss.*) *(COMMON) }} :bss
  /DISCARD/ : {{ *(.rustgo.exports .note.* .comment .llvmbc .llvmcmd .fini_array .debug_gdb_scripts) }}
}}
"
    )?;
    Ok(script)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_os_layer_is_known_by_its_archive() {
        for (file, is_it) in [
            ("/cache/os/amd64-1f.a(rustgo_os-6e.rcgu.o)", true),
            (r"C:\cache (old)\amd64-1f.a(rustgo_os-6e.rcgu.o)", true),
            ("/cache/os/amd64-1f.a(compiler_builtins-7a.rcgu.o)", false),
            ("/target/amd64.a(rustgo_osm-6e.rcgu.o)", false),
        ] {
            let line = format!("  1000  1000  20  16         {file}:(.text.open)");
            assert_eq!(input_section(&line, "amd64-1f.a").unwrap().is_os_layer, is_it, "{file}");
        }
    }
}
