//! Reads a linked ELF file into an [`Image`], doing a dynamic loader's work.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow, bail, ensure};
use object::elf;
use object::read::elf::{ElfFile64, ProgramHeader, SectionHeader};
use object::{
    LittleEndian as LE, Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, Relocation,
    RelocationFlags, RelocationTarget, SymbolKind,
};

use super::Arch;
use super::image::{Function, Image, Reference, Region};
use super::link::Linked;
use super::owners::Refusal;
use crate::terminal;

type Elf<'a> = ElfFile64<'a, LE>;

/// The statics through which the OS layer finds the Rust stack's top and the host.
const HOST_STATICS: [&str; 2] = ["rustgo_stack_mask", "rustgo_host"];

/// Loads the image that the linker wrote.
pub fn load(linked: &Linked, arch: Arch) -> Result<Image> {
    let file = Elf::parse(&linked.elf).context("cannot read the linked image")?;
    let mut image = Image {
        arch,
        text: Vec::new(),
        code_end: 0,
        data: vec![0; 32],
        bss_size: 0,
        aligned: Vec::new(),
        aligned_constants: 0..0,
        alignment: 1,
        pointers: BTreeMap::new(),
        got: 0..0,
        functions: Vec::new(),
        symbols: HashMap::new(),
        references: BTreeMap::new(),
        data_in_code: BTreeMap::new(),
        uses_x87: false,
        section_edges: linked.section_edges.clone(),
    };
    read_sections(&file, &mut image)?;
    read_symbols(&file, &mut image)?;
    refuse_stack_switching(&image)?;
    read_references(&file, &mut image)?;
    apply_dynamic_relocations(&file, &mut image)?;
    describe_thread_locals(&file, &mut image)?;
    Ok(image)
}

fn read_sections(file: &Elf, image: &mut Image) -> Result<()> {
    for section in file.sections() {
        let (name, address, size) = (section.name()?, section.address(), section.size());
        let flags = section.elf_section_header().sh_flags(LE);
        let Some(region) = Region::of(address) else { continue };
        let for_loader = name.starts_with(".gnu.version") || name.starts_with(".rela");
        if !flags.contains(elf::SHF_ALLOC) || name == ".tbss" || for_loader {
            continue;
        }
        let start = address - region.base();
        let end = start + size;
        ensure!(
            end <= Region::LIMIT,
            "the image's `{name}` section is larger than the limit of {} MiB\n\
             Load large data at run time, or split the crate into several packages.",
            Region::LIMIT >> 20
        );
        let thread_local = flags.contains(elf::SHF_TLS);
        ensure!(
            region == Region::Aligned || thread_local || section.align() <= region.alignment(),
            "the section `{name}` needs an alignment of {}, and Go's linker gives {}\n\
             Lower the alignment of the functions or statics in it.",
            section.align(),
            region.alignment()
        );
        // A writable section of the crate's own may follow the zeros.
        let is_zeros = section.data()?.is_empty();
        let bytes = match region {
            Region::Text => {
                ensure!(
                    size == 0 || !flags.contains(elf::SHF_WRITE),
                    "the section `{name}` is both code and writable"
                );
                &mut image.text
            }
            Region::Data => &mut image.data,
            Region::Aligned => {
                image.alignment = image.alignment.max(section.align());
                &mut image.aligned
            }
            Region::Bss => {
                ensure!(
                    is_zeros,
                    "the section `{name}` cannot be placed\nRemove its `link_section` attribute."
                );
                image.bss_size = image.bss_size.max(end);
                continue;
            }
        };
        bytes.resize(bytes.len().max(end as usize), 0);
        if !is_zeros {
            bytes[start as usize..end as usize].copy_from_slice(section.data()?);
        }
        if flags.contains(elf::SHF_EXECINSTR) && region == Region::Text {
            image.code_end = image.code_end.max(address + size);
        }
        match name {
            ".got" => image.got = address..address + size,
            ".aligned_constants" if !flags.contains(elf::SHF_WRITE) => {
                image.aligned_constants = address..address + size;
            }
            _ => {}
        }
        if region == Region::Text
            && !flags.contains(elf::SHF_EXECINSTR)
            && section.align() > Region::SURE_ALIGNMENT
        {
            terminal::note(format_args!(
                "constants in `{name}` need an alignment of {}, and with cgo on Windows get {}\n\
                 They are tied to code by distances: give them a section of their own.",
                section.align(),
                Region::SURE_ALIGNMENT
            ));
        }
    }
    Ok(())
}

fn read_symbols(file: &Elf, image: &mut Image) -> Result<()> {
    let code = Region::Text.base()..image.code_end;
    let mut starts = BTreeMap::new();
    let mut mapping = BTreeMap::new();
    for symbol in file.symbols().filter(|symbol| !symbol.is_undefined()) {
        let (name, address) = (symbol.name()?, symbol.address());
        if name.starts_with('$') {
            mapping.insert(address, name.starts_with("$d"));
        } else if !name.is_empty() {
            image.symbols.insert(name.to_owned(), address);
            // Hand-written assembly often gives its functions no type or size.
            let typed = symbol.kind() == SymbolKind::Text;
            if code.contains(&address) && !name.starts_with(".L") && name != "rustgo_text_start" {
                let best = starts.entry(address).or_insert((name, symbol.size(), typed));
                if (typed, symbol.size(), name) > (best.2, best.1, best.0) {
                    *best = (name, symbol.size(), typed);
                }
            }
        }
    }
    let mut covered = 0;
    for (&start, &(name, size, _)) in &starts {
        if start < covered {
            continue;
        }
        let next = starts.range(start + 1..).next().map_or(code.end, |(&next, _)| next);
        covered = if size > 0 { start + size } else { next };
        let name = format!("{:#}", rustc_demangle::demangle(name));
        image.functions.push(Function { range: start..covered, name });
    }
    for (&start, _) in mapping.range(code.clone()).filter(|(_, is_data)| **is_data) {
        let next = mapping.range(start + 1..).next().map_or(code.end, |(&next, _)| next);
        image.data_in_code.insert(start, next);
    }
    Ok(())
}

/// The names that the image uses and nothing defines.
pub fn missing_names(linked: &Linked) -> Result<BTreeSet<String>> {
    let file = Elf::parse(&linked.elf).context("cannot read the linked image")?;
    let mut names = BTreeSet::new();
    for section in file.sections().filter(|section| Region::of(section.address()).is_some()) {
        for (_, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { continue };
            let symbol = file.symbol_by_index(index)?;
            if symbol.is_undefined() && !symbol.is_weak() && !symbol.name()?.is_empty() {
                names.insert(symbol.name()?.to_owned());
            }
        }
    }
    Ok(names)
}

/// The OS layer finds its thread from the stack pointer, so Rust must stay on its own stack.
fn refuse_stack_switching(image: &Image) -> Result<()> {
    const SWITCHES: [&str; 4] =
        ["rust_psm_replace_stack", "corosensei", "jump_fcontext", "swap_registers"];
    match image.functions.iter().find(|f| SWITCHES.iter().any(|name| f.name.starts_with(name))) {
        Some(function) => bail!(Refusal(
            function.range.start,
            format!(
                "{} switches stacks, which code in an image cannot do\n\
             Turn off that feature and raise the `stack` setting, or set `backend = \"cgo\"`.",
                function.name
            )
        )),
        None => Ok(()),
    }
}

fn kind(relocation: &Relocation) -> Result<elf::RelocationType> {
    match relocation.flags() {
        RelocationFlags::Elf { r_type } => Ok(r_type),
        other => bail!("unexpected relocation {other:?}"),
    }
}

fn read_references(file: &Elf, image: &mut Image) -> Result<()> {
    for section in file.sections() {
        if Region::of(section.address()).is_none() {
            continue;
        }
        for (place, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { continue };
            let symbol = file.symbol_by_index(index)?;
            let target = symbol.address().wrapping_add_signed(relocation.addend());
            let relative = matches!(
                (image.arch, kind(&relocation)?),
                (Arch::Amd64, elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 | elf::R_X86_64_PC64)
                    | (
                        Arch::Arm64,
                        elf::R_AARCH64_PREL32 | elf::R_AARCH64_PLT32 | elf::R_AARCH64_PREL64
                    )
            );
            let crosses = Region::of(target).is_some_and(|to| Some(to) != Region::of(place));
            let is_data = !(Region::Text.base()..image.code_end).contains(&place);
            if is_data && involves_got(image.arch, &relocation)? {
                return Err(inexpressible(section.name()?));
            } else if is_data && relative && crosses {
                resolve_personality(file, image, section.name()?, place, target)?;
            } else if Region::of(place) == Some(Region::Text) {
                let needs_host = HOST_STATICS.contains(&symbol.name()?);
                image.references.insert(place, Reference { target, relative, needs_host });
            }
        }
    }
    Ok(())
}

/// Unwind tables name their personality routine by the distance to a pointer in
/// data. Go's linker cannot fill that in, so they get the distance to the routine.
fn resolve_personality(
    file: &Elf,
    image: &mut Image,
    section: &str,
    place: u64,
    pointer: u64,
) -> Result<()> {
    const INDIRECT_DISTANCE: u8 = 0x9b;
    const DISTANCE: u8 = 0x1b;
    let mut relocations = file.dynamic_relocations().into_iter().flatten();
    let routine =
        relocations.find(|(at, _)| *at == pointer).map(|(_, found)| found.addend() as u64);
    match routine {
        Some(routine)
            if section == ".eh_frame" && image.read(place - 1) == Some([INDIRECT_DISTANCE]) =>
        {
            image.write(place - 1, &[DISTANCE]);
            image.write(place, &(routine.wrapping_sub(place) as u32).to_le_bytes());
            Ok(())
        }
        _ => Err(inexpressible(section)),
    }
}

/// Whether a distance is to or from the global offset table, which is a static.
fn involves_got(arch: Arch, relocation: &Relocation) -> Result<bool> {
    use elf::{
        R_X86_64_GOTOFF64, R_X86_64_GOTPC32, R_X86_64_GOTPC64, R_X86_64_GOTPCREL,
        R_X86_64_GOTPCREL64, R_X86_64_PLTOFF64,
    };
    Ok(matches!(
        (arch, kind(relocation)?),
        (
            Arch::Amd64,
            R_X86_64_GOTPCREL
                | R_X86_64_GOTPCREL64
                | R_X86_64_GOTPC32
                | R_X86_64_GOTPC64
                | R_X86_64_GOTOFF64
                | R_X86_64_PLTOFF64
        ) | (Arch::Arm64, elf::R_AARCH64_GOTPCREL32)
    ))
}

fn inexpressible(section: &str) -> anyhow::Error {
    anyhow!(
        "the section `{section}` holds the distance to a static, which Go's linker cannot express\n\
         Make the hand-written assembly or C that defines it store an address instead."
    )
}

fn apply_dynamic_relocations(file: &Elf, image: &mut Image) -> Result<()> {
    let symbols = file.dynamic_symbol_table();
    for (place, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let addend = relocation.addend() as u64;
        // Every symbol that is defined is local, so one that is named here is weak and absent.
        let absent = match (relocation.target(), &symbols) {
            (RelocationTarget::Symbol(index), Some(table)) => {
                let symbol = table.symbol_by_index(index)?;
                ensure!(symbol.is_weak(), "the image needs the symbol `{}`", symbol.name()?);
                true
            }
            _ => false,
        };
        match (image.arch, kind(&relocation)?) {
            _ if absent => write_word(image, place, 0)?,
            (Arch::Amd64, elf::R_X86_64_RELATIVE) | (Arch::Arm64, elf::R_AARCH64_RELATIVE) => {
                write_pointer(image, place, addend)?;
            }
            (Arch::Amd64, elf::R_X86_64_DTPMOD64) => write_word(image, place, 1)?,
            (Arch::Amd64, elf::R_X86_64_DTPOFF64) => write_word(image, place, addend)?,
            (Arch::Arm64, elf::R_AARCH64_TLSDESC) => {
                write_pointer(image, place, image.symbol("rustgo_tls_descriptor")?)?;
                write_word(image, place + 8, addend)?;
            }
            (_, other) => bail!(
                "the image needs a dynamic loader (relocation {other:?})\nBuild its C or assembly \
                 without `ifunc` and initial-exec thread-locals, or set `backend = \"cgo\"`."
            ),
        }
    }
    Ok(())
}

/// Fills in `rustgo_tls_layout`.
fn describe_thread_locals(file: &Elf, image: &mut Image) -> Result<()> {
    let layout = image.symbol("rustgo_tls_layout")?;
    let headers = file.elf_program_headers();
    let (start, sizes) = match headers.iter().find(|header| header.p_type(LE) == elf::PT_TLS) {
        Some(tls) => (tls.p_vaddr(LE), [tls.p_filesz(LE), tls.p_memsz(LE), tls.p_align(LE)]),
        None => (layout, [0, 0, 1]),
    };
    write_pointer(image, layout, start)?;
    for (place, size) in (layout + 8..).step_by(8).zip(sizes) {
        write_word(image, place, size)?;
    }
    Ok(())
}

/// Tells the OS layer the `stack` setting, if it asks.
pub fn describe_stack(image: &mut Image, size: u64) -> Result<()> {
    image.symbol("rustgo_stack_size").map_or(Ok(()), |place| write_word(image, place, size))
}

fn write_pointer(image: &mut Image, place: u64, target: u64) -> Result<()> {
    ensure!(Region::of(target).is_some(), "a static points to {target:#x}, outside the image");
    write_word(image, place, 0)?;
    image.pointers.insert(place, target);
    Ok(())
}

fn write_word(image: &mut Image, place: u64, value: u64) -> Result<()> {
    let (region, bytes) = match Region::of(place) {
        Some(Region::Data) => (Region::Data, &mut image.data),
        Some(Region::Aligned) => (Region::Aligned, &mut image.aligned),
        _ => bail!(
            "{} holds an absolute address\nMake it position-independent.",
            image.name_at(place)
        ),
    };
    let offset = (place - region.base()) as usize;
    bytes[offset..offset + 8].copy_from_slice(&value.to_le_bytes());
    Ok(())
}
