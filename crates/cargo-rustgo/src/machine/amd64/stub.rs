//! Writes an entry's fast path for amd64.
//!
//! Go calls a stub through a func value: arguments are in Go's registers, DX is
//! the `rt.Entry`, R14 is g, and X15 must be zero again on return. Until the
//! shim runs, a stub changes none of those, so it can always fall back to `rt`.

use super::forms::REGISTERS;
use crate::machine::attempt::{self, Attempt, Frame, Line};
use crate::machine::copy::{self, Piece};
use crate::machine::emit::{Assembly, raw_bytes};
use crate::machine::image::{Image, operand};
use crate::machine::plan::{Plan, Way};

const GO: [&str; 9] = ["AX", "BX", "CX", "DI", "SI", "R8", "R9", "R10", "R11"];
const C: [&str; 6] = ["DI", "SI", "DX", "CX", "R8", "R9"];

/// Points R15 at the P's slot, given the thread in R12.
const FIND_SLOT: &str = "MOVQ entry_pOffset(DX), R15; MOVQ (R12)(R15*1), R15; MOVL (R15), R15; \
    CMPL R15, $SLOTS; JCC slow; SHLL $3, R15; ADDQ entry_slots(DX), R15";

/// Macros that the stubs use.
pub const MACROS: &str = "\
// SP is written with raw bytes, or Go would refuse to unwind through the rest of a stub.
// It is only ever moved while the profiler's mark is set.
#define SP_BELOW_R13(n) WORD $0x8d49; BYTE $0xa5; LONG $-n
#define SP_BELOW_R15 LONG $0xf8678d49
#define SP_LOWER(n) WORD $0x8148; BYTE $0xec; LONG $n
#define SP_ALIGN LONG $0xf0e48348

// By a hash of g, the Rust stack that a stub last found.
GLOBL guesses<>(SB), NOPTR, $32768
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
        let short = if self.plan.always_attempts() { "slow" } else { "whole" };
        if let Some(Frame { base, depth }) = attempt.frame {
            // From the top: the entry, `out`, a return address, and the frame, aligned as C's is.
            // The red zone lies in the room below the guard.
            let (base, room) = (REGISTERS[base], depth + 96);
            self.out.code(&format!("LEAQ -{room}(SP), {base}; CMPQ {base}, g_stackguard(R14)"));
            self.out.code(&format!("JLS {short}; ANDQ $~15, {base}"));
            if depth % 16 == 0 {
                self.out.code(&format!("ORQ $8, {base}"));
            }
        } else {
            // The guard is also how Go asks a loop of calls for its processor.
            self.out.code(&format!("CMPQ SP, g_stackguard(R14); JLS {short}"));
        }
        let is_spoilt = |register: &&str| {
            let number = REGISTERS.iter().position(|name| name == register).unwrap_or_default();
            let is_passed = C[..count + usize::from(results > 0)].contains(register);
            attempt.spoils.is_some_and(|spoils| is_passed || spoils & 1 << number != 0)
        };
        // The check has left room below SP, and no signal handler runs there.
        let homes = (0..count).map(|index| (GO[index], self.home(index) as isize));
        let saved: Vec<_> = homes.chain([("DX", -8)]).filter(|(name, _)| is_spoilt(name)).collect();
        for (register, offset) in &saved {
            self.out.code(&format!("MOVQ {register}, {offset}(SP)"));
        }
        self.move_arguments();
        let out = |index: usize| {
            let Frame { base, depth } = attempt.frame.expect("`out` lies in the frame");
            format!("{}({})", depth as usize + 8 + 8 * index, REGISTERS[base])
        };
        if results > 0 {
            self.out.code(&format!("LEAQ {}, {}", out(0), C[count]));
        }
        for line in &attempt.lines {
            match line {
                Line::Label(number) => self.out.label(&attempt::label(Some(*number))),
                Line::Bytes(bytes) => self.out.code(&raw_bytes(self.image.arch, bytes)),
                Line::Address { register, to } => {
                    self.out.code(&format!("LEAQ {}, {}", operand(*to), REGISTERS[*register]));
                }
                Line::Branch { test, label } => {
                    self.out.code(&format!("{test} {}", attempt::label(*label)));
                }
                Line::Jump(label) => self.out.code(&format!("JMP {}", attempt::label(*label))),
                Line::Return { sure } => {
                    if !sure {
                        self.out.code("TESTQ DX, DX; JNE giveUp");
                    }
                    // The base may be one of the results' registers, and is then loaded last.
                    let is_base =
                        |name: &str| attempt.frame.is_some_and(|it| REGISTERS[it.base] == name);
                    let mut loads: Vec<_> = GO.iter().enumerate().take(results).collect();
                    loads.sort_by_key(|(_, name)| is_base(name));
                    for (index, register) in loads {
                        self.out.code(&format!("MOVQ {}, {register}", out(index)));
                    }
                    self.out.code("RET");
                }
            }
        }
        if !self.plan.always_attempts() {
            self.out.label("giveUp");
            for (register, offset) in &saved {
                self.out.code(&format!("MOVQ {offset}(SP), {register}"));
            }
            self.out.label("whole");
        } else {
            self.slow();
        }
    }

    /// The shim's own instructions, run with no frame at all.
    fn inline(&mut self) {
        let (refuses, loops) = (self.plan.entry.can_refuse, self.plan.loops);
        if self.plan.facts.unbounded {
            self.out.code("CMPQ SP, g_stackguard(R14); JLS slow");
        }
        if loops {
            self.out.code("MOVQ g_m(R14), R12");
            // Windows' watcher knows only the Ps that have a stack.
            self.out.on_windows(&format!(
                "{FIND_SLOT}; MOVQ (R15), R15; CMPL stack_busy(R15), $0; JNE slow"
            ));
        }
        self.spill();
        if refuses || loops {
            self.out.code("MOVQ DX, R13");
        }
        if loops {
            self.out.code("ADDQ markOffset<>(SB), R12");
            self.set_mark();
        }
        self.move_arguments();
        self.run_shim(|stub| {
            if loops {
                // The call can give way until the mark is clear, and that clears the mark's PC.
                stub.out.code("MOVQ $0, mark_sp(R12); CMPQ mark_pc(R12), $0; JEQ rejoin");
            }
            if refuses {
                stub.out.code("TESTQ DX, DX; JNE refused");
            }
            stub.out.code("RET");
        });
        if loops {
            self.out.label("rejoin");
            self.out.code("MOVQ R13, CX; MOVQ entry_rejoin(R13), R12; JMP R12");
        }
        self.exits("");
    }

    /// Calls the shim or runs a copy of it, and has `after` write what follows, which must return.
    fn run_shim(&mut self, after: impl Fn(&mut Self)) {
        let Some(copy) = &self.plan.copy else {
            self.out.code(&format!("CALL {}", operand(self.plan.shim)));
            return after(self);
        };
        for piece in copy::pieces(self.image, self.plan, &copy.instructions) {
            match piece {
                Piece::Label(name) => self.out.label(&name),
                Piece::Code(code) => self.out.code(&code),
                Piece::Call(address) => self.out.code(&format!("CALL {}", operand(address))),
                Piece::Original(address) => self.out.code(&super::copy::to_original(address)),
                Piece::Return => after(self),
            }
        }
    }

    /// The room that a copy of the shim leaves for the return address that no call pushes.
    fn return_slot(&self) -> usize {
        if self.plan.copy.is_some() { 8 } else { 0 }
    }

    /// A call on the goroutine's stack. R12 holds the mark, R13 the entry, R15 the caller's SP.
    fn direct(&mut self, room: u64) {
        self.out.code(&format!("LEAQ -{room}(SP), R12; CMPQ R12, g_stackguard(R14); JLS slow"));
        self.spill();
        self.out.code("MOVQ g_m(R14), R12; ADDQ markOffset<>(SB), R12");
        self.set_mark();
        if self.plan.entry.can_refuse {
            self.out.code("MOVQ DX, R13");
        }
        let (arguments, results) = (self.stack_argument_bytes(), self.out_words());
        if arguments + 8 * results > 0 {
            self.out.code(&format!("SP_LOWER({})", arguments + 8 * results));
        }
        self.out.code("SP_ALIGN");
        self.pass_arguments(&format!("{arguments}(SP)"));
        if self.return_slot() > 0 {
            self.out.code("SP_LOWER(8)");
        }
        const LEAVE: &str = "SP_BELOW_R15; MOVQ $0, mark_sp(R12); XORPS X15, X15";
        self.run_shim(|stub| {
            if stub.plan.entry.can_refuse {
                stub.out.code("TESTQ DX, DX; JNE refused");
            }
            for (index, register) in GO.iter().enumerate().take(results) {
                stub.out.code(&format!(
                    "MOVQ {}(SP), {register}",
                    stub.return_slot() + arguments + 8 * index
                ));
            }
            stub.out.code(LEAVE);
            stub.out.code("RET");
        });
        self.exits(LEAVE);
    }

    /// A call on this P's Rust stack. R12 holds the mark, R13 the stack, R15 the caller's SP.
    fn switched(&mut self) {
        let hash = |to| format!("MOVL R14, {to}; SHRL $8, {to}; ANDL $4095, {to}");
        self.out.code(match self.plan.has_buffers() {
            true => "LEAQ -ROOM(SP), R12; CMPQ R12, g_stackguard(R14); JLS slow",
            false => "CMPQ SP, g_stackguard(R14); JLS slow",
        });
        // The chain of loads to the P's slot is long. A guess is as good, if that stack names this g and this P.
        self.out.code(&hash("R13"));
        self.out.code("LEAQ guesses<>(SB), R15; MOVQ (R15)(R13*8), R13; TESTQ R13, R13; JEQ guess");
        self.out.code("MOVQ g_m(R14), R12; MOVQ entry_pOffset(DX), R15; MOVQ (R12)(R15*1), R15");
        self.out.code("CMPQ R14, stack_user(R13); JNE guess; CMPQ R15, stack_p(R13); JNE guess");
        self.out.label("found");
        self.out.code("CMPL stack_busy(R13), $0; JNE slow");
        if self.image.uses_x87 {
            // Linux's control word. Nothing is in `out` yet.
            self.out.on_windows("MOVW $0x37f, stack_out(R13); FLDCW stack_out(R13)");
        }
        self.spill();
        self.out
            .code("MOVQ SP, stack_goSP(R13); MOVQ BP, stack_goBP(R13); MOVQ DX, stack_entry(R13)");
        // Windows' profiler needs the mark of a library call while SP is outside g's stack.
        self.out.on_windows(
            "MOVQ entry_libcallOffset(DX), R15; ADDQ R12, R15; MOVQ R15, X15; MOVQ R14, 16(R15)",
        );
        self.out.on_windows("MOVQ (SP), X0; MOVQ X0, (R15); MOVQ AX, X1; LEAQ 8(SP), AX; MOVQ AX, 8(R15); MOVQ X1, AX");
        self.out.code("ADDQ markOffset<>(SB), R12");
        let arguments = self.stack_argument_bytes();
        if self.return_slot() > 0 {
            // A copy that is about to panic jumps to the original, which returns here.
            self.out
                .code(&format!("MOVQ entry_finish(DX), R15; MOVQ R15, -{}(R13)", arguments + 8));
        }
        self.set_mark();
        // Arguments on the stack are stored from SP, before a copy takes its slot.
        let early = if arguments == 0 { self.return_slot() } else { 0 };
        self.out.code(&format!("SP_BELOW_R13({})", arguments + early));
        self.pass_arguments("stack_out(R13)");
        self.out.on_windows("MOVQ X15, BX");
        if self.return_slot() > early {
            self.out.code("SP_LOWER(8)");
        }
        self.run_shim(|stub| {
            stub.out.code(match stub.plan.copy {
                Some(_) if stub.plan.entry.can_refuse => "TESTQ DX, DX; JNE finish",
                Some(_) => "",
                // A call that has paused or given way is busy, and after a pause the registers
                // no longer describe its caller.
                None => "MOVL stack_busy(R13), CX; ORQ DX, CX; JNE finish",
            });
            stub.out.code("SP_BELOW_R15");
            if stub.plan.loops && stub.plan.copy.is_some() {
                // The copy could give way until now.
                stub.out.code("CMPL stack_busy(R13), $0; JNE finish");
            }
            stub.out.code("MOVQ $0, mark_sp(R12); XORPS X15, X15");
            stub.out.on_windows("MOVQ $0, 8(BX)");
            for (index, register) in GO.iter().enumerate().take(stub.out_words()) {
                stub.out.code(&format!("MOVQ (stack_out+{})(R13), {register}", 8 * index));
            }
            stub.out.code("RET");
        });
        self.out.label("guess");
        self.out.code("MOVQ entry_seat(DX), R15; CALL R15; TESTQ R13, R13; JEQ slow");
        self.out.code(&hash("R15"));
        self.out.code("LEAQ guesses<>(SB), R12; MOVQ R13, (R12)(R15*8)");
        self.out.code("MOVQ g_m(R14), R12; JMP found");
        self.out.label("finish");
        self.out.code("MOVQ stack_entry(R13), CX; MOVQ entry_finish(CX), CX; JMP CX");
        self.exits("");
    }

    /// The offset from SP of a word's place in the caller's frame.
    fn home(&self, index: usize) -> usize {
        let on_stack = self.plan.word_count().saturating_sub(GO.len());
        8 + 8 * index.checked_sub(GO.len()).unwrap_or(on_stack + index)
    }

    fn spill(&mut self) {
        for index in self.plan.words_to_keep().into_iter().filter(|&index| index < GO.len()) {
            self.out.code(&format!("MOVQ {}, {}(SP)", GO[index], self.home(index)));
        }
    }

    /// Tells the profiler where the Go caller is. The PC goes first, as SP makes the mark valid.
    fn set_mark(&mut self) {
        self.out.code(
            "MOVQ (SP), R15; MOVQ R15, mark_pc(R12); LEAQ 8(SP), R15; MOVQ R15, mark_sp(R12)",
        );
    }

    fn out_words(&self) -> usize {
        if self.plan.entry.results > 1 { self.plan.entry.results } else { 0 }
    }

    fn stack_argument_bytes(&self) -> usize {
        let words = self.plan.word_count() + usize::from(self.out_words() > 0);
        (8 * words.saturating_sub(C.len())).next_multiple_of(16)
    }

    /// Moves every argument to its place in C's convention, with `out` last.
    fn pass_arguments(&mut self, out: &str) {
        let count = self.plan.word_count();
        for index in C.len()..count {
            let to = 8 * (index - C.len());
            self.out.code(&match GO.get(index) {
                Some(register) => format!("MOVQ {register}, {to}(SP)"),
                None => format!("MOVQ {}(R15), X0; MOVQ X0, {to}(SP)", self.home(index) - 8),
            });
        }
        self.move_arguments();
        if self.out_words() > 0 {
            self.out.code(&match C.get(count) {
                Some(register) => format!("LEAQ {out}, {register}"),
                None => format!("LEAQ {out}, AX; MOVQ AX, {}(SP)", 8 * (count - C.len())),
            });
        }
    }

    fn move_arguments(&mut self) {
        // In this order each register is read before it is written.
        for index in [5, 4, 2, 3, 1, 0].into_iter().filter(|&index| index < self.plan.word_count())
        {
            self.out.code(&format!("MOVQ {}, {}", GO[index], C[index]));
        }
    }

    /// The ways out to `rt`. `leave` undoes what the stub did before the shim ran.
    fn exits(&mut self, leave: &str) {
        if self.plan.entry.can_refuse && self.plan.way != Way::Switched {
            // The shim has changed nothing, so `rt` calls it again to learn why.
            self.out.label("refused");
            self.out.code(leave);
            for (index, register) in GO.iter().enumerate().take(self.plan.word_count()) {
                self.out.code(&format!("MOVQ {}(SP), {register}", self.home(index)));
            }
            self.out.code("MOVQ R13, DX");
        }
        self.slow();
    }

    fn slow(&mut self) {
        self.out.label("slow");
        self.out.code("MOVQ entry_slow(DX), R12; JMP R12");
    }
}
