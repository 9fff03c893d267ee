//! redb's transactions, tables and range scans.

use redb::{Error, ReadableDatabase, ReadableTable, TableDefinition};
use rustgo::export;
use std::ops::Range;
use std::path::Path;

pub struct Database(redb::Database);
pub struct Transaction(redb::WriteTransaction);
pub struct Table<'a>(redb::Table<'a, &'static str, u64>);

#[export]
pub struct Entry {
    pub key: String,
    pub value: u64,
}

#[export]
impl Database {
    pub fn new(path: &Path) -> Result<Self, Error> {
        Ok(Database(redb::Database::create(path)?))
    }

    pub fn begin(&self) -> Result<Transaction, Error> {
        Ok(Transaction(self.0.begin_write()?))
    }

    pub fn scan(
        &self,
        table: &str,
        keys: Range<&str>,
    ) -> Result<impl Iterator<Item = Result<Entry, Error>>, Error> {
        let table = self.0.begin_read()?.open_table(TableDefinition::<&str, u64>::new(table))?;
        Ok(table.range_owned(keys)?.map(|found| {
            let (key, value) = found?;
            Ok(Entry { key: key.value().into(), value: value.value() })
        }))
    }
}

#[export]
impl Transaction {
    pub fn table(&self, name: &str) -> Result<Table<'_>, Error> {
        Ok(Table(self.0.open_table(TableDefinition::new(name))?))
    }

    pub fn commit(self) -> Result<(), Error> {
        Ok(self.0.commit()?)
    }
}

#[export]
impl Table<'_> {
    pub fn insert(&mut self, key: &str, value: u64) -> Result<Option<u64>, Error> {
        Ok(self.0.insert(key, value)?.map(|old| old.value()))
    }
}

#[export]
impl Table<'_> {
    pub fn get(&self, key: &str) -> Result<Option<u64>, Error> {
        Ok(self.0.get(key)?.map(|value| value.value()))
    }

    /// Returns the keys in a range, last first, as this transaction sees them.
    pub fn keys_backward(
        &self,
        keys: Range<&str>,
    ) -> Result<impl Iterator<Item = Result<String, Error>>, Error> {
        Ok(self.0.range(keys)?.rev().map(|found| Ok(found?.0.value().into())))
    }

    /// Removes the entries for which `keep` is false.
    pub fn retain(&mut self, keep: impl FnMut(&str, u64) -> bool) -> Result<(), Error> {
        Ok(self.0.retain(keep)?)
    }

    /// Inserts all of `entries`.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<(), Error> {
        entries.into_iter().try_for_each(|entry| self.insert(&entry.key, entry.value).map(drop))
    }
}
