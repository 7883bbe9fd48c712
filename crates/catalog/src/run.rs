//! Neighbouring rows of one table: those of the base that the layer leaves, merged in key order with the layer's own.

use std::ops::Range;
use std::sync::Arc;

use crate::catalog::Catalog;
use crate::cell::Value;
use crate::image::Image;
use crate::key::Key;
use crate::layer::Changes;
use crate::table::Table;

#[derive(Clone)]
pub(crate) struct Run<'a> {
    base: &'a Image,
    base_rows: Range<usize>,
    changes: Option<&'a Changes>,
    added_rows: Range<usize>,
}

/// Where a row is.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub image: &'a Image,
    pub row: usize,
}

impl<'a> Run<'a> {
    #[inline]
    pub(crate) fn whole(catalog: &'a Catalog, table: &Table) -> Self {
        let changes = catalog.layer.as_ref().and_then(|layer| layer.changes(table)).map(Arc::as_ref);
        let added_rows = 0..changes.map_or(0, |changes| changes.places.len());
        Run { changes, added_rows, ..Run::under_layer(catalog, table) }
    }

    #[inline]
    pub(crate) fn under_layer(catalog: &'a Catalog, table: &Table) -> Self {
        Run { base: &catalog.base, base_rows: catalog.base.rows(table), changes: None, added_rows: 0..0 }
    }

    /// Narrows to the rows that have `key` in `column`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&mut self, table: &Table, column: usize, key: Key) {
        self.base_rows = self.base.find(table, self.base_rows.clone(), column, key);
        if let Some(changes) = self.changes {
            self.added_rows = changes.find(table, self.added_rows.clone(), column, key);
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        let Some(changes) = self.changes else { return self.base_rows.len() };
        let hidden_before = |end: usize| changes.hidden.partition_point(|&row| row < end);
        let hidden = hidden_before(self.base_rows.end) - hidden_before(self.base_rows.start);
        self.base_rows.len() - hidden + self.added_rows.len()
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<Place<'a>> {
        match self.changes {
            None => Some(Place { image: self.base, row: self.base_rows.next()? }),
            Some(changes) => self.next_merged(changes),
        }
    }

    /// The image and its rows, unless a layer changes the table.
    #[inline]
    pub(crate) fn unchanged(&self) -> Option<(&'a Image, Range<usize>)> {
        if self.changes.is_none() { Some((self.base, self.base_rows.clone())) } else { None }
    }

    fn next_merged(&mut self, changes: &'a Changes) -> Option<Place<'a>> {
        loop {
            let is_added_first = !self.added_rows.is_empty()
                && (self.base_rows.is_empty() || changes.places[self.added_rows.start] <= self.base_rows.start);
            if is_added_first {
                return Some(Place { image: &changes.added, row: self.added_rows.next()? });
            }
            let row = self.base_rows.next()?;
            if !changes.hides(row) {
                return Some(Place { image: self.base, row });
            }
        }
    }

    pub(crate) fn next_back(&mut self) -> Option<Place<'a>> {
        let Some(changes) = self.changes else {
            return Some(Place { image: self.base, row: self.base_rows.next_back()? });
        };
        loop {
            let is_added_last = !self.added_rows.is_empty()
                && (self.base_rows.is_empty() || changes.places[self.added_rows.end - 1] >= self.base_rows.end);
            if is_added_last {
                return Some(Place { image: &changes.added, row: self.added_rows.next_back()? });
            }
            let row = self.base_rows.next_back()?;
            if !changes.hides(row) {
                return Some(Place { image: self.base, row });
            }
        }
    }

    /// The rows whose `column` is `before`, and the rest.
    #[inline]
    pub(crate) fn split(self, table: &Table, column: usize, before: impl Fn(Value) -> bool) -> (Self, Self) {
        let Run { base, base_rows, changes, added_rows } = self;
        let base_end = base.partition_point(table, base_rows.clone(), column, &before);
        let added_end = match changes {
            Some(changes) => changes.added.partition_point(table, added_rows.clone(), column, &before),
            None => added_rows.end,
        };
        let first =
            Run { base, base_rows: base_rows.start..base_end, changes, added_rows: added_rows.start..added_end };
        let rest = Run { base, base_rows: base_end..base_rows.end, changes, added_rows: added_end..added_rows.end };
        (first, rest)
    }

    /// The last `reach` rows of `self`, and the first of the run that follows it.
    pub(crate) fn around(mut self, mut following: Self, reach: usize) -> Self {
        for _ in 0..reach {
            self.next_back();
            following.next();
        }
        Run {
            base_rows: self.base_rows.end..following.base_rows.start,
            added_rows: self.added_rows.end..following.added_rows.start,
            ..self
        }
    }

    /// The rows that the layer hides, and those that it adds.
    pub(crate) fn changed(self) -> impl Iterator<Item = Place<'a>> {
        self.changes.into_iter().flat_map(move |changes| {
            let hidden = changes.hidden.iter().map(move |&row| Place { image: self.base, row });
            hidden.chain((0..changes.places.len()).map(|row| Place { image: &changes.added, row }))
        })
    }
}

impl<'a> Place<'a> {
    #[inline]
    pub(crate) fn value(self, table: &Table, column: usize) -> Value<'a> {
        self.image.value(table, self.row, column)
    }
}
