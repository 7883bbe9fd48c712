//! The flat form of tables, which is read in place.
//!
//! The layout is private, and never leaves the program that made it. `cells` holds 32-bit little-endian cells: a
//! [`Header`] for each table, then the tables' rows, sorted, their hash indexes, and the records that rows point to.
//! `text` starts with a hash of the image and holds each string once.
//!
//! A value is a 64-bit word. Nearly every word fits in 31 bits and is its own cell; any other is kept once, and its cell
//! says where. So values are equal just when their cells are.
//!
//! | Column | Its word |
//! |---|---|
//! | Text | A span: an offset and a length in `text` |
//! | Keyword | The variant's position |
//! | Version | The position of a record: a span, then the version, packed |
//! | Mask | The position of a record: a span, a length, then the mask's words, of which there are at least five |

mod hashed;
mod writer;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::cell::{Slot, Value};
use crate::key::Key;
use crate::table::Table;
pub(crate) use writer::Writer;

const REVISION_LEN: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Image {
    pub cells: Cow<'static, [u8]>,
    pub text: Cow<'static, str>,
}

/// The cells that describe a table.
#[derive(Clone, Copy)]
enum Header {
    FirstCell,
    RowCount,
    /// Where the hash indexes are listed, one for each column of the key: its first bucket, and how many it has.
    Indexes,
}

impl Header {
    const LEN: usize = 3;

    #[inline]
    fn of(self, table: &Table) -> usize {
        table.id * Header::LEN + self as usize
    }
}

impl Image {
    pub(crate) fn revision(&self) -> &str {
        &self.text[..REVISION_LEN]
    }

    #[inline]
    pub(crate) fn rows(&self, table: &Table) -> Range<usize> {
        0..self.cell(Header::RowCount.of(table)) as usize
    }

    /// A row's cells, by column.
    #[inline]
    pub(crate) fn row<'a>(&'a self, table: &Table, row: usize) -> impl Fn(usize) -> Slot<'a> + Copy + use<'a> {
        let start = self.cell(Header::FirstCell.of(table)) as usize + row * table.columns.len();
        move |column| self.slot(self.cell(start + column))
    }

    #[inline]
    pub(crate) fn value(&self, table: &Table, row: usize, column: usize) -> Value<'_> {
        self.row(table, row)(column).value(table.columns[column].column_type)
    }

    /// It cannot panic, so the compiler drops the reading of a column that nobody uses.
    #[inline]
    fn cell(&self, at: usize) -> u32 {
        self.cells.as_chunks().0.get(at).map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    #[inline]
    fn slot(&self, cell: u32) -> Slot<'_> {
        Slot { cell, cells: self.cells.as_chunks().0, text: &self.text }
    }

    /// Those of `rows` that have `key` in `column`. `rows` are all that share their earlier columns.
    ///
    /// Inlined, it is compiled for one table, one column and one kind of key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, table: &Table, rows: Range<usize>, column: usize, key: Key) -> Range<usize> {
        let first_cell = self.cell(Header::FirstCell.of(table)) as usize + column;
        let width = table.columns.len();
        let (cells, text) = (self.cells.as_chunks().0, &*self.text);
        let cell = |row: usize| self.cell(first_cell + row * width);
        if hashed::is_indexed(&rows) && !matches!(key, Key::Version(_)) {
            for found in self.candidates(table, &rows, column, key) {
                if rows.contains(&found.start) && (Slot { cell: cell(found.start), cells, text }).is(key) {
                    return found;
                }
            }
            return 0..0;
        }
        for start in rows.clone() {
            if (Slot { cell: cell(start), cells, text }).is(key) {
                return start..(start + 1..rows.end).find(|&row| cell(row) != cell(start)).unwrap_or(rows.end);
            }
        }
        0..0
    }

    /// Like `row` for each of `rows`, with their bounds checked once.
    #[inline(always)]
    pub(crate) fn scan<'a>(
        &'a self,
        table: &Table,
        rows: Range<usize>,
    ) -> impl Iterator<Item = impl Fn(usize) -> Slot<'a> + use<'a>> + use<'a> {
        let first_cell = self.cell(Header::FirstCell.of(table)) as usize;
        let width = table.columns.len();
        let (cells, text) = (self.cells.as_chunks().0, &*self.text);
        let run = cells.get(first_cell + rows.start * width..first_cell + rows.end * width).unwrap_or_default();
        run.chunks_exact(width)
            .map(move |row| move |column: usize| Slot { cell: u32::from_le_bytes(row[column]), cells, text })
    }

    /// The first of `rows` whose `column` is not `before`.
    #[inline]
    pub(crate) fn partition_point(
        &self,
        table: &Table,
        rows: Range<usize>,
        column: usize,
        before: impl Fn(Value) -> bool,
    ) -> usize {
        bisect(rows, |row| before(self.value(table, row, column)))
    }

    /// The row that has the whole `key`, or else the place where it would be.
    pub(crate) fn position(&self, table: &Table, key: &[Value]) -> Result<usize, usize> {
        let compare = |row: usize| {
            let mut orders = key.iter().enumerate().map(|(column, key)| self.value(table, row, column).cmp(key));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let rows = self.rows(table);
        let place = bisect(rows.clone(), |row| compare(row).is_lt());
        if rows.contains(&place) && compare(place).is_eq() { Ok(place) } else { Err(place) }
    }
}

#[inline]
fn bisect(Range { mut start, mut end }: Range<usize>, is_before: impl Fn(usize) -> bool) -> usize {
    while start < end {
        let middle = start.midpoint(end);
        if is_before(middle) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    start
}

/// A finished hash as a revision.
pub(crate) fn revision(hash: Sha256) -> String {
    hash.finalize().iter().take(REVISION_LEN / 2).map(|byte| format!("{byte:02x}")).collect()
}
