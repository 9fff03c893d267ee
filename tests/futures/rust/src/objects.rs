//! Async methods.

use crate::gate::{Tracked, pass, pause, tracked};
use std::cell::Cell;

pub struct Account {
    balance: u64,
    _tracked: Tracked,
}

#[rustgo::export]
impl Account {
    pub async fn new(balance: u64) -> Account {
        pause().await;
        Account { balance, _tracked: tracked() }
    }

    pub fn balance(&self) -> u64 {
        self.balance
    }

    pub async fn peek(&self, gate: u32) -> u64 {
        pass(gate).await;
        self.balance
    }

    pub async fn deposit(&mut self, gate: u32, amount: u64) -> u64 {
        let before = self.balance;
        pass(gate).await;
        self.balance = before + amount;
        self.balance
    }

    pub async fn visit(&mut self, visitor: impl Fn()) {
        pause().await;
        visitor();
    }

    pub async fn empty(self, gate: u32) -> u64 {
        pass(gate).await;
        self.balance
    }

    pub async fn statement(&self) -> Statement<'_> {
        pause().await;
        Statement(self)
    }
}

#[rustgo::export]
pub async fn transfer(gate: u32, from: &mut Account, to: Vec<&mut Account>) {
    pass(gate).await;
    for to in to {
        from.balance -= 1;
        to.balance += 1;
    }
}

pub struct Statement<'a>(&'a Account);

#[rustgo::export]
impl Statement<'_> {
    pub async fn total(&self, gate: u32) -> u64 {
        self.0.peek(gate).await
    }
}

/// Is not `Sync`, so the futures that borrow it are not `Send`.
#[derive(Default)]
pub struct Session(Cell<u32>);

#[rustgo::export]
impl Session {
    pub fn new() -> Session {
        Session::default()
    }

    pub async fn next(&self, gate: u32) -> u32 {
        pass(gate).await;
        self.0.replace(self.0.get() + 1)
    }

    pub async fn close(self) -> Result<(), String> {
        pause().await;
        if self.0.get() == 0 { Err("unused".into()) } else { Ok(()) }
    }
}
