//! Rust's values of a trait that is not `Send`, and pointers that name a trait's markers again.

use crate::traits::Store;
use rustgo::export;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::{self, ThreadId};

#[export]
pub trait Figure {
    fn side(&self) -> u32;
    fn grow(&mut self);
    /// Returns one that shares its size.
    fn twin(&self) -> Box<dyn Figure>;

    fn place(&self) -> usize {
        0
    }
}

#[derive(Clone)]
struct Square(Rc<Cell<u32>>, ThreadId);

impl Square {
    fn new(side: u32) -> Square {
        Square(Rc::new(side.into()), thread::current().id())
    }

    fn size(&self) -> &Cell<u32> {
        assert_eq!(self.1, thread::current().id(), "a square has left its thread");
        &self.0
    }
}

impl Figure for Square {
    fn side(&self) -> u32 {
        self.size().get()
    }

    fn grow(&mut self) {
        self.size().set(self.side() + 1);
    }

    fn twin(&self) -> Box<dyn Figure> {
        Box::new(self.clone())
    }

    fn place(&self) -> usize {
        std::ptr::from_ref(self).addr() >> 3
    }
}

impl Drop for Square {
    fn drop(&mut self) {
        self.size();
    }
}

#[export]
pub fn boxed_figure(side: u32) -> Box<dyn Figure> {
    Box::new(Square::new(side))
}

#[export]
#[allow(clippy::arc_with_non_send_sync)]
pub fn shared_figure(side: u32) -> Arc<dyn Figure> {
    Arc::new(Square::new(side))
}

#[export]
pub fn echo_figure(figure: Box<dyn Figure>) -> Box<dyn Figure> {
    figure
}

#[export]
pub fn grow_by(figure: &mut dyn Figure, other: &dyn Figure) -> Result<u32, String> {
    (0..other.side()).for_each(|_| figure.grow());
    Ok(figure.side())
}

/// Rust's own value is not `Send`, so it comes by way of Go.
#[export]
pub fn side_on_a_thread(figure: Box<dyn Figure + Send>) -> u32 {
    thread::spawn(move || figure.side()).join().unwrap()
}

#[export]
pub fn echo_marked_store(store: Arc<dyn Store + Send + Sync>) -> Arc<dyn Store + Send + Sync> {
    store
}

#[export]
pub fn echo_marked_box(store: Box<dyn Store + Send>) -> Box<dyn Store + Send> {
    store
}

/// Only Go can implement these, since it could not call them.
#[export]
pub trait Listener: Send {
    fn hear(&self, kind: &'static str);
}

#[export]
pub struct Signal {
    pub kind: &'static str,
}

#[export]
pub trait Receiver {
    fn receive(&self, signal: Signal);
}

#[export]
pub fn broadcast(listener: &dyn Listener, receiver: Box<dyn Receiver>) {
    listener.hear("heard");
    receiver.receive(Signal { kind: "received" });
}
