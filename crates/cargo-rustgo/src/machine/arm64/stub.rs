//! Writes an entry's fast path for arm64.
//!
//! Go calls a stub through a func value: arguments are in R0 to R15, and R26 is
//! the `rt.Entry`. Until the shim runs, a stub changes none of those, so it can
//! always fall back to `rt`. The shim keeps R19 to R26.
//!
//! Go reads the entry's first word with a plain load, so a stub may miss what `rt` wrote just
//! before that word. The fields that it relies on never change, and it acquires anything else.

use super::entrance::{enter, load_address};
use crate::machine::attempt::{self, Attempt, Frame, Line};
use crate::machine::copy::{self, Piece};
use crate::machine::emit::{Assembly, raw_bytes};
use crate::machine::image::{Image, Region};
use crate::machine::plan::{Plan, Way};

const GO_REGISTERS: usize = 16;
const C_REGISTERS: usize = 8;
/// The most stack that a Go function may use once it has seen that SP is above the guard.
const SMALL_FRAME: u64 = 128;

/// Macros that the stubs use.
pub const MACROS: &str = "\
// SP is written with raw words, or Go would refuse to unwind through the rest of a stub.
// It is only ever moved while the profiler's mark is set.
#define SP_FROM_R20 WORD $0x9100029f
#define SP_BELOW_R20(n) WORD $(0xd100029f+((n)<<10))
#define SP_BELOW_R21(n) WORD $(0xd10002bf+((n)<<10))
";

/// Writes the body of the plan's stub.
pub fn stub(out: &mut Assembly, image: &Image, plan: &Plan) {
    let mut stub = Stub { out, image, plan };
    if let Some(attempt) = &plan.attempt {
        stub.attempt(attempt);
    }
    match plan.way {
        _ if plan.always_attempts() => {}
        Way::Inline => stub.inline(),
        Way::Direct { room } => stub.direct(room),
        Way::Switched => stub.switched(),
        Way::Blocking => {}
    }
}

struct Stub<'a> {
    out: &'a mut Assembly,
    image: &'a Image,
    plan: &'a Plan<'a>,
}

impl Stub<'_> {
    /// Runs the attempt. Where that gives up, the code after this finds Go's registers as they were.
    fn attempt(&mut self, attempt: &Attempt) {
        let (count, results) = (self.plan.word_count(), self.out_words());
        let is_static = |line: &Line| matches!(line, Line::Address { to, .. } if Region::of(*to) != Some(Region::Text));
        if attempt.lines.iter().any(is_static) {
            // Starting the image wrote to statics, before `rt` released this word.
            self.out.code("LDAR (R26), R16");
        }
        let short = if self.plan.always_attempts() { "slow" } else { "whole" };
        if let Some(Frame { base, depth }) = attempt.frame {
            // From the top: the caller's frame pointer, `out`, and the frame.
            self.out.code(&format!("SUB ${}, RSP, R{base}; MOVD g_stackguard(g), R16", depth + 80));
            self.out.code(&format!("CMP R16, R{base}; BLS {short}"));
        } else {
            // The guard is also how Go asks a loop of calls for its processor.
            self.out.code(&format!("MOVD g_stackguard(g), R16; CMP R16, RSP; BLS {short}"));
        }
        let spoils = attempt.spoils.unwrap_or_default();
        let saved: Vec<_> = (0..count).filter(|index| spoils & 1 << index != 0).collect();
        for &index in &saved {
            self.out.code(&format!("MOVD R{index}, {}(RSP)", self.home(index)));
        }
        let frame = || attempt.frame.expect("`out` lies in the frame");
        if results > 0 {
            self.out.code(&format!("ADD ${}, R{}, R{count}", frame().depth, frame().base));
        }
        for line in &attempt.lines {
            match line {
                Line::Label(number) => self.out.label(&attempt::label(Some(*number))),
                Line::Bytes(bytes) => self.out.code(&raw_bytes(self.image.arch, bytes)),
                Line::Address { register, to } => load_address(self.out, *register, *to),
                Line::Branch { test, label } => {
                    self.out.code(&format!("{test} {}", attempt::label(*label)));
                }
                Line::Jump(label) => self.out.code(&format!("JMP {}", attempt::label(*label))),
                Line::Return { sure } => {
                    if !sure {
                        self.out.code("CBNZ R1, giveUp");
                    }
                    for index in 0..results {
                        let offset = frame().depth as usize + 8 * index;
                        self.out.code(&format!("MOVD {offset}(R{}), R{index}", frame().base));
                    }
                    self.out.code("RET");
                }
            }
        }
        if !self.plan.always_attempts() {
            self.out.label("giveUp");
            for &index in &saved {
                self.out.code(&format!("MOVD {}(RSP), R{index}", self.home(index)));
            }
            self.out.label("whole");
        } else {
            self.slow();
        }
    }

    /// The shim's own instructions, run with no frame at all.
    fn inline(&mut self) {
        if self.plan.facts.unbounded {
            self.out.code("MOVD g_stackguard(g), R16; CMP R16, RSP; BLS slow");
        }
        let loops = self.plan.loops;
        if loops {
            // Windows' watcher knows only the Ps that have a stack.
            self.out.on_windows(
                "MOVD g_m(g), R16; MOVD entry_pOffset(R26), R17; MOVD (R16)(R17), R16; MOVWU (R16), R16; \
                CMP $SLOTS, R16; BHS slow; MOVD entry_slots(R26), R17; MOVD (R17)(R16<<3), R17; \
                MOVWU stack_busy(R17), R17; CBNZ R17, slow",
            );
        }
        self.spill();
        if loops {
            self.find_mark();
            self.out.code("MOVD RSP, R20; STP (R20, R30), mark_sp(R19)");
        }
        self.run_shim(|stub| {
            if loops {
                // The call can give way until the mark is clear, and that clears the mark's PC.
                stub.out.code("MOVD ZR, mark_sp(R19); MOVD mark_pc(R19), R16; CBZ R16, rejoin");
            }
            if stub.plan.entry.can_refuse {
                stub.out.code("CBNZ R1, refused");
            }
            stub.out.code("RET");
        });
        if loops {
            self.out.label("rejoin");
            self.restore_status();
            self.out.code("MOVD entry_rejoin(R26), R16; JMP (R16)");
        }
        self.exits("");
    }

    /// Sets the status that a copy has left out.
    fn restore_status(&mut self) {
        if self.plan.copy.is_some() && !self.plan.entry.can_refuse {
            self.out.code("MOVD ZR, R1");
        }
    }

    /// Calls the shim or runs a copy of it, and has `after` write what follows, which must return.
    fn run_shim(&mut self, after: impl Fn(&mut Self)) {
        let Some(copy) = &self.plan.copy else {
            enter(self.out, "CALL", self.plan.shim);
            return after(self);
        };
        for piece in copy::pieces(self.image, self.plan, &copy.instructions) {
            match piece {
                Piece::Label(name) => self.out.label(&name),
                Piece::Code(code) => self.out.code(&code),
                Piece::Call(address) => enter(self.out, "CALL", address),
                Piece::Original(address) => enter(self.out, "JMP", address),
                Piece::Return => after(self),
            }
        }
    }

    /// A call on the goroutine's stack. R19 holds the mark, and R20 the caller's SP.
    fn direct(&mut self, room: u64) {
        if self.plan.facts.uses_statics {
            // Starting the image wrote to them, before `rt` released this word.
            self.out.code("LDAR (R26), R16");
        }
        self.out.code("MOVD g_stackguard(g), R16");
        self.out.code(&match room {
            ..=SMALL_FRAME => "CMP R16, RSP; BLS slow".to_owned(),
            _ => format!("SUB ${room}, RSP, R17; CMP R16, R17; BLS slow"),
        });
        self.spill();
        self.find_mark();
        self.out.code("MOVD RSP, R20; STP (R20, R30), mark_sp(R19)");
        // Go keeps the caller's frame pointer in the 16 bytes below SP.
        let (arguments, results) = (self.stack_argument_bytes(), self.out_words());
        self.out.code(&format!(
            "SP_BELOW_R20({})",
            (16 + arguments + 8 * results).next_multiple_of(16)
        ));
        self.pass_arguments(&format!("${arguments}, RSP"));
        // A copy ends with the link register that it began with.
        let leave = if self.plan.copy.is_some() { LEAVE_WITH_LINK } else { LEAVE };
        self.run_shim(|stub| {
            if stub.plan.entry.can_refuse {
                stub.out.code("CBNZ R1, refused");
            }
            for index in 0..results {
                stub.out.code(&format!("MOVD {}(RSP), R{index}", arguments + 8 * index));
            }
            stub.out.code(leave);
            stub.out.code("RET");
        });
        self.exits(leave);
    }

    /// A call on this P's Rust stack. R19 holds the mark, R20 the caller's SP, and R21 the stack.
    fn switched(&mut self) {
        self.out.code("LDP entry_room(R26), (R17, R21); MOVD g_stackguard(g), R16");
        self.out.code("MOVD RSP, R20; MOVD g_m(g), R23; LDP entry_pOffset(R26), (R24, R19)");
        self.out.code("MOVD (R23)(R24), R24; MOVWU (R24), R24");
        self.out.code(match self.plan.has_buffers() {
            true => "SUB R17, R20, R22; CMP R16, R22",
            false => "CMP R16, R20",
        });
        // ROOM equals SLOTS, so R17 also bounds the P's id. With too little stack, 2 sets the carry.
        self.out.code("CCMP HI, R24, R17, $2; BHS slow");
        // A free stack also shows that the image has started: see `Image.start` in `rt`.
        self.out.code("MOVD (R21)(R24<<3), R21; LDARW (R21), R16; CBNZ R16, slow");
        self.spill();
        self.out.code("STP (R20, R29), stack_goSP(R21); STP (R30, R26), stack_goPC(R21)");
        self.out.code("ADD R23, R19; STP (R20, R30), mark_sp(R19)");
        // Windows' profiler needs the mark of a library call while SP is outside g's stack.
        self.out.on_windows("MOVD entry_libcallOffset(R26), R16; ADD R16, R23; MOVD g, 16(R23); STP (R30, R20), (R23)");
        if self.plan.loops && self.plan.copy.is_none() {
            // The host's functions may change g, and a signal must find it there too.
            self.out.code("MOVD g, stack_caller(R21)");
        }
        self.out.code(&format!("SP_BELOW_R21({})", self.stack_argument_bytes()));
        self.pass_arguments("$stack_out, R21");
        if self.plan.copy.is_some() {
            // A copy that is about to panic jumps to the original, which returns there.
            self.out.code("MOVD entry_finish(R26), R30");
        }
        self.run_shim(|stub| {
            stub.out.code(match stub.plan.copy {
                Some(_) if stub.plan.entry.can_refuse => "CBNZ R1, finish",
                Some(_) => "",
                // A call that has paused or given way is busy, and after a pause the registers
                // no longer describe its caller.
                None => "MOVWU stack_busy(R21), R16; ORR R1, R16; CBNZ R16, finish",
            });
            stub.out.code(LEAVE);
            if stub.plan.loops && stub.plan.copy.is_some() {
                // The copy could give way until it left the Rust stack.
                stub.out.code("MOVWU stack_busy(R21), R16; CBNZ R16, finish");
            }
            stub.out.on_windows("MOVD ZR, 8(R23)");
            for index in 0..stub.out_words() {
                stub.out.code(&format!("MOVD (stack_out+{})(R21), R{index}", 8 * index));
            }
            stub.out.code("RET");
        });
        self.out.label("finish");
        self.restore_status();
        self.out.code("MOVD entry_finish(R26), R16; JMP (R16)");
        self.exits("");
    }

    fn find_mark(&mut self) {
        self.out.code("MOVD g_m(g), R19; MOVD entry_markOffset(R26), R16; ADD R16, R19");
    }

    /// The offset from SP of a word's place in the caller's frame.
    fn home(&self, index: usize) -> usize {
        let on_stack = self.plan.word_count().saturating_sub(GO_REGISTERS);
        8 + 8 * index.checked_sub(GO_REGISTERS).unwrap_or(on_stack + index)
    }

    fn spill(&mut self) {
        for index in self.plan.words_to_keep().into_iter().filter(|&index| index < GO_REGISTERS) {
            self.out.code(&format!("MOVD R{index}, {}(RSP)", self.home(index)));
        }
    }

    fn out_words(&self) -> usize {
        if self.plan.entry.results > 1 { self.plan.entry.results } else { 0 }
    }

    fn stack_argument_bytes(&self) -> usize {
        let words = self.plan.word_count() + usize::from(self.out_words() > 0);
        (8 * words.saturating_sub(C_REGISTERS)).next_multiple_of(16)
    }

    /// Stores the arguments that C takes on the stack, and `out`, the sum of two operands, last.
    fn pass_arguments(&mut self, out: &str) {
        let count = self.plan.word_count();
        for index in C_REGISTERS..count {
            let to = 8 * (index - C_REGISTERS);
            self.out.code(&match index {
                ..GO_REGISTERS => format!("MOVD R{index}, {to}(RSP)"),
                _ => format!("MOVD {}(R20), R16; MOVD R16, {to}(RSP)", self.home(index)),
            });
        }
        if self.out_words() > 0 {
            self.out.code(&match count {
                ..C_REGISTERS => format!("ADD {out}, R{count}"),
                _ => format!("ADD {out}, R16; MOVD R16, {}(RSP)", 8 * (count - C_REGISTERS)),
            });
        }
    }

    /// The ways out to `rt`. `leave` undoes what the stub did before the shim ran.
    fn exits(&mut self, leave: &str) {
        if self.plan.entry.can_refuse && self.plan.way != Way::Switched {
            // The shim has changed nothing, so `rt` calls it again to learn why.
            self.out.label("refused");
            self.out.code(leave);
            for index in 0..self.plan.word_count().min(GO_REGISTERS) {
                self.out.code(&format!("MOVD {}(RSP), R{index}", self.home(index)));
            }
        }
        self.slow();
    }

    fn slow(&mut self) {
        self.out.label("slow");
        self.out.code("MOVD entry_slow(R26), R16; JMP (R16)");
    }
}

/// Puts back SP and the link register, and only then clears the mark.
const LEAVE: &str = "SP_FROM_R20; MOVD mark_pc(R19), R30; MOVD ZR, mark_sp(R19)";
const LEAVE_WITH_LINK: &str = "SP_FROM_R20; MOVD ZR, mark_sp(R19)";
