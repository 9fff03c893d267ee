//! LMDB, whose writers take turns through a robust mutex in its lock file.

use std::path::Path;

use heed::byteorder::BigEndian;
use heed::types::{Bytes, U64};
use heed::{CommitOrAbort, Database, Env, EnvFlags, EnvOpenOptions, WithoutTls};

/// Entries whose keys count up from 0.
pub struct Journal {
    env: Env<WithoutTls>,
    entries: Database<'static, U64<BigEndian>, Bytes>,
}

#[rustgo::export]
impl Journal {
    /// With `whole`, the file has its greatest size from the start.
    pub fn new(directory: &Path, whole: bool) -> heed::Result<Self> {
        let mut options = EnvOpenOptions::new().read_txn_without_tls();
        let flags = if whole { EnvFlags::WRITE_MAP } else { EnvFlags::empty() };
        // SAFETY: only LMDB touches the files.
        let env = unsafe { options.map_size(16 << 20).flags(flags).open(directory) }?;
        let made = env.create_databases_and_commit(env.write_txn()?, |opener, change| {
            opener.create_database(change, None).map(CommitOrAbort::<_, ()>::Commit)
        })?;
        Ok(Self { env, entries: made.unwrap_commit() })
    }

    /// Adds an entry, and calls `midway` before it commits.
    pub fn append(&self, entry: &[u8], midway: impl Fn()) -> heed::Result<()> {
        let mut change = self.env.write_txn()?;
        let key = self.entries.len(&change)?;
        self.entries.put(&mut change, &key, entry)?;
        midway();
        change.commit()
    }

    pub fn entries(&self) -> heed::Result<Vec<Vec<u8>>> {
        let view = self.env.read_txn()?;
        self.entries.iter(&view)?.map(|pair| Ok(pair?.1.to_vec())).collect()
    }
}
