//! Arguments and rows travel in two slices that Go reuses: one of cells, and one of their bytes.
//! rustgo passes both in place, so nothing is allocated for them.

use rusqlite::Row;
use rusqlite::types::ValueRef;

/// The storage class of a value.
#[rustgo::export]
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Kind {
    #[default]
    Null,
    Integer,
    Real,
    Text,
    Blob,
}

/// One value.
#[rustgo::export(name = "cell")]
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// A number's bits, or where the bytes start.
    pub bits: u64,
    /// How many bytes a text or blob has.
    pub length: u32,
    /// A `Kind`, as a plain number so that a slice of cells needs no checking.
    pub kind: u32,
}

impl Cell {
    pub fn value(self, bytes: &[u8]) -> ValueRef<'_> {
        let bytes = || &bytes[self.bits as usize..][..self.length as usize];
        match self.kind {
            kind if kind == Kind::Integer as u32 => ValueRef::Integer(self.bits as i64),
            kind if kind == Kind::Real as u32 => ValueRef::Real(f64::from_bits(self.bits)),
            kind if kind == Kind::Text as u32 => ValueRef::Text(bytes()),
            kind if kind == Kind::Blob as u32 => ValueRef::Blob(bytes()),
            _ => ValueRef::Null,
        }
    }
}

/// Copies as much of a row as fits after the `used` bytes, and returns where all of it would end.
#[inline]
pub fn pack(
    row: &Row,
    cells: &mut [Cell],
    bytes: &mut [u8],
    mut used: usize,
) -> rusqlite::Result<usize> {
    let number = |kind: Kind, bits| Cell { bits, length: 0, kind: kind as u32 };
    for (column, cell) in cells.iter_mut().enumerate() {
        *cell = match row.get_ref(column)? {
            ValueRef::Integer(n) => number(Kind::Integer, n as u64),
            ValueRef::Real(x) => number(Kind::Real, x.to_bits()),
            ref other => append(other, bytes, &mut used),
        };
    }
    Ok(used)
}

/// Packs what is not a number. Inlined, it would make the match on each value an indirect jump.
#[inline(never)]
fn append(value: &ValueRef, bytes: &mut [u8], used: &mut usize) -> Cell {
    let (kind, data) = match *value {
        ValueRef::Text(text) => (Kind::Text, text),
        ValueRef::Blob(blob) => (Kind::Blob, blob),
        _ => return Cell::default(),
    };
    let start = *used;
    *used += data.len();
    if let Some(room) = bytes.get_mut(start..*used) {
        room.copy_from_slice(data);
    }
    Cell { bits: start as u64, length: data.len() as u32, kind: kind as u32 }
}

/// Copies a row into buffers of its own.
#[cold]
pub fn spill(row: &Row, width: usize) -> rusqlite::Result<(Vec<Cell>, Vec<u8>)> {
    let mut cells = vec![Cell::default(); width];
    let mut bytes = vec![0; pack(row, &mut cells, &mut [], 0)?];
    pack(row, &mut cells, &mut bytes, 0)?;
    Ok((cells, bytes))
}
