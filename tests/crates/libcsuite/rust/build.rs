//! Compiles each program in programs.txt against glibc's headers, under a name of its own.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn suite() -> PathBuf {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap());
    cargo.args(["metadata", "--format-version=1", "--locked", "--all-features"]);
    let answer = cargo.env_remove("RUSTC_WRAPPER").output().unwrap();
    assert!(answer.status.success(), "{}", String::from_utf8_lossy(&answer.stderr));
    let json = String::from_utf8(answer.stdout).unwrap();
    let manifests = json.split("\"manifest_path\":\"").filter_map(|rest| rest.split('"').next());
    let mut folders =
        manifests.map(|path| Path::new(path).with_file_name("third_party/picolibc/test"));
    folders.find(|folder| folder.is_dir()).unwrap()
}

fn main() {
    println!("cargo::rerun-if-changed=programs.txt");
    let (suite, mut objects) = (suite(), Vec::new());
    let (mut declarations, mut table) = (String::new(), String::new());
    let lines = include_str!("programs.txt").lines().filter(|line| !line.starts_with('#'));
    for (index, name) in lines.flat_map(str::split_whitespace).enumerate() {
        let mut build = cc::Build::new();
        build.opt_level(1).flags(["-fno-builtin", "-w", "-D_GNU_SOURCE"]);
        // With this GCC keeps every other name to the program.
        let main = format!("__attribute__((externally_visible)) main{index}");
        build
            .flag("-fwhole-program")
            .define("main", &*main)
            .define("TEST_FILE_NAME", "\"file.txt\"");
        objects.extend(build.file(suite.join(format!("{name}.c"))).compile_intermediates());
        writeln!(declarations, "fn main{index}(count: i32, arguments: *mut *mut u8) -> i32;")
            .unwrap();
        writeln!(table, "({name:?}, main{index}),").unwrap();
    }
    cc::Build::new().objects(objects).compile("programs");
    let code = format!(
        "unsafe extern \"C\" {{ {declarations} }}\nconst PROGRAMS: &[(&str, Main)] = &[{table}];"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("programs.rs"), code).unwrap();
}
