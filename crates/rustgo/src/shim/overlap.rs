//! Keeps `&mut` arguments from sharing memory with others.

use super::{Reason, Status};

/// The Go memory that an argument borrows: none if `size` is 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u64,
    pub size: u64,
    pub borrowed: bool,
    pub exclusive: bool,
    /// The argument's index among the entry's parameters.
    pub parameter: usize,
}

impl Span {
    #[inline(always)]
    fn overlaps(&self, other: &Span) -> bool {
        // One comparison settles the common case. It may also pick an empty span inside the other.
        let reach = self.size.wrapping_add(other.size).wrapping_sub(1);
        self.start.wrapping_add(self.size).wrapping_sub(1).wrapping_sub(other.start) < reach
            && self.size != 0
            && other.size != 0
    }
}

/// Refuses two `&mut` that overlap, and has Go copy an input that a `&mut` overlaps.
#[inline(always)]
pub(super) fn check<const N: usize>(spans: &[Span; N]) -> Result<(), Status> {
    for (index, span) in spans.iter().enumerate() {
        for (other_index, other) in spans.iter().enumerate() {
            if !span.borrowed || !other.exclusive || index == other_index {
                continue;
            }
            if span.exclusive {
                if other_index < index && span.overlaps(other) {
                    return Err(Reason::Overlap.with(other_index as u64).of(index));
                }
            } else if span.overlaps(other) {
                return Err(Status::new(Status::OVERLAP, 0, span.parameter, 0));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Span;

    #[test]
    fn overlap_is_sharing_a_byte() {
        let spans = (0..6)
            .flat_map(|start| (0..4).map(move |size| Span { start, size, ..Span::default() }));
        for a in spans.clone() {
            for b in spans.clone() {
                let shared = (a.start..a.start + a.size)
                    .any(|byte| (b.start..b.start + b.size).contains(&byte));
                assert_eq!(
                    a.overlaps(&b),
                    shared,
                    "{}+{} and {}+{}",
                    a.start,
                    a.size,
                    b.start,
                    b.size
                );
            }
        }
    }
}
