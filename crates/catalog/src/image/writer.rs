//! Writes rows as an image.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::{Header, Image, REVISION_LEN, hashed, revision};
use crate::cell::{Cell, ColumnType, INDIRECT, NULL, NULL_CELL, Value, span};
use crate::model::mask::{LOW_WORDS, Mask};
use crate::model::version::Version;
use crate::table::Table;

/// An image that is being written. A table that is not added has no rows.
pub(crate) struct Writer<'a> {
    cells: Vec<u32>,
    text: String,
    spans: HashMap<&'a str, u64>,
    /// By their text, which no version and mask share.
    records: HashMap<&'a str, u64>,
    /// The cells of the words that are too large to be their own.
    indirect: HashMap<u64, u32>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(table_count: usize) -> Self {
        Writer {
            cells: vec![0; Header::LEN * table_count],
            text: "0".repeat(REVISION_LEN),
            spans: HashMap::new(),
            records: HashMap::new(),
            indirect: HashMap::new(),
        }
    }

    pub(crate) fn add_table(&mut self, table: &Table, mut rows: Vec<&'a [Value]>) {
        rows.sort();
        let mut cells = Vec::with_capacity(rows.len() * table.columns.len());
        for row in &rows {
            for (value, column) in row.iter().zip(table.columns) {
                let word = self.word(value, column.column_type);
                cells.push(self.cell(word));
            }
        }
        self.cells[Header::FirstCell.of(table)] = self.append(&cells);
        self.cells[Header::RowCount.of(table)] = rows.len() as u32;

        let mut indexes = Vec::new();
        for words in hashed::build(table, &rows) {
            let buckets: Vec<u32> = words.into_iter().map(|word| self.cell(word)).collect();
            indexes.extend([self.append(&buckets), buckets.len() as u32]);
        }
        self.cells[Header::Indexes.of(table)] = self.append(&indexes);
    }

    /// Gives the position of the first.
    fn append(&mut self, cells: &[u32]) -> u32 {
        let position = self.cells.len() as u32;
        self.cells.extend(cells);
        position
    }

    /// Writes a whole word, and gives its position.
    fn keep(&mut self, word: u64) -> u32 {
        self.append(&[word as u32, (word >> 32) as u32])
    }

    fn cell(&mut self, word: u64) -> u32 {
        if word < INDIRECT.into() {
            return word as u32;
        }
        if word == NULL {
            return NULL_CELL;
        }
        if let Some(&cell) = self.indirect.get(&word) {
            return cell;
        }
        let cell = INDIRECT + self.keep(word);
        self.indirect.insert(word, cell);
        cell
    }

    fn word(&mut self, value: &'a Value, column: ColumnType) -> u64 {
        let text = match value {
            Value::Null => return NULL,
            Value::Int(number) => return number.cast_unsigned(),
            Value::Text(text) => text,
        };
        match column {
            ColumnType::Keyword(words) => words.iter().position(|word| word == text).unwrap_or_default() as u64,
            ColumnType::Version => self.record(text, || Version::from_value(value).pack().to_vec()),
            ColumnType::Mask => self.record(text, || {
                let mut words = Mask::from_value(value).words();
                words.resize(words.len().max(LOW_WORDS), 0);
                words.insert(0, words.len() as u64);
                words
            }),
            ColumnType::Text | ColumnType::Int | ColumnType::Bool => self.span(text),
        }
    }

    fn span(&mut self, string: &'a str) -> u64 {
        *self.spans.entry(string).or_insert_with(|| {
            let offset = self.text.len();
            self.text.push_str(string);
            span(offset, string.len())
        })
    }

    /// The position of the record for `text`, which is written if it is new.
    fn record(&mut self, text: &'a str, content: impl FnOnce() -> Vec<u64>) -> u64 {
        if let Some(&position) = self.records.get(text) {
            return position;
        }
        let span = self.span(text);
        let position = self.keep(span).into();
        for word in content() {
            self.keep(word);
        }
        self.records.insert(text, position);
        position
    }

    /// The tables that have been added so far.
    pub(crate) fn image(&self) -> Image {
        let cells: Vec<u8> = self.cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
        let text = &self.text[REVISION_LEN..];
        let revision = revision(Sha256::new().chain_update(&cells).chain_update(text));
        Image { cells: cells.into(), text: (revision + text).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;
    use crate::schema::{DataLayout, Form, Source, TABLE_COUNT};
    use crate::table::Row;

    fn catalog_of<'a, R: Row<'a> + Copy>(rows: &[R]) -> Catalog {
        let values: Vec<_> = rows.iter().map(|row| row.values()).collect();
        let mut writer = Writer::new(TABLE_COUNT);
        writer.add_table(R::TABLE, values.iter().map(Vec::as_slice).collect());
        writer.image().into()
    }

    #[test]
    fn numbers_on_both_sides_of_a_cell_are_found() {
        let ids = [i64::MIN + 1, -1, 0, (1 << 31) - 1, 1 << 31, u32::MAX.into(), 1 << 32, i64::MAX];
        let rows = ids.map(|id| DataLayout { id, layout: "e" });
        let catalog = catalog_of(&rows);
        for row in rows {
            assert_eq!(catalog.data_layout(row.id), Some(row));
        }
        assert_eq!(catalog.data_layout(-2), None);
    }

    #[test]
    fn long_and_distant_strings_are_found() {
        // The last two start beyond the 8 MiB that a cell reaches.
        let names = [("a", 0), ("b", 255), ("c", 256), ("d", 8 << 20), ("e", 1), ("f", 300)];
        let names = names.map(|(letter, count)| letter.repeat(count));
        let rows: Vec<_> =
            names.iter().map(|name| Source { name, title: name, url: Some(name), licence: None }).collect();
        let catalog = catalog_of(&rows);
        for (at, &row) in rows.iter().enumerate() {
            assert!(catalog.source(row.name) == Some(row), "row {at}");
        }
    }

    #[test]
    fn a_long_run_of_rows_is_found_whole() {
        let triples: Vec<_> = (0..300).map(|number| format!("triple{number}")).collect();
        let form = |recipe, triple| Form {
            recipe,
            lang: crate::model::toolchain::Lang::Direct,
            triple,
            ptx: false,
            passed_triple: None,
            effective_triple: None,
            data_layout: None,
            flags: "",
            no_sdk_flags: None,
            selector: None,
            caveat: None,
            disables: None,
        };
        let mut rows: Vec<_> = triples.iter().map(|triple| form(1, triple.as_str())).collect();
        rows.push(form(2, "other"));
        let catalog = catalog_of(&rows);
        assert_eq!([1, 2, 3].map(|recipe| catalog.recipe_forms(recipe).len()), [300, 1, 0]);
    }
}
