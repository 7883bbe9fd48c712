//! The hash index of one column of a table's key.
//!
//! Rows that share their earlier columns are a group. The index leads from a group and a value to the group's rows with
//! that value. It is open-addressed, and a bucket is the span of those rows, or zero.

use std::ops::Range;

use rapidhash::v3::{DEFAULT_RAPID_SECRETS, rapidhash_v3_nano_inline};

use super::{Header, Image};
use crate::cell::{ColumnType, Value, span};
use crate::key::Key;
use crate::table::Table;

/// Up to this many rows, comparing each is as quick as hashing.
const MOST_UNINDEXED: usize = 4;

#[inline]
pub(super) fn is_indexed(group: &Range<usize>) -> bool {
    group.len() > MOST_UNINDEXED
}

/// The first bucket, of `count`, in which `key` may be. It is the same on every machine.
#[inline(always)]
fn home(group: &Range<usize>, key: Key, count: usize) -> usize {
    let hash = match key {
        Key::Word(word) => word,
        Key::Text(text) => rapidhash_v3_nano_inline::<false, false>(text.as_bytes(), &DEFAULT_RAPID_SECRETS),
        Key::Version(_) => 0,
    };
    // Fibonacci hashing, whose upper half is then scaled to the buckets.
    let mixed = (hash ^ (group.start as u64) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((mixed >> 32) * count as u64) >> 32) as usize
}

#[inline(always)]
fn following(bucket: usize, count: usize) -> usize {
    if bucket + 1 == count { 0 } else { bucket + 1 }
}

impl Image {
    /// Runs of rows, among which is that of `group` with `key` in `column`, if there is one.
    #[inline(always)]
    pub(super) fn candidates(
        &self,
        table: &Table,
        group: &Range<usize>,
        column: usize,
        key: Key,
    ) -> impl Iterator<Item = Range<usize>> {
        let listed = self.cell(Header::Indexes.of(table)) as usize + 2 * column;
        let first = self.cell(listed) as usize;
        let count = self.cell(listed + 1) as usize;
        let mut bucket = home(group, key, count);
        // Half of the buckets are empty, so this ends.
        std::iter::from_fn(move || {
            let cell = self.cell(first + bucket);
            bucket = following(bucket, count);
            if cell == 0 { None } else { Some(self.slot(cell).range()) }
        })
    }
}

/// The buckets' words for each column of the key of `table`, whose `rows` are sorted.
pub(super) fn build(table: &Table, rows: &[&[Value]]) -> Vec<Vec<u64>> {
    let mut indexes = Vec::new();
    let mut groups = vec![Range { start: 0, end: rows.len() }];
    for column in 0..table.key {
        let mut entries = Vec::new();
        for group in groups.into_iter().filter(is_indexed) {
            let mut start = group.start;
            for equal in rows[group.clone()].chunk_by(|one, other| one[column] == other[column]) {
                entries.push((group.clone(), start..start + equal.len()));
                start += equal.len();
            }
        }
        let mut buckets = Vec::new();
        let column_type = table.columns[column].column_type;
        // A toolchain's versions are few enough to look at one by one, and their index would be large.
        if column_type != ColumnType::Version {
            buckets = vec![0; 2 * entries.len()];
            for (group, equal) in &entries {
                let mut bucket = home(group, Key::of(&rows[equal.start][column], column_type), buckets.len());
                while buckets[bucket] != 0 {
                    bucket = following(bucket, buckets.len());
                }
                buckets[bucket] = span(equal.start, equal.len());
            }
        }
        indexes.push(buckets);
        groups = entries.into_iter().map(|(_, equal)| equal).collect();
    }
    indexes
}
