//! Narrows the settings to this machine, for `--dev`.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::arch::Arch;
use crate::cgo::Platform;
use crate::machine::SYSTEMS;
use crate::settings::{Backend, Settings};

/// The machine on which `go test` will run.
pub struct Host {
    os: String,
    arch: String,
    /// The highest amd64 level that it has.
    level: u8,
}

impl Host {
    /// Asks `go`, which need not have been built for the same architecture as the generator.
    pub fn find() -> Result<Self> {
        let answer = Command::new("go").args(["env", "GOHOSTOS", "GOHOSTARCH"]).output();
        let text = String::from_utf8(answer.context("cannot run go")?.stdout)?;
        let (os, arch) = text.trim().split_once('\n').context("`go env` names no host")?;
        Ok(Host { os: os.trim().to_owned(), arch: arch.to_owned(), level: level() })
    }

    /// Leaves in `settings` the one build that a program here would use. If the `--arch` flag
    /// `has_chosen` only another architecture, that is built instead, for an emulator.
    pub fn narrow(&self, settings: &mut Settings, has_chosen: bool) -> Result<()> {
        let platforms = Platform::all(&settings.cgo_targets)?;
        let own = platforms.into_iter().find(|p| p.os == self.os && p.arch == self.arch);
        settings.cgo_targets = Vec::from_iter(own.map(|platform| platform.triple));
        if settings.backend == Backend::Cgo {
            return Ok(());
        }
        let arch = [Arch::Amd64, Arch::Arm64].into_iter().find(|arch| arch.name() == self.arch);
        let arch = arch.filter(|_| SYSTEMS.contains(&self.os.as_str()));
        if has_chosen && arch.is_none_or(|arch| !settings.arch.contains(&arch)) {
            settings.arch.truncate(1);
            settings.cgo_targets.clear();
        } else if settings.cgo_targets.is_empty() {
            ensure!(
                arch.is_some(),
                "--dev builds for this machine, and no image runs on {}/{}: \
                 add its Rust target to `cgo-targets`",
                self.os,
                self.arch
            );
            settings.arch = Vec::from_iter(arch);
        } else {
            settings.backend = Backend::Cgo;
        }
        let usable = settings.cpu.iter().rfind(|&&level| level <= self.level);
        settings.cpu = vec![*usable.unwrap_or(&settings.cpu[0])];
        Ok(())
    }
}

#[cfg(target_arch = "x86_64")]
fn level() -> u8 {
    macro_rules! has {
        ($($feature:tt)*) => { $(std::is_x86_feature_detected!($feature))&&* };
    }
    let steps = [
        has!("cmpxchg16b" "popcnt" "sse3" "ssse3" "sse4.1" "sse4.2"),
        has!("avx" "avx2" "bmi1" "bmi2" "f16c" "fma" "lzcnt" "movbe"),
        has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl"),
    ];
    1 + steps.into_iter().take_while(|&has| has).count() as u8
}

#[cfg(not(target_arch = "x86_64"))]
fn level() -> u8 {
    1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Overrides;

    fn narrowed(host: &str, section: &str, has_chosen: bool) -> Result<String> {
        let table = format!("[package.metadata.rustgo]\n{section}").parse()?;
        let mut settings = Settings::read(&table, &Overrides::new())?;
        let (os, arch) = host.split_once('/').unwrap();
        Host { os: os.into(), arch: arch.into(), level: 3 }.narrow(&mut settings, has_chosen)?;
        Ok(match settings.backend {
            Backend::Asm => {
                format!("{:?} {:?} {:?}", settings.arch, settings.cpu, settings.cgo_targets)
            }
            Backend::Cgo => format!("cgo {:?}", settings.cgo_targets),
        })
    }

    #[test]
    fn one_build_is_left() {
        const RISCV: &str = "cgo-targets = ['riscv64gc-unknown-linux-gnu']";
        for (host, section, has_chosen, expected) in [
            ("linux/amd64", "cpu = 'v1 v3 v4'", false, "[Amd64] [3] []"),
            ("linux/amd64", "cpu = 'v4'", false, "[Amd64] [4] []"),
            ("darwin/arm64", RISCV, true, "[Arm64] [1] []"),
            ("linux/amd64", "arch = 'arm64'", false, "[Amd64] [1] []"),
            ("linux/amd64", "arch = 'arm64'", true, "[Arm64] [1] []"),
            ("linux/riscv64", RISCV, false, "cgo [\"riscv64gc-unknown-linux-gnu\"]"),
            ("linux/amd64", &format!("backend = 'cgo'\n{RISCV}"), false, "cgo []"),
        ] {
            assert_eq!(narrowed(host, section, has_chosen).unwrap(), expected, "{host} {section}");
        }
        let error = narrowed("netbsd/amd64", "", false).unwrap_err().to_string();
        assert!(error.contains("no image runs on netbsd/amd64"), "{error}");
    }
}
