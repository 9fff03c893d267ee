//! Keeps a deeply nested value from overflowing the stack while it is decoded or encoded.
//!
//! Both recurse, with frames as large as the value's nodes. Once they have used a quarter of the
//! stack, they go on on a new thread, which has a whole one, while this one waits.

use crate::host::stack_size;
use crate::record::Node;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;

/// Go refuses a deeper value. A result may be deeper, or even cyclic, and then gets no more stacks.
const MAX_DEPTH: usize = 10_000;
/// What dropping one level is taken to need. Unlike decoding, it does not grow with the node.
const DROP_FRAME: usize = 512;

/// How far a decoder or an encoder is inside values that may be recursive.
pub struct Nesting {
    depth: usize,
    /// Where the recursion began on this stack, or 0 if it has yet to.
    base: usize,
    /// The bytes that it has used on earlier stacks.
    earlier: usize,
}

/// A decoder or an encoder.
pub trait Nests: Sized {
    /// Whether Rust must be able to drop the whole value later.
    const BUILDS: bool;

    /// Its state.
    fn nesting(&mut self) -> &mut Nesting;

    /// Steps into a value, unless that must be done [`elsewhere`](Self::elsewhere).
    #[inline(always)]
    fn enter(&mut self) -> bool {
        let (nesting, here) = (self.nesting(), position());
        if nesting.depth == 0 || nesting.base == 0 {
            nesting.base = here;
        }
        let used = nesting.base.saturating_sub(here);
        if used > stack_size() / 4 && nesting.depth <= MAX_DEPTH {
            return false;
        }
        if Self::BUILDS && nesting.earlier != 0 {
            nesting.check_droppable(used);
        }
        nesting.depth += 1;
        true
    }

    /// Undoes `enter`.
    #[inline(always)]
    fn leave(&mut self) {
        self.nesting().depth -= 1;
    }

    /// Runs `step` on a new stack.
    #[cold]
    #[inline(never)]
    fn elsewhere<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let Nesting { base, earlier, .. } = *self.nesting();
        self.nesting().earlier += base.saturating_sub(position());
        self.nesting().base = 0;
        // Boxes keep large nodes out of the frames in between.
        let (mut step, mut result) = (Some(Box::new(step)), None);
        on_new_stack(&mut || result = step.take().map(|step| Box::new(step(self))));
        (self.nesting().base, self.nesting().earlier) = (base, earlier);
        *result.expect("the step has run")
    }
}

impl Nesting {
    pub(super) const NONE: Nesting = Nesting { depth: 0, base: 0, earlier: 0 };

    /// rustc's code drops a value by recursion on one stack, whether the export drops it or a
    /// panic finds it half decoded. That fits if decoding would have, or if the levels are few.
    #[inline(never)]
    fn check_droppable(&self, used: usize) {
        let (size, depth) = (stack_size(), self.depth);
        if self.earlier + used > size && depth * DROP_FRAME > size / 8 * 5 {
            // Go would print a `panic!` too, as one that began on a thread of Rust's own.
            resume_unwind(Box::new(format!(
                "a value from Go nests at least {depth} deep, too deep to drop on a stack of {} KiB: \
                 raise the `stack` setting",
                size >> 10
            )));
        }
    }
}

/// Whether a type with fields of these shapes could hold itself: whether one has an exported type
/// inside something else.
pub const fn may_recurse(mut fields: &[Node]) -> bool {
    while let [field, rest @ ..] = fields {
        if let Node::List(parts) = field
            && names_a_type(parts)
        {
            return true;
        }
        fields = rest;
    }
    false
}

const fn names_a_type(mut shapes: &[Node]) -> bool {
    while let [shape, rest @ ..] = shapes {
        if let Node::List(parts) = shape
            && (is_named(parts) || names_a_type(parts))
        {
            return true;
        }
        shapes = rest;
    }
    false
}

const fn is_named(parts: &[Node]) -> bool {
    matches!(parts, [Node::Text(tag), ..] if matches!(tag.as_bytes(), b"named"))
}

/// An address in the caller's frame.
#[inline(always)]
pub(crate) fn position() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

fn on_new_stack(step: &mut dyn FnMut()) {
    struct Lent<'a>(&'a mut dyn FnMut());
    // SAFETY: the macro comes here only for a value that is `Send`. This thread does nothing until
    // the other has ended, so whatever the step reaches is never used from two threads at once.
    unsafe impl Send for Lent<'_> {}
    impl Lent<'_> {
        fn run(self) -> thread::Result<()> {
            catch_unwind(AssertUnwindSafe(self.0))
        }
    }

    let lent = Lent(step);
    let outcome = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(stack_size());
        let thread = builder.spawn_scoped(scope, || lent.run());
        thread.expect("cannot get another stack for a deeply nested value").join()
    });
    if let Ok(Err(payload)) | Err(payload) = outcome {
        resume_unwind(payload);
    }
}
