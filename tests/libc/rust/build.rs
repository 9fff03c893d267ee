//! Compiles the C. Without built-ins, every call reaches the library.

fn main() {
    println!("cargo::rerun-if-changed=c");
    for (folder, flag) in [("compared", "-fno-exceptions"), ("image", "-fexceptions")] {
        let entries = std::fs::read_dir(format!("c/{folder}")).unwrap();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
        files.sort();
        let mut build = cc::Build::new();
        build.opt_level(1).flags(["-fno-builtin", "-w", flag]).files(files).compile(folder);
    }
}
