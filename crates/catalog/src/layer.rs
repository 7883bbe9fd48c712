//! The changes that lie over an image.

use std::ops::Range;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::image::{self, Image};
use crate::key::Key;
use crate::table::Table;

#[derive(PartialEq, Eq)]
pub(crate) struct Layer {
    revision: String,
    /// By the table's id.
    tables: Vec<Option<Arc<Changes>>>,
}

/// How one table differs from the base's.
#[derive(PartialEq, Eq)]
pub(crate) struct Changes {
    /// An image with this one table.
    pub added: Image,
    /// For each added row, how many of the base's rows sort before it.
    pub places: Vec<usize>,
    /// The base's rows that are replaced or taken away, in order.
    pub hidden: Vec<usize>,
}

impl Layer {
    /// `tables` has an item for each table, in the order of their ids.
    pub(crate) fn new(base: &Image, tables: Vec<Option<Arc<Changes>>>) -> Layer {
        let mut hash = Sha256::new().chain_update(base.revision());
        for changes in &tables {
            match changes {
                Some(changes) => hash.update(format!("{} {:?}\n", changes.added.revision(), changes.hidden)),
                None => hash.update("\n"),
            }
        }
        Layer { revision: image::revision(hash), tables }
    }

    pub(crate) fn revision(&self) -> &str {
        &self.revision
    }

    #[inline]
    pub(crate) fn changes(&self, table: &Table) -> Option<&Arc<Changes>> {
        self.tables.get(table.id)?.as_ref()
    }
}

impl Changes {
    /// [`Image::find`] among the added rows. Few lookups come to it, so they share one copy.
    #[inline(never)]
    pub(crate) fn find(&self, table: &Table, rows: Range<usize>, column: usize, key: Key) -> Range<usize> {
        self.added.find(table, rows, column, key)
    }

    pub(crate) fn hides(&self, row: usize) -> bool {
        self.hidden.binary_search(&row).is_ok()
    }
}
