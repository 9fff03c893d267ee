//! The memory that a Go object stands for.

use super::home::Home;
use super::loan::{Lent, Loans};
use super::lock::Lock;
use crate::shim::{GoWord, Reason, Refusal};
use std::cell::UnsafeCell;
use std::mem::{MaybeUninit, offset_of};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};

/// An object's lock and value. It lies in Go's heap, so it lasts while any call can reach it;
/// closing the object drops only the value.
#[repr(C)]
pub struct Cell {
    /// First, so that the cell's address is that of the word which Go waits on.
    pub(super) lock: Lock,
    /// A box, or null once closed. The lock guards it, but a call that waits in Go looks for the null.
    value: UnsafeCell<*mut ()>,
    drop: unsafe fn(*mut ()),
    pub(super) lent: Lent,
    /// Go sets this once it has begun to close the borrowers of this object, or of its lender.
    closing: AtomicU32,
    /// Null unless it is open and not `Send`, or a guest. Only a call in that home changes it.
    home: AtomicPtr<Home>,
    /// The loans that keep it a guest. They begin and end in that home.
    pins: std::cell::Cell<u32>,
    /// Whether the type is `Send`, and the value borrows no guest.
    pub(super) send: bool,
    /// Whether the type borrows.
    pub(super) borrows: bool,
    /// Whether `&` calls may overlap: the type is `Sync`, or they are all on one thread.
    pub(super) sync: bool,
    /// Whether to close it only frees its box: it is `Send`, borrows nothing and has no destructor.
    pub(super) is_plain: bool,
}

/// What Go makes an object from.
#[repr(C)]
struct Seed {
    /// Go copies this.
    cell: MaybeUninit<[u64; 6]>,
    /// The address of its `Lenders`, or 0. The word just before the value, which may be this one, is a copy.
    lenders: u64,
}

/// The loans of a borrowing object. Go reads the first two fields.
#[repr(C)]
struct Lenders {
    first: u64,
    count: u64,
    loans: Loans,
}

impl Lenders {
    /// # Safety
    ///
    /// `value` is that of an open object which borrows.
    unsafe fn of(value: *mut ()) -> *mut Lenders {
        // SAFETY: `create` wrote the word.
        ptr::with_exposed_provenance_mut(
            unsafe { value.cast::<u64>().sub(1).read_unaligned() } as usize
        )
    }
}

/// Tells a seed's address from that of a cell in Rust's heap, as older packages have.
const SEED_BIT: u64 = 1;

// `internal/object` relies on these.
const _: () =
    assert!(size_of::<Cell>() <= offset_of!(Seed, lenders) && offset_of!(Cell, value) == 8);
const _: () = assert!(offset_of!(Cell, lent) == 8 + 2 * size_of::<usize>());
const _: () = assert!(offset_of!(Cell, home) == offset_of!(Cell, lent) + 8);

/// An object's value, in one allocation with the seed of its cell.
#[repr(C)]
struct Boxed<T> {
    seed: Seed,
    value: T,
}

impl<T> Boxed<T> {
    /// # Safety
    ///
    /// `value` is from a cell of this type, and is not used again.
    unsafe fn around(value: *mut ()) -> Box<Self> {
        // SAFETY: `create` made it from such a box.
        unsafe { Box::from_raw(value.byte_sub(offset_of!(Self, value)).cast()) }
    }
}

/// Counts a new object of the running thread's home.
fn join_home<T>() -> &'static Home {
    let Some(home) = Home::current() else {
        panic!(
            "`{}` is not `Send`, so Go can have one only from the thread of an export that takes or \
             returns such an object",
            std::any::type_name::<T>()
        )
    };
    home.add_member();
    home
}

impl Cell {
    /// Returns the word from which Go makes a new cell.
    ///
    /// # Safety
    ///
    /// The value borrows nothing but what `loans` keeps alive. `send` and `sync` are true of `T`.
    #[inline]
    pub unsafe fn create<T>(value: T, send: bool, sync: bool, loans: Option<&Loans>) -> u64 {
        let send = send && !loans.is_some_and(Loans::have_guests);
        let home = if send { ptr::null_mut() } else { ptr::from_ref(join_home::<T>()).cast_mut() };
        let loans = loans.map(Loans::copy);
        let lenders = loans.map_or(0, |loans| {
            let (first, count) = (loans.cells().as_ptr().expose_provenance(), loans.cells().len());
            let lenders = Lenders { first: first as u64, count: count as u64, loans };
            Box::into_raw(Box::new(lenders)).expose_provenance() as u64
        });
        let seed = Seed { cell: MaybeUninit::uninit(), lenders };
        let boxed = Box::into_raw(Box::new(Boxed { seed, value }));
        // SAFETY: the box is live, and starts with room for a cell. `drop` is called at most once.
        unsafe {
            boxed
                .byte_add(offset_of!(Boxed<T>, value))
                .cast::<u64>()
                .sub(1)
                .write_unaligned(lenders);
            boxed.cast::<Cell>().write(Cell {
                lock: Lock::default(),
                value: UnsafeCell::new((&raw mut (*boxed).value).cast()),
                drop: |value| drop(Boxed::<T>::around(value)),
                lent: Lent::default(),
                closing: AtomicU32::new(0),
                home: AtomicPtr::new(home),
                pins: 0.into(),
                send,
                borrows: lenders != 0,
                sync: sync || !send,
                is_plain: send && lenders == 0 && !std::mem::needs_drop::<T>(),
            });
        }
        boxed.expose_provenance() as u64 | SEED_BIT
    }

    /// Drops a new object that Go will never get.
    ///
    /// # Safety
    ///
    /// `word` is from `create` on this thread, and is not used again.
    pub(super) unsafe fn discard(word: u64) {
        // SAFETY: the caller's promise. The cell is copied, as Go would, since closing frees the seed.
        unsafe { ptr::with_exposed_provenance::<Cell>((word & !SEED_BIT) as usize).read().close() }
    }

    /// A Go object holds a pointer to the word that holds its cell's address. A zero one holds nil.
    ///
    /// # Safety
    ///
    /// `object` is the address of a live Go object.
    #[inline(always)]
    unsafe fn handle(object: u64) -> *const GoWord {
        // SAFETY: the caller's promise.
        unsafe { *ptr::with_exposed_provenance(object as usize) }
    }

    /// Checks that a Go object has a cell.
    ///
    /// # Safety
    ///
    /// `object` is nil or the address of a live Go object.
    #[inline(always)]
    pub unsafe fn check(object: u64) -> Result<(), Refusal> {
        if object == 0 {
            return Err(Reason::Nil.with(0));
        }
        // SAFETY: it is not nil.
        if unsafe { Self::handle(object) }.is_null() { Err(Reason::Closed.with(0)) } else { Ok(()) }
    }

    /// # Safety
    ///
    /// `check` accepted `object`, which lives for `'a`.
    #[inline(always)]
    pub unsafe fn of<'a>(object: u64) -> &'a Cell {
        // SAFETY: the caller's promise.
        unsafe { Self::at((*Self::handle(object)).0) }
    }

    /// # Safety
    ///
    /// `address` is that of a cell, whose Go object lives for `'a`.
    #[inline(always)]
    pub unsafe fn at<'a>(address: u64) -> &'a Cell {
        // SAFETY: the caller's promise.
        unsafe { &*ptr::with_exposed_provenance(address as usize) }
    }

    /// The value, or null if the object is closed.
    ///
    /// # Safety
    ///
    /// The lock is held.
    #[inline(always)]
    pub unsafe fn value<T>(&self) -> *mut T {
        // SAFETY: nothing writes it under the lock.
        unsafe { *self.value.get() }.cast()
    }

    /// Where calls that take the object must run.
    #[inline(always)]
    pub(super) fn home(&self) -> Option<&'static Home> {
        // SAFETY: a home is never freed.
        unsafe { self.home.load(Acquire).as_ref() }
    }

    #[inline(always)]
    pub(super) fn is_closing(&self) -> bool {
        self.closing.load(Relaxed) != 0
    }

    /// Makes the object a guest of the running thread's home, until as many calls of `unpin`.
    ///
    /// # Safety
    ///
    /// It is a guest there already, or is locked and has no home.
    pub(super) unsafe fn pin(&self, home: &'static Home) {
        self.pins.set(self.pins.get() + 1);
        self.home.store(ptr::from_ref(home).cast_mut(), Release);
    }

    /// # Safety
    ///
    /// This follows a `pin`, in the same home.
    pub(super) unsafe fn unpin(&self) {
        self.pins.set(self.pins.get() - 1);
        if self.pins.get() == 0 {
            self.home.store(ptr::null_mut(), Release);
        }
    }

    /// Closes the object and returns its value. Its loans end, so the call must hold others.
    ///
    /// # Safety
    ///
    /// The lock is held exclusively, and the cell holds a `T`.
    pub unsafe fn take<T>(&self) -> T {
        // SAFETY: the caller's promise.
        unsafe {
            let value = self.detach();
            drop(self.take_lenders(value));
            Boxed::<T>::around(value).value
        }
    }

    /// What the value borrows, if its type does.
    ///
    /// # Safety
    ///
    /// The object is open, and stays locked while the result is used.
    pub(super) unsafe fn loans(&self) -> Option<&Loans> {
        // SAFETY: the caller's promise.
        self.borrows.then(|| unsafe { &(*Lenders::of(self.value())).loans })
    }

    /// # Safety
    ///
    /// `value` has just been detached from this cell.
    #[inline(always)]
    unsafe fn take_lenders(&self, value: *mut ()) -> Option<Box<Lenders>> {
        // SAFETY: `create` made the box, and a value is detached once.
        self.borrows.then(|| unsafe { Box::from_raw(Lenders::of(value)) })
    }

    /// Takes the value's box out. From now on calls are refused, rather than wait for the lock.
    ///
    /// # Safety
    ///
    /// Nothing else uses the value.
    #[inline(always)]
    unsafe fn detach(&self) -> *mut () {
        // SAFETY: the caller's promise. Go reads the word at any time, so the write is atomic.
        let value = unsafe { AtomicPtr::from_ptr(self.value.get()) };
        let taken = value.load(Relaxed);
        value.store(ptr::null_mut(), Relaxed);
        if let (false, Some(home)) = (self.send, self.home()) {
            home.remove_member();
            self.home.store(ptr::null_mut(), Release);
        }
        self.lock.announce_closing();
        taken
    }

    /// Closes an object that is plain, open and unused, and reports whether it was all that. No code of
    /// the crate's runs, so no callback can ask what the call holds.
    #[cfg_attr(not(feature = "image"), expect(dead_code, reason = "only an image has `Close`"))]
    #[inline(always)]
    pub(super) fn try_close_plain(&self) -> bool {
        if !self.is_plain || !self.lock.try_unused() {
            return false;
        }
        // SAFETY: the lock is held for writing, and a value that is neither lent nor a guest has no other user.
        unsafe {
            let is_free =
                !self.value::<()>().is_null() && self.lent.allows(false) && self.home().is_none();
            if is_free {
                (self.drop)(self.detach());
            }
            self.lock.unlock_exclusive();
            is_free
        }
    }

    /// Closes the object, if it is open.
    ///
    /// # Safety
    ///
    /// Nothing else uses the value.
    pub unsafe fn close(&self) {
        crate::runtime::enter();
        // SAFETY: the value is taken out before its destructor, which may panic, runs.
        unsafe {
            let value = self.detach();
            if !value.is_null() {
                let _until_dropped = self.take_lenders(value);
                (self.drop)(value);
            }
        }
    }
}
