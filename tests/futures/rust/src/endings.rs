//! What is left when a call ends, early or on another thread than it began.

use crate::gate::pass;
use crate::objects::Account;
use std::collections::HashSet;
use std::hash::{BuildHasher, DefaultHasher};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::MutexGuard;
use std::thread::{self, ThreadId};

/// Is `Sync` but not `Send`, and panics if it is dropped on another thread than it was made.
pub struct Local(ThreadId, PhantomData<MutexGuard<'static, ()>>);

impl Default for Local {
    fn default() -> Local {
        Local(thread::current().id(), PhantomData)
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        assert_eq!(self.0, thread::current().id());
    }
}

impl BuildHasher for Local {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        DefaultHasher::new()
    }
}

#[rustgo::export(via = String)]
#[derive(Clone)]
pub struct Symbol(Rc<(String, Local)>);

impl From<String> for Symbol {
    fn from(name: String) -> Symbol {
        Symbol(Rc::new((name, Local::default())))
    }
}

impl From<Symbol> for String {
    fn from(symbol: Symbol) -> String {
        symbol.0.0.clone()
    }
}

async fn after(gate: u32, count: usize) -> usize {
    pass(gate).await;
    count
}

/// Its future is `Send`, but what it was lent is not.
#[rustgo::export]
pub fn symbol_length(gate: u32, symbol: &Symbol) -> impl Future<Output = usize> + Send + use<> {
    after(gate, symbol.0.0.len())
}

/// So is this one's, although it keeps the reference.
#[rustgo::export]
pub async fn set_length(gate: u32, set: Option<&HashSet<u8, Local>>) -> usize {
    pass(gate).await;
    set.map_or(0, HashSet::len)
}

/// Changes its arguments before it waits, and as it is dropped.
#[rustgo::export]
pub async fn scribble(gate: u32, words: &mut Vec<String>, size: &mut usize) -> String {
    struct Last<'a>(&'a mut Vec<String>);
    impl Drop for Last<'_> {
        fn drop(&mut self) {
            self.0.push("last".into());
        }
    }

    *size = usize::MAX;
    let words = Last(words);
    words.0.push("first".into());
    pass(gate).await;
    "done".into()
}

/// The same with a `&mut` inside an argument, in a future that is not `Send`.
#[rustgo::export]
pub async fn scribble_inside(gate: u32, words: Vec<&mut String>, _account: &mut Account) {
    let mark = Rc::new('!');
    words.into_iter().for_each(|word| word.push(*mark));
    pass(gate).await;
}

/// Catches whatever ends the callback, and then waits.
#[rustgo::export]
pub async fn swallow(gate: u32, _account: &mut Account, callback: impl Fn() + Send) {
    drop(catch_unwind(AssertUnwindSafe(&callback)));
    pass(gate).await;
}

#[rustgo::export]
pub async fn merge(gate: u32, into: &mut Account, others: Vec<Account>) -> u64 {
    into.deposit(gate, others.iter().map(Account::balance).sum()).await
}

#[rustgo::export]
pub struct Query<'a> {
    pub set: Option<&'a HashSet<u8, Local>>,
}

#[rustgo::export]
pub struct Request<'a> {
    pub query: Query<'a>,
}

/// Here the reference is two structs deep.
#[rustgo::export]
pub async fn request_length(gate: u32, request: Request<'_>) -> usize {
    set_length(gate, request.query.set).await
}

#[rustgo::export]
pub async fn query_length(gate: u32, query: Query<'_>) -> usize {
    set_length(gate, query.set).await
}

#[rustgo::export]
pub struct Label<'a> {
    pub text: &'a str,
    pub set: &'a HashSet<u8>,
}

/// All that this is lent is `Send`.
#[rustgo::export]
pub async fn label_length(gate: u32, label: Label<'_>, set: &HashSet<u8>) -> usize {
    after(gate, label.text.len() + label.set.len() + set.len()).await
}
