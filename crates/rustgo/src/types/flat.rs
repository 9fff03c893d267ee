//! Types that Go and Rust lay out alike, which cross without being converted.

use super::{Access, Leaf, Pass, Type};
use crate::shim::{Output, Reason, Refusal};
use std::ptr::NonNull;

/// The layout of a type without pointers or padding.
///
/// One Go API serves every target, so a type is flat only if it is so with 32-bit and with 64-bit
/// words. The arrays hold the figures for each.
#[derive(Clone, Copy)]
pub struct Flat {
    size: [usize; 2],
    align: [usize; 2],
    /// Whether some Go values are no Rust values, or the reverse.
    checked: bool,
}

impl Flat {
    pub(super) const fn scalar(size: [usize; 2], checked: bool) -> Option<Flat> {
        Some(Flat { size, align: size, checked })
    }

    pub(super) const fn array(element: Option<Flat>, length: usize) -> Option<Flat> {
        match element {
            Some(Flat { size: [narrow, wide], align, checked }) if length > 0 => {
                Some(Flat { size: [narrow * length, wide.saturating_mul(length)], align, checked })
            }
            _ => None,
        }
    }

    /// The layout of a `repr(C)` struct.
    pub const fn fields(mut fields: &[Option<Flat>]) -> Option<Flat> {
        let mut all = Flat { size: [0; 2], align: [1; 2], checked: false };
        while let [first, rest @ ..] = fields {
            let Some(field) = first else { return None };
            let mut width = 0;
            while width < 2 {
                if !all.size[width].is_multiple_of(field.align[width]) {
                    return None;
                }
                all.size[width] += field.size[width];
                if field.align[width] > all.align[width] {
                    all.align[width] = field.align[width];
                }
                width += 1;
            }
            all.checked |= field.checked;
            fields = rest;
        }
        let padded =
            !all.size[0].is_multiple_of(all.align[0]) || !all.size[1].is_multiple_of(all.align[1]);
        if padded || all.size[0] == 0 { None } else { Some(all) }
    }

    /// Whether values can be copied in bulk, unseen.
    pub(super) const fn is_raw(flat: Option<Flat>) -> bool {
        matches!(flat, Some(Flat { checked: false, .. }))
    }

    pub(super) const fn pass<T>(flat: Option<Flat>, access: Access) -> Pass {
        if flat.is_some() { Pass::Pointer(size_of::<T>(), access) } else { Pass::Wire }
    }

    pub(super) const fn pass_slice<T>(flat: Option<Flat>, access: Access) -> Pass {
        if flat.is_some() { Pass::Slice(size_of::<T>(), access) } else { Pass::Wire }
    }

    pub(super) const fn leaf<T>(flat: Option<Flat>) -> Leaf {
        if flat.is_some() { Leaf::Pointer(size_of::<T>()) } else { Leaf::Wire }
    }

    pub(super) const fn leaf_slice(flat: Option<Flat>) -> Leaf {
        if flat.is_some() { Leaf::Buffer } else { Leaf::Wire }
    }
}

#[inline(always)]
pub(super) fn address<T>(word: u64) -> *mut T {
    std::ptr::with_exposed_provenance_mut(word as usize)
}

/// The elements of a Go slice or string, whose pointer may be anything when it has none.
#[inline(always)]
pub(super) fn elements<T>([start, length]: [u64; 2]) -> *mut [T] {
    let start = if length == 0 { NonNull::dangling().as_ptr() } else { address(start) };
    std::ptr::slice_from_raw_parts_mut(start, length as usize)
}

/// Go aligns nothing to more than a word, which on some 32-bit targets is less than Rust needs.
const fn may_be_misaligned<T>() -> bool {
    align_of::<T>() > size_of::<usize>()
}

/// Only what is `BORROWED` must be aligned: a copy can be made from any address.
#[inline(always)]
fn check_alignment<T, const BORROWED: bool>(pointer: *const T) -> Result<(), Refusal> {
    if BORROWED && may_be_misaligned::<T>() && !pointer.is_aligned() {
        return Err(Reason::Misaligned.with(align_of::<T>() as u64));
    }
    Ok(())
}

/// # Safety
///
/// `word` points to a valid value of the flat type `T`, aligned as Go does.
#[inline(always)]
pub(super) unsafe fn read<T>(word: u64) -> T {
    // SAFETY: the caller's promise.
    unsafe {
        if const { may_be_misaligned::<T>() } {
            address::<T>(word).read_unaligned()
        } else {
            address::<T>(word).read()
        }
    }
}

/// # Safety
///
/// `word` is nil or points to a Go value of the flat type `T`.
#[inline(always)]
pub(super) unsafe fn check_pointer<'go, T: Type<'go>, const BORROWED: bool>(
    word: u64,
) -> Result<(), Refusal> {
    if word == 0 {
        return Err(Reason::Nil.with(0));
    }
    check_alignment::<T, BORROWED>(address(word))?;
    // SAFETY: the pointer is not nil.
    unsafe { T::check_flat(address(word)) }
}

/// # Safety
///
/// `values` are Go values of the flat type `T`.
#[inline(always)]
pub(super) unsafe fn check_all<'go, T: Type<'go>, const BORROWED: bool>(
    values: *const [T],
) -> Result<(), Refusal> {
    check_alignment::<T, BORROWED>(values.cast())?;
    if const { !Flat::is_raw(T::FLAT) } {
        for index in 0..values.len() {
            // SAFETY: the index is in bounds.
            unsafe { T::check_flat(values.cast::<T>().add(index))? };
        }
    }
    Ok(())
}

#[inline(always)]
pub(super) fn saturate_all<'go, T: Type<'go>>(values: &mut [T]) {
    if const { !Flat::is_raw(T::FLAT) } {
        values.iter_mut().for_each(T::saturate);
    }
}

/// # Safety
///
/// `values` are valid and aligned as Go does, and `T` is flat.
#[inline(always)]
pub(crate) unsafe fn to_vec<T>(values: *const [T]) -> Vec<T> {
    let mut copy = Vec::<T>::with_capacity(values.len());
    // SAFETY: flat values own nothing, so their bytes can be copied, and there is room for them.
    unsafe {
        if const { may_be_misaligned::<T>() } {
            let size = values.len() * size_of::<T>();
            copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(values.cast(), size);
        } else {
            copy.as_mut_ptr().copy_from_nonoverlapping(values.cast(), values.len());
        }
        copy.set_len(values.len());
    }
    copy
}

/// Returns a value through its pointer if it is flat, and otherwise by wire.
#[inline(always)]
pub(super) fn put<'go, T: Type<'go>>(mut value: T, output: &mut Output) {
    if const { T::FLAT.is_some() } {
        value.saturate();
        output.flat(value);
    } else {
        value.give(output.wire());
    }
}
