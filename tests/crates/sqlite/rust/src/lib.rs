//! SQLite, as rusqlite bundles it.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::Value;
use rusqlite::{Batch, Connection, fallible_iterator::FallibleIterator};

/// A connection.
pub struct Database(Connection);

#[rustgo::export]
impl Database {
    /// Opens or makes a database. It waits up to a minute for a lock.
    pub fn new(path: &Path) -> Result<Database, rusqlite::Error> {
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(60))?;
        Ok(Database(connection))
    }

    /// Runs statements. Returns the values of the last one, or the first error with its extended code.
    pub fn run(&mut self, sql: &str) -> String {
        self.values(sql).map(|values| values.join(" ")).unwrap_or_else(|error| {
            let code = error.sqlite_error().map_or(0, |error| error.extended_code.get());
            format!("error {code}: {error}")
        })
    }
}

impl Database {
    fn values(&self, sql: &str) -> rusqlite::Result<Vec<String>> {
        let (mut batch, mut values) = (Batch::new(&self.0, sql), Vec::new());
        while let Some(mut statement) = batch.next()? {
            values.clear();
            let columns = statement.column_count();
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                for column in 0..columns {
                    values.push(match row.get(column)? {
                        Value::Text(text) => text,
                        Value::Integer(number) => number.to_string(),
                        other => format!("{other:?}"),
                    });
                }
            }
        }
        Ok(values)
    }
}
