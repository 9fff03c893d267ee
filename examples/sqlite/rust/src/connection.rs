use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rusqlite::backup::{Backup, StepResult};
use rusqlite::ffi;
use rusqlite::functions::FunctionFlags;

use crate::error::Error;
use crate::function::{Group, Groups, Operand, failed, operands};
use crate::statement::Statement;

/// Go is asked whether to stop after this many instructions of SQLite's, which take some tens of microseconds.
const INSTRUCTIONS_PER_POLL: i32 = 4000;
const PAGES_PER_BACKUP_STEP: i32 = 256;

pub struct Connection {
    pub inner: rusqlite::Connection,
    /// Set each time that Go is asked whether to stop.
    pub polled: Arc<AtomicBool>,
}

/// A connection to a database.
#[rustgo::export(name = "connection")]
impl Connection {
    /// Opens a path or URI. `wait_for_lock` gets the number of earlier tries, and says whether to try again.
    #[rustgo::export(name = "openConnection")]
    pub fn open(
        name: &Path,
        mut should_stop: impl FnMut() -> bool + Send + 'static,
        wait_for_lock: impl FnMut(i32) -> bool + Send + 'static,
    ) -> Result<Connection, Error> {
        let mut inner = rusqlite::Connection::open(name)?;
        let polled = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&polled);
        let poll = move || {
            flag.store(true, Relaxed);
            should_stop()
        };
        inner.progress_handler(INSTRUCTIONS_PER_POLL, Some(poll))?;
        inner.busy_handler(Some(wait_for_lock))?;
        Ok(Connection { inner, polled })
    }

    /// Compiles one statement.
    pub fn prepare(&self, sql: &str) -> Result<Statement<'_>, Error> {
        Statement::prepare(self, sql)
    }

    /// Reports whether a transaction is open. The error lets Go get a refusal without a panic.
    pub fn in_transaction(&self) -> Result<bool, Error> {
        Ok(!self.inner.is_autocommit())
    }

    /// Adds a scalar function.
    pub fn create_function(
        &self,
        name: &str,
        arity: i32,
        deterministic: bool,
        function: impl Fn(Vec<Operand>) -> Result<Operand, rustgo::Error> + Send + 'static,
    ) -> Result<(), Error> {
        let mut flags = FunctionFlags::default();
        flags.set(FunctionFlags::SQLITE_DETERMINISTIC, deterministic);
        Ok(self.inner.create_scalar_function(name, arity, flags, move |context| {
            function(operands(context)).map_err(failed)
        })?)
    }

    /// Adds an aggregate function.
    pub fn create_aggregate(
        &self,
        name: &str,
        arity: i32,
        start: impl Fn() -> Box<dyn Group> + Send + 'static,
    ) -> Result<(), Error> {
        let flags = FunctionFlags::default();
        Ok(self.inner.create_aggregate_function(name, arity, flags, Groups(start))?)
    }

    /// Adds an order for text.
    pub fn create_collation(
        &self,
        name: &str,
        compare: impl Fn(&str, &str) -> isize + Send + 'static,
    ) -> Result<(), Error> {
        Ok(self.inner.create_collation(name, move |a, b| compare(a, b).cmp(&0))?)
    }

    /// Copies the main database. After each step, `carry_on` gets the pages copied and their total.
    pub fn backup(
        &self,
        to: &mut Connection,
        mut carry_on: impl FnMut(i32, i32) -> bool,
    ) -> Result<(), Error> {
        let backup = Backup::new(&self.inner, &mut to.inner)?;
        loop {
            let done = match backup.step(PAGES_PER_BACKUP_STEP)? {
                StepResult::Done => true,
                StepResult::More => false,
                StepResult::Busy => {
                    return Err(Error::new(ffi::SQLITE_BUSY, "database is locked".into()));
                }
                _ => return Err(Error::new(ffi::SQLITE_LOCKED, "database is in use".into())),
            };
            let pages = backup.progress();
            let wanted = carry_on(pages.pagecount - pages.remaining, pages.pagecount);
            if done {
                return Ok(());
            } else if !wanted {
                return Err(Error::new(ffi::SQLITE_INTERRUPT, "interrupted".into()));
            }
        }
    }

    /// Closes the connection, after its statements.
    pub fn close(self) -> Result<(), Error> {
        self.inner.close().map_err(|(_, error)| error.into())
    }
}
