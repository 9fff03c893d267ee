//! What a shim returns: see "Statuses" in `docs/contract.md`.

pub use crate::numbers::Reason;
use crate::numbers::StatusKind;

/// The pair of words that every shim returns.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// The result, or what the status says.
    pub value: u64,
    /// Zero when the call is done.
    pub status: u64,
}

impl Status {
    pub(crate) const REFUSED: u8 = StatusKind::Refused as u8;
    pub(crate) const OVERLAP: u8 = StatusKind::Overlap as u8;
    pub(crate) const PANIC: u8 = StatusKind::Panic as u8;
    pub(crate) const GO_PANIC: u8 = StatusKind::GoPanic as u8;
    pub(crate) const WAIT: u8 = StatusKind::Wait as u8;

    #[inline(always)]
    pub(crate) fn done(value: u64) -> Status {
        Status { value, status: 0 }
    }

    #[inline(always)]
    pub(crate) fn new(kind: u8, detail: u32, index: usize, value: u64) -> Status {
        Status { value, status: u64::from(kind) | u64::from(detail) << 8 | (index as u64) << 32 }
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> u8 {
        self.status as u8
    }
}

impl Reason {
    /// Adds the value that the reason refers to.
    #[inline(always)]
    pub fn with(self, value: u64) -> Refusal {
        Refusal { reason: self, value }
    }
}

/// What is wrong with an argument.
#[derive(Clone, Copy)]
pub struct Refusal {
    reason: Reason,
    value: u64,
}

impl Refusal {
    #[inline(always)]
    pub(crate) fn is_misaligned(self) -> bool {
        matches!(self.reason, Reason::Misaligned)
    }

    /// `field` counts from 1.
    #[inline(always)]
    pub(crate) fn of_field(self, argument: usize, field: usize) -> Status {
        self.of(argument | field << 16)
    }

    #[inline(always)]
    pub(crate) fn of(self, argument: usize) -> Status {
        Status::new(Status::REFUSED, self.reason as u32, argument, self.value)
    }
}
