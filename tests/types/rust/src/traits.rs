//! Exported traits.

use crate::objects::Counter;
use rustgo::{Error, export};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// Keeps bytes by name.
#[export]
pub trait Store: Send + Sync + std::fmt::Debug {
    /// Returns what `key` holds.
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Error>;

    #[export(name = "Put")]
    fn set(&self, key: &str, r#type: &[u8]) -> Result<(), Error>;

    #[cfg(any())]
    fn absent(&self);

    fn describe(&self, (open, close): (char, char)) -> String {
        format!("{open}{:?}{close}", self.get("name").ok().flatten())
    }

    fn only_for_rust<T>(&self, value: T) -> T
    where
        Self: Sized,
    {
        value
    }
}

#[derive(Debug, Default)]
struct Memory(Mutex<BTreeMap<String, Vec<u8>>>);

impl Store for Memory {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn set(&self, key: &str, value: &[u8]) -> Result<(), Error> {
        self.0.lock().unwrap().insert(key.into(), value.into());
        Ok(())
    }

    fn describe(&self, _: (char, char)) -> String {
        format!("{:p}", self)
    }
}

#[export]
pub fn boxed_store() -> Box<dyn Store> {
    Box::<Memory>::default()
}

#[export]
pub fn shared_store() -> Arc<dyn Store> {
    Arc::<Memory>::default()
}

#[export]
pub fn copy_key(key: &str, from: &dyn Store, to: impl Store) -> Result<bool, Error> {
    from.get(key)?.map(|value| to.set(key, &value)).transpose().map(|done| done.is_some())
}

/// Also says what the store is to Rust: a proxy is only "Store".
#[export]
pub fn describe_store(store: Option<&dyn Store>) -> String {
    store.map_or("none".into(), |store| format!("{} {store:?}", store.describe(('<', '>'))))
}

#[export]
pub fn echo_store(store: Box<dyn Store>) -> Box<dyn Store> {
    store
}

#[export]
pub fn echo_shared_stores(stores: Vec<Arc<dyn Store>>) -> Vec<Arc<dyn Store>> {
    stores
}

#[export]
pub fn get_on_threads(store: Arc<dyn Store + Send + Sync>) -> usize {
    let get =
        |store: Arc<dyn Store + Send + Sync>| std::thread::spawn(move || store.get("k").unwrap());
    let threads: Vec<_> = std::iter::repeat_n(store, 4).map(get).collect();
    threads.into_iter().filter_map(|thread| thread.join().unwrap()).count()
}

/// Is neither `Send` nor `Sync`.
#[export]
pub trait Visitor {
    fn number(&mut self, number: u32) -> bool;
    fn fill(&mut self, text: &mut String, counter: Counter);
    fn open(&mut self, name: &str) -> Option<Box<dyn Store>>;
}

#[export]
pub fn visit_all(visitor: &mut dyn Visitor) -> String {
    let mut text = (0..).take_while(|number| visitor.number(*number)).count().to_string();
    visitor.fill(&mut text, Counter::new(5));
    text + &describe_store(visitor.open("x").as_deref())
}

/// Is `Send` alone, and has a `close` of its own.
#[export]
pub trait Tap: Send {
    fn draw(&mut self) -> u8;
    fn close(&mut self) -> Result<(), Error>;
}

impl Tap for u8 {
    fn draw(&mut self) -> u8 {
        *self += 1;
        *self
    }

    fn close(&mut self) -> Result<(), Error> {
        Err(Error::new("it drips"))
    }
}

#[export]
pub struct Plumbing {
    pub tap: Box<dyn Tap>,
}

#[export]
pub fn plumb() -> Plumbing {
    Plumbing { tap: Box::new(0) }
}

#[export]
pub fn draw_twice(tap: &mut dyn Tap) -> (u8, u8) {
    (tap.draw(), tap.draw())
}
