//! SQL functions that are written in Go.

use std::panic::AssertUnwindSafe;

use rusqlite::functions::{Aggregate, Context};
use rusqlite::types::{Assign, ToSql, ValueRef};

use crate::cell::Kind;

/// An argument or result of a function. Text is bytes, since it need not be UTF-8.
#[rustgo::export(name = "operand")]
pub struct Operand {
    pub kind: Kind,
    pub bits: u64,
    pub bytes: Vec<u8>,
}

impl ToSql for Operand {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let value = match self.kind {
            Kind::Null => ValueRef::Null,
            Kind::Integer => ValueRef::Integer(self.bits as i64),
            Kind::Real => ValueRef::Real(f64::from_bits(self.bits)),
            Kind::Text => ValueRef::Text(&self.bytes),
            Kind::Blob => ValueRef::Blob(&self.bytes),
        };
        value.to_sql(assign)
    }
}

pub fn operands(context: &Context) -> Vec<Operand> {
    let operand = |index| {
        let (kind, bits, bytes) = match context.get_raw(index) {
            ValueRef::Null => (Kind::Null, 0, &[][..]),
            ValueRef::Integer(n) => (Kind::Integer, n as u64, &[][..]),
            ValueRef::Real(x) => (Kind::Real, x.to_bits(), &[][..]),
            ValueRef::Text(text) => (Kind::Text, 0, text),
            ValueRef::Blob(blob) => (Kind::Blob, 0, blob),
        };
        Operand { kind, bits, bytes: bytes.to_vec() }
    };
    (0..context.len()).map(operand).collect()
}

pub fn failed(error: rustgo::Error) -> rusqlite::Error {
    rusqlite::Error::UserFunctionError(error.to_string().into())
}

/// The state of an aggregate function for one group of rows.
#[rustgo::export(name = "group")]
pub trait Group: Send {
    fn step(&mut self, arguments: Vec<Operand>) -> Result<(), rustgo::Error>;
    fn result(&mut self) -> Result<Operand, rustgo::Error>;
}

/// An aggregate function, given as a way to start a group.
pub struct Groups<F>(pub F);

type State = AssertUnwindSafe<Box<dyn Group>>;

impl<F: Fn() -> Box<dyn Group>> Aggregate<State, Operand> for Groups<F> {
    fn init(&self, _: &mut Context<'_>) -> rusqlite::Result<State> {
        Ok(AssertUnwindSafe(self.0()))
    }

    fn step(&self, context: &mut Context<'_>, group: &mut State) -> rusqlite::Result<()> {
        group.step(operands(context)).map_err(failed)
    }

    fn finalize(&self, _: &mut Context<'_>, group: Option<State>) -> rusqlite::Result<Operand> {
        group.map_or_else(&self.0, |group| group.0).result().map_err(failed)
    }
}
