//! What a package needs to pass Rust's log records to `slog`.

use super::file::Writer;
use super::identifiers::PREFIX;
use crate::entry::{Param, Schedule};
use crate::go::code::{Code, Import, go};

const LOGS: Import = Import::own("rt/logs", "rustgoLogs");

impl Writer<'_> {
    /// The first statement of each wrapper, if the crate logs: it tells Rust of a change of level.
    pub fn refresh_logs(&mut self) -> Code {
        if !self.exports.logs {
            return Code::default();
        }
        let params = [Param::Bits; 3];
        let tell =
            self.internal_entry("rustgo_log_levels", "LogLevels", &params, 0, Schedule::Auto);
        go!("{PREFIX}_logs.Refresh({tell})\n")
    }

    /// The variable that those statements use.
    pub fn declare_logs(&self) -> Code {
        let bridge = Code::declare(&format!("{PREFIX}_logs"));
        match self.exports.own_loggers {
            _ if !self.exports.logs => Code::default(),
            0 => go!("var {bridge} {LOGS}.Bridge\n\n"),
            own => go!("var {bridge} = {LOGS}.Bridge{{Own: {own}}}\n\n"),
        }
    }
}
