use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::StatementStatus;

use crate::cell::{Cell, pack, spill};
use crate::connection::Connection;
use crate::error::Error;

/// Arguments of more bytes than this are not kept after the statement has run.
const KEPT_BYTES: usize = 64 << 10;

/// What follows the rows that a fetch has put in the buffers.
#[rustgo::export(name = "outcome")]
#[repr(u8)]
pub enum Outcome {
    /// There are no more rows.
    #[rustgo::export(name = "noMoreRows")]
    Done,
    /// There may be more.
    #[rustgo::export(name = "moreRows")]
    More,
    /// A row did not fit, and waits to be taken.
    #[rustgo::export(name = "spilledRow")]
    Spilled,
}

pub struct Statement<'conn> {
    connection: &'conn Connection,
    inner: rusqlite::Statement<'conn>,
    /// How often SQLite had compiled it again, when a query last started.
    compilations: i32,
    has_large_arguments: bool,
    spilled: (Vec<Cell>, Vec<u8>),
}

impl<'conn> Statement<'conn> {
    pub fn prepare(connection: &'conn Connection, sql: &str) -> Result<Self, Error> {
        Ok(Statement {
            connection,
            inner: connection.inner.prepare(sql)?,
            compilations: 0,
            has_large_arguments: false,
            spilled: Default::default(),
        })
    }

    fn bind(&mut self, cells: &[Cell], bytes: &[u8]) -> rusqlite::Result<()> {
        self.has_large_arguments = bytes.len() > KEPT_BYTES;
        (1..).zip(cells).try_for_each(|(index, cell): (usize, _)| {
            self.inner.raw_bind_parameter(index, cell.value(bytes))
        })
    }

    fn run_to_end(&mut self) -> rusqlite::Result<()> {
        let mut rows = self.inner.raw_query();
        while rows.next()?.is_some() {}
        Ok(())
    }

    fn release_arguments(&mut self) {
        if mem::take(&mut self.has_large_arguments) {
            self.inner.clear_bindings();
        }
    }
}

/// A compiled statement, which borrows its connection.
#[rustgo::export(name = "compiled")]
impl<'conn> Statement<'conn> {
    /// Returns each parameter's name with its prefix, or "" for a bare "?".
    pub fn parameters(&self) -> Vec<&str> {
        let name = |index| self.inner.parameter_name(index).unwrap_or_default();
        (1..=self.inner.parameter_count()).map(name).collect()
    }

    /// Returns the columns' names, and their declared types.
    pub fn columns(&self) -> (Vec<String>, Vec<String>) {
        let describe = |column: rusqlite::Column| {
            (column.name().to_owned(), column.decl_type().unwrap_or_default().to_owned())
        };
        self.inner.columns().map(describe).unzip()
    }

    /// Binds and runs the statement. It returns the number of changed rows, and the last row ID.
    pub fn execute(&mut self, cells: &[Cell], bytes: &[u8]) -> Result<(i64, i64), Error> {
        let result = self.bind(cells, bytes).and_then(|()| self.run_to_end());
        self.release_arguments();
        result?;
        let connection = &self.connection.inner;
        Ok((connection.changes() as i64, connection.last_insert_rowid()))
    }

    /// Binds the statement and fetches. It also reports whether the columns may have changed.
    pub fn start(
        &mut self,
        cells: &[Cell],
        bytes: &[u8],
        row_cells: &mut [Cell],
        row_bytes: &mut [u8],
        count: &mut u32,
    ) -> Result<(Outcome, bool), Error> {
        self.bind(cells, bytes).inspect_err(|_| *count = 0)?;
        let outcome = self.fetch(row_cells, row_bytes, count)?;
        let compilations = self.inner.get_status(StatementStatus::RePrepare);
        Ok((outcome, mem::replace(&mut self.compilations, compilations) != compilations))
    }

    /// Copies up to `count` rows into the buffers, and sets `count` to their number, also if it then fails.
    pub fn fetch(
        &mut self,
        mut cells: &mut [Cell],
        bytes: &mut [u8],
        count: &mut u32,
    ) -> Result<Outcome, Error> {
        let mut wanted = mem::take(count);
        // A write commits after its last row, which must not happen unseen.
        if wanted > 1 && !self.inner.readonly() {
            wanted = 1;
        }
        self.connection.polled.store(false, Relaxed);
        let (mut rows, mut used, mut width) = (self.inner.raw_query(), 0, None);
        let outcome = loop {
            let Some(row) = rows.next()? else {
                drop(rows);
                self.release_arguments();
                return Ok(Outcome::Done);
            };
            let width = *width.get_or_insert_with(|| row.as_ref().column_count());
            used = match cells.split_off_mut(..width) {
                Some(own) => pack(row, own, bytes, used)?,
                None => usize::MAX,
            };
            if used > bytes.len() {
                self.spilled = spill(row, width)?;
                break Outcome::Spilled;
            }
            *count += 1;
            // Rows that are slow to come are handed over at once.
            if *count >= wanted || used > bytes.len() / 2 || self.connection.polled.load(Relaxed) {
                break Outcome::More;
            }
        };
        // `Rows` owns nothing, and dropping it would rewind the statement.
        mem::forget(rows);
        Ok(outcome)
    }

    /// Returns the row that did not fit. The error lets Go get a refusal without a panic.
    pub fn take_spilled(&mut self) -> Result<(Vec<Cell>, Vec<u8>), Error> {
        Ok(mem::take(&mut self.spilled))
    }

    /// Ends a query that has rows left.
    pub fn finish(&mut self) -> Result<(), Error> {
        // A write with RETURNING commits as it ends, and rusqlite's rewind would hide a failure of that.
        let result = if self.inner.readonly() { Ok(()) } else { self.run_to_end() };
        drop(self.inner.raw_query());
        self.release_arguments();
        Ok(result?)
    }
}
