//! Access to a catalog's rows. Other crates reach it through the lookups that `schema` declares.

use std::marker::PhantomData;

use crate::catalog::Catalog;
use crate::cell::{Cell, Slot, Value};
use crate::key::AsKey;
use crate::run::{Place, Run};
use crate::table::{Row, Table};

impl Catalog {
    /// All rows of a table, in key order. Versions are in the order of their text, as SQLite has them.
    #[inline]
    pub fn rows<'a, R: Row<'a>>(&'a self) -> Rows<'a, R> {
        Rows { run: Run::whole(self, R::TABLE), column: 0, row: PhantomData }
    }

    /// Like `rows`, as they are without overlays.
    #[inline]
    pub(crate) fn base_rows<'a, R: Row<'a>>(&'a self) -> Rows<'a, R> {
        Rows { run: Run::under_layer(self, R::TABLE), column: 0, row: PhantomData }
    }

    /// The rows that overlays take away, and those that they add. One that they replace is here in both forms.
    pub(crate) fn changed_rows<'a, R: Row<'a>>(&'a self) -> impl Iterator<Item = R> {
        Run::whole(self, R::TABLE).changed().map(read)
    }

    /// The row of a table whose key is one name, for code that serves several tables. Others use a table's lookups.
    pub fn named<'a, R: Row<'a>>(&'a self, name: &str) -> Option<R> {
        self.rows().key(name).next()
    }

    /// Like `rows`, for code that works on any table.
    pub fn records<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = Record<'a>> {
        let mut run = Run::whole(self, table);
        std::iter::from_fn(move || Some(Record { table, place: run.next()? }))
    }
}

/// A row of any table.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    table: &'a Table,
    place: Place<'a>,
}

impl<'a> Record<'a> {
    /// A cell as files and SQLite hold it.
    #[inline]
    pub fn value(self, column: usize) -> Value<'a> {
        self.place.value(self.table, column)
    }

    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        (0..self.table.columns.len()).map(move |column| self.value(column))
    }
}

/// A run of one table's rows.
#[derive(Clone)]
pub struct Rows<'a, R> {
    run: Run<'a>,
    /// The first column that `key` has not fixed.
    column: usize,
    row: PhantomData<R>,
}

impl<'a, R: Row<'a>> Rows<'a, R> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.run.len() == 0
    }

    /// Narrows to the rows whose next column is `key`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn key(mut self, key: impl AsKey) -> Self {
        self.run.find(R::TABLE, self.column, key.as_key());
        self.column += 1;
        self
    }

    /// Gives `take` each row whose cell in `column` is `wanted`. It reads nothing else of the others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn each_having(mut self, column: usize, wanted: impl Fn(Slot) -> bool, mut take: impl FnMut(R)) {
        if let Some((image, rows)) = self.run.unchanged() {
            for row in image.scan(R::TABLE, rows) {
                if wanted(row(column)) {
                    take(R::from_slots(row));
                }
            }
            return;
        }
        while let Some(place) = self.run.next() {
            if wanted(place.image.row(R::TABLE, place.row)(column)) {
                take(read(place));
            }
        }
    }

    /// The rows that `each_having` gives.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn having(self, column: usize, wanted: impl Fn(Slot) -> bool) -> Vec<R> {
        let mut rows = Vec::new();
        self.each_having(column, wanted, |row| rows.push(row));
        rows
    }

    /// One cell of the first row.
    #[inline]
    pub(crate) fn first_cell<T: Cell<'a>>(mut self, column: usize) -> Option<T> {
        let place = self.run.next()?;
        Some(T::from_slot(place.image.row(R::TABLE, place.row)(column)))
    }

    /// Narrows to the `reach` rows on each side of where `key` is, or would be.
    pub(crate) fn around(self, key: &str, reach: usize) -> Self {
        let key = key.to_value();
        let (before, after) = self.run.split(R::TABLE, self.column, |cell| cell < key);
        Rows { run: before.around(after, reach), ..self }
    }

    /// The rows for each value of the next column, as `key` gives them.
    pub(crate) fn groups(mut self) -> impl Iterator<Item = Self> + Clone
    where
        R: Clone,
    {
        std::iter::from_fn(move || {
            let key = self.run.clone().next()?.value(R::TABLE, self.column);
            let (skipped, rest) = self.run.clone().split(R::TABLE, self.column, |cell| cell <= key);
            self.run = rest;
            // A group whose rows are all hidden may lie before this one.
            let (_, run) = skipped.split(R::TABLE, self.column, |cell| cell < key);
            Some(Rows { run, column: self.column + 1, row: PhantomData })
        })
    }
}

// Inlined, it decodes only the columns that the caller uses.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read<'a, R: Row<'a>>(place: Place<'a>) -> R {
    R::from_slots(place.image.row(R::TABLE, place.row))
}

impl<'a, R: Row<'a>> Iterator for Rows<'a, R> {
    type Item = R;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<R> {
        Some(read(self.run.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.run.len();
        (len, Some(len))
    }
}

impl<'a, R: Row<'a>> DoubleEndedIterator for Rows<'a, R> {
    fn next_back(&mut self) -> Option<R> {
        Some(read(self.run.next_back()?))
    }
}

impl<'a, R: Row<'a>> ExactSizeIterator for Rows<'a, R> {}

/// Whether the first columns of `table` have these names.
pub(crate) const fn starts_with(table: &Table, names: &[&str]) -> bool {
    let mut at = 0;
    while at < names.len() {
        if table.position(names[at]) != at {
            return false;
        }
        at += 1;
    }
    true
}

/// Declares methods of [`Catalog`] that find rows by the first columns of their key: `Rows<Row>` for all that fit, or
/// `Option<Row>` for the first. It does not compile unless the parameters are those columns, in order.
macro_rules! lookups {
    ($($(#[$doc:meta])* fn $name:ident($($key:ident: $type:ty),+ $(,)?) -> $shape:ident<$row:ident>;)+) => {
        impl $crate::Catalog {$(
            $(#[$doc])*
            pub fn $name(&self, $($key: $type),+) -> lookups!(@type $shape $row) {
                let rows = self.rows::<$row>()$(.key($key))+;
                lookups!(@result $shape rows)
            }
        )+}

        $(const _: () = assert!(
            $crate::rows::starts_with(<$row as $crate::table::Row>::TABLE, &[$(stringify!($key)),+])
        );)+
    };
    (@type Rows $row:ident) => { $crate::rows::Rows<'_, $row<'_>> };
    (@type Option $row:ident) => { Option<$row<'_>> };
    (@result Rows $rows:ident) => { $rows };
    (@result Option $rows:ident) => { { $rows }.next() };
}

pub(crate) use lookups;
