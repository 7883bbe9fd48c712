//! The types that a column can have, and how each is read from a file's value and from the image.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::model::keyword::Keyword;
use crate::model::mask::{LOW_WORDS, Mask};
use crate::model::version::Version;

/// One cell, as files and SQLite hold it. The derived order is the order of rows in the image.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value<'a> {
    Null,
    Int(i64),
    Text(Cow<'a, str>),
}

impl Value<'_> {
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Value::Null => Value::Null,
            Value::Int(number) => Value::Int(number),
            Value::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
        }
    }

    fn text(&self) -> &str {
        if let Value::Text(text) = self { text } else { "" }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => Ok(()),
            Value::Int(number) => number.fmt(f),
            Value::Text(text) => text.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Text,
    Int,
    Bool,
    /// One of these words.
    Keyword(&'static [&'static str]),
    Version,
    Mask,
}

impl ColumnType {
    /// Whether files and SQLite hold it as text.
    pub fn is_text(self) -> bool {
        !matches!(self, ColumnType::Int | ColumnType::Bool)
    }
}

/// The word of an empty cell.
pub(crate) const NULL: u64 = i64::MIN.cast_unsigned();

/// The cell that stands for [`NULL`].
pub(crate) const NULL_CELL: u32 = u32::MAX;

/// A word below this is its own cell. The cell of any other is this plus the position at which the word is kept.
pub(crate) const INDIRECT: u32 = 1 << 31;

/// A start and a length of 32 bits each, arranged so that a usual span is below [`INDIRECT`].
pub(crate) fn span(start: usize, len: usize) -> u64 {
    let len = len as u64;
    (len >> 8) << 40 | (start as u64) << 8 | len & 0xff
}

/// The word that takes up the cell at `position` and the next.
#[inline(always)]
fn word_at(cells: &[[u8; 4]], position: usize) -> Option<u64> {
    let bytes = cells.get(position..position + 2)?.as_flattened();
    Some(u64::from_le_bytes(*bytes.first_chunk()?))
}

/// One cell of the image, with all that it may point to. `image` describes the layout.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub(crate) cell: u32,
    pub(crate) cells: &'a [[u8; 4]],
    pub(crate) text: &'a str,
}

impl<'a> Slot<'a> {
    // Inlined, a column's type is constant, and columns that nobody reads are not decoded.
    #[inline(always)]
    pub(crate) fn value(self, column: ColumnType) -> Value<'a> {
        if self.cell == NULL_CELL {
            return Value::Null;
        }
        match column {
            ColumnType::Int | ColumnType::Bool => Value::Int(self.word().cast_signed()),
            ColumnType::Text => Value::Text(self.string().into()),
            ColumnType::Keyword(words) => Value::Text(words[self.cell as usize].into()),
            ColumnType::Version | ColumnType::Mask => Value::Text(self.record_text().into()),
        }
    }

    /// The word that this cell stands for.
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        if self.cell < INDIRECT {
            return self.cell.into();
        }
        std::hint::cold_path();
        word_at(self.cells, (self.cell - INDIRECT) as usize).unwrap_or(NULL)
    }

    /// The start and the end of the [`span`] that this cell stands for.
    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        // Apart, a direct span needs no arithmetic for its upper half.
        if self.cell < INDIRECT {
            return range_of(self.cell.into());
        }
        std::hint::cold_path();
        range_of(self.word())
    }

    #[inline(always)]
    fn string(self) -> &'a str {
        self.text.get(self.range()).unwrap_or_default()
    }

    /// The first words of the record that this cell points to.
    #[inline(always)]
    pub(crate) fn record<const N: usize>(self) -> [u64; N] {
        let start = self.cell as usize;
        let Some(cells) = self.cells.get(start..start + 2 * N) else { return [0; N] };
        let (words, _) = cells.as_flattened().as_chunks();
        std::array::from_fn(|at| u64::from_le_bytes(words[at]))
    }

    fn record_text(self) -> &'a str {
        let [span] = self.record();
        self.text.get(range_of(span)).unwrap_or_default()
    }

    #[cold]
    fn wide_mask(self, length: usize) -> Mask {
        Mask::from_words((2..2 + length).map_while(|at| word_at(self.cells, self.cell as usize + 2 * at)))
    }
}

#[inline(always)]
fn range_of(span: u64) -> Range<usize> {
    let start = (span >> 8) as u32 as usize;
    let len = ((span >> 40) << 8 | span & 0xff) as usize;
    start..start + len
}

/// A Rust type that a column can have.
pub trait Cell<'a>: Sized {
    const TYPE: ColumnType;
    const NULLABLE: bool = false;

    /// A value of another type reads as this one's default. Validation reports it.
    fn from_value(value: &'a Value) -> Self;
    fn to_value(self) -> Value<'a>;
    fn from_slot(slot: Slot<'a>) -> Self;
}

impl<'a> Cell<'a> for &'a str {
    const TYPE: ColumnType = ColumnType::Text;

    fn from_value(value: &'a Value) -> Self {
        value.text()
    }

    fn to_value(self) -> Value<'a> {
        Value::Text(self.into())
    }

    #[inline(always)]
    fn from_slot(slot: Slot<'a>) -> Self {
        slot.string()
    }
}

impl<'a> Cell<'a> for i64 {
    const TYPE: ColumnType = ColumnType::Int;

    fn from_value(value: &Value) -> Self {
        if let Value::Int(number) = value { *number } else { 0 }
    }

    fn to_value(self) -> Value<'a> {
        Value::Int(self)
    }

    #[inline(always)]
    fn from_slot(slot: Slot) -> Self {
        slot.word().cast_signed()
    }
}

impl<'a> Cell<'a> for bool {
    const TYPE: ColumnType = ColumnType::Bool;

    fn from_value(value: &Value) -> Self {
        *value == Value::Int(1)
    }

    fn to_value(self) -> Value<'a> {
        Value::Int(self.into())
    }

    #[inline(always)]
    fn from_slot(slot: Slot) -> Self {
        slot.cell == 1
    }
}

impl<'a, K: Keyword> Cell<'a> for K {
    const TYPE: ColumnType = ColumnType::Keyword(K::WORDS);

    fn from_value(value: &Value) -> Self {
        K::from_word(value.text()).unwrap_or(K::ALL[0])
    }

    fn to_value(self) -> Value<'a> {
        Value::Text(self.word().into())
    }

    #[inline(always)]
    fn from_slot(slot: Slot) -> Self {
        K::ALL.get(slot.cell as usize).copied().unwrap_or(K::ALL[0])
    }
}

impl<'a> Cell<'a> for Version {
    const TYPE: ColumnType = ColumnType::Version;

    fn from_value(value: &Value) -> Self {
        value.text().parse().unwrap_or_default()
    }

    fn to_value(self) -> Value<'a> {
        Value::Text(self.to_string().into())
    }

    #[inline(always)]
    fn from_slot(slot: Slot) -> Self {
        let [_, packed @ ..] = slot.record::<4>();
        Version::unpack(packed)
    }
}

impl<'a> Cell<'a> for Mask {
    const TYPE: ColumnType = ColumnType::Mask;

    fn from_value(value: &Value) -> Self {
        value.text().parse().unwrap_or_default()
    }

    fn to_value(self) -> Value<'a> {
        Value::Text(self.to_string().into())
    }

    #[inline(always)]
    fn from_slot(slot: Slot) -> Self {
        let [_, length, low @ ..] = slot.record::<{ 2 + LOW_WORDS }>();
        if length as usize <= LOW_WORDS { Mask::from_low_words(low) } else { slot.wide_mask(length as usize) }
    }
}

impl<'a, T: Cell<'a>> Cell<'a> for Option<T> {
    const TYPE: ColumnType = T::TYPE;
    const NULLABLE: bool = true;

    fn from_value(value: &'a Value) -> Self {
        if *value == Value::Null { None } else { Some(T::from_value(value)) }
    }

    fn to_value(self) -> Value<'a> {
        self.map_or(Value::Null, T::to_value)
    }

    #[inline(always)]
    fn from_slot(slot: Slot<'a>) -> Self {
        if slot.cell == NULL_CELL { None } else { Some(T::from_slot(slot)) }
    }
}

/// The items of a cell that holds a list.
pub fn words(cell: Option<&str>) -> impl Iterator<Item = &str> + Clone {
    cell.unwrap_or_default().split_whitespace()
}
