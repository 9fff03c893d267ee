//! The rules that lead from a frame to its caller's, decoded from `.eh_frame` and cached.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicUsize, Ordering};

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameHdr, LittleEndian, Register, RegisterRule,
    UnwindContext, UnwindContextStorage, UnwindSection, UnwindTableRow,
};

use super::{Registers, arch};

unsafe extern "C" {
    static rustgo_text_start: u8;
    static rustgo_text_end: u8;
    static rustgo_eh_frame_hdr: u8;
}

/// The rules at one return address. Compilers describe a call site by a register and offsets; a
/// frame that needs more ends the walk.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: usize,
    pub lsda: usize,
    /// Arguments that were pushed for the call, which a landing pad does not expect.
    pub argument_bytes: u32,
    /// The caller's stack pointer is this far from a saved register, or else from the stack pointer.
    offset: isize,
    base: Option<u8>,
    /// Where the return address and each saved register are, from there. 0: the register has it.
    return_address: i32,
    saved: [i32; arch::SAVED.len()],
}

const CACHE_BITS: u32 = 10;
/// How many slots a frame may be in. One that finds them all taken is decoded each time.
const PROBES: usize = 8;
const EMPTY: usize = 0;
const FILLING: usize = 1;

/// Written once, so that readers need no lock.
struct Slot {
    /// `EMPTY`, `FILLING`, or the return address whose frame this is.
    key: AtomicUsize,
    frame: UnsafeCell<MaybeUninit<Frame>>,
}

// SAFETY: one thread writes `frame`, before `key` lets any read it.
unsafe impl Sync for Slot {}

static CACHE: [Slot; 1 << CACHE_BITS] = [const {
    Slot { key: AtomicUsize::new(EMPTY), frame: UnsafeCell::new(MaybeUninit::zeroed()) }
}; _];

impl Frame {
    /// Turns this frame's registers into its caller's.
    ///
    /// # Safety
    ///
    /// `registers` are those of a frame that is still on the stack, and `self` was found for their
    /// `pc`.
    pub(super) unsafe fn restore_caller(&self, registers: &mut Registers) {
        let base = self.base.map_or(registers.sp, |slot| registers.saved[slot as usize]);
        let sp = base.wrapping_add_signed(self.offset);
        let load = |offset: i32| *(sp.wrapping_add_signed(offset as isize) as *const usize);
        for (register, &offset) in registers.saved.iter_mut().zip(&self.saved) {
            if offset != 0 {
                *register = load(offset);
            }
        }
        // A function that has made a call and not saved its return address has no caller to find.
        registers.pc = if self.return_address == 0 { 0 } else { load(self.return_address) };
        registers.sp = sp;
    }
}

/// The frame that returns to `pc`, unless that is outside the image.
///
/// # Safety
///
/// The image's unwind tables are as the linker wrote them, since nothing bounds their reading.
pub unsafe fn find(pc: usize) -> Option<Frame> {
    if pc <= &raw const rustgo_text_start as usize || pc > &raw const rustgo_text_end as usize {
        return None;
    }
    let hash = pc.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - CACHE_BITS);
    for slot in (hash..hash + PROBES).map(|index| &CACHE[index % CACHE.len()]) {
        let key = slot.key.load(Ordering::Acquire);
        if key == pc {
            return Some((*slot.frame.get()).assume_init());
        } else if key == EMPTY {
            let frame = decode(pc)?;
            if slot
                .key
                .compare_exchange(EMPTY, FILLING, Ordering::Relaxed, Ordering::Relaxed)
                .is_ok()
            {
                (*slot.frame.get()).write(frame);
                slot.key.store(pc, Ordering::Release);
            }
            return Some(frame);
        }
    }
    decode(pc)
}

struct OnStack;

impl UnwindContextStorage<usize> for OnStack {
    type Rules = [(Register, RegisterRule<usize>); 32];
    type Stack = [UnwindTableRow<usize, Self>; 4];
}

/// The bytes from `address` on. The tables do not give their lengths, but end themselves.
///
/// # Safety
///
/// `address` starts one of the image's unwind tables, and nothing is read past that table's end.
unsafe fn table(address: u64) -> &'static [u8] {
    core::slice::from_raw_parts(address as *const u8, i32::MAX as usize)
}

/// # Safety
///
/// As for [`find`], and `pc` is inside the image.
#[inline(never)]
unsafe fn decode(pc: usize) -> Option<Frame> {
    let index = &raw const rustgo_eh_frame_hdr as u64;
    let bases = BaseAddresses::default().set_eh_frame_hdr(index);
    let index = EhFrameHdr::new(table(index), LittleEndian).parse(&bases, 8).ok()?;
    let entries = index.eh_frame_ptr().direct().ok()?;
    let bases = bases.set_eh_frame(entries);
    let entries = EhFrame::new(table(entries), LittleEndian);

    let call = pc as u64 - 1;
    let entry =
        index.table()?.fde_for_address(&entries, &bases, call, EhFrame::cie_from_offset).ok()?;
    let mut context = UnwindContext::<usize, OnStack>::new_in();
    let row = entry.unwind_info_for_address(&entries, &bases, &mut context, call).ok()?;

    let CfaRule::RegisterAndOffset { register, offset } = *row.cfa() else {
        return None;
    };
    let base = match register.0 {
        arch::SP => None,
        other => Some(arch::SAVED.iter().position(|&saved| saved == other)? as u8),
    };
    let place = |register| match row.register(register) {
        RegisterRule::Undefined | RegisterRule::SameValue => Some(0),
        RegisterRule::Offset(offset) => i32::try_from(offset).ok(),
        _ => None,
    };
    let mut saved = [0; _];
    for (offset, register) in saved.iter_mut().zip(arch::SAVED) {
        *offset = place(Register(register))?;
    }
    Some(Frame {
        function: entry.initial_address() as usize,
        lsda: entry.lsda().map_or(Some(0), |lsda| lsda.direct().ok())? as usize,
        argument_bytes: row.saved_args_size() as u32,
        offset: offset as isize,
        base,
        return_address: place(entry.cie().return_address_register())?,
        saved,
    })
}
