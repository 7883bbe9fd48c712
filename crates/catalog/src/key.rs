//! The values by which rows are found.

use crate::cell::{ColumnType, NULL, NULL_CELL, Slot, Value};
use crate::model::keyword::Keyword;
use crate::model::version::Version;

/// A value of a key's column, in the form that is quickest to compare with cells.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    /// What the cell itself stands for: a number, a keyword's position, or nothing.
    Word(u64),
    Text(&'a str),
    /// Its numbers, packed.
    Version([u64; 2]),
}

impl<'a> Key<'a> {
    /// A version is left as text.
    pub(crate) fn of(value: &'a Value, column: ColumnType) -> Self {
        match (value, column) {
            (Value::Null, _) => Key::Word(NULL),
            (Value::Int(number), _) => Key::Word(number.cast_unsigned()),
            (Value::Text(text), ColumnType::Keyword(words)) => {
                Key::Word(words.iter().position(|word| word == text).unwrap_or_default() as u64)
            }
            (Value::Text(text), _) => Key::Text(text),
        }
    }
}

impl Slot<'_> {
    #[inline(always)]
    pub(crate) fn is(self, key: Key) -> bool {
        match key {
            Key::Word(word) => self.word() == word,
            _ if self.cell == NULL_CELL => false,
            Key::Text(text) => {
                let Some(own) = self.text.as_bytes().get(self.range()) else { return false };
                // Most keys were read from the image, which holds each string once.
                std::ptr::eq(own, text.as_bytes()) || own == text.as_bytes()
            }
            Key::Version(numbers) => {
                let [_, first, second] = self.record();
                numbers == [first, second]
            }
        }
    }
}

/// A Rust type by which rows can be found.
pub(crate) trait AsKey {
    fn as_key(&self) -> Key<'_>;
}

impl AsKey for &str {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

impl AsKey for i64 {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        Key::Word(self.cast_unsigned())
    }
}

impl AsKey for bool {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        Key::Word(u64::from(*self))
    }
}

impl<K: Keyword + PartialEq> AsKey for K {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        Key::Word(K::ALL.iter().position(|variant| variant == self).unwrap_or_default() as u64)
    }
}

impl AsKey for Version {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        let [first, second, _] = self.pack();
        Key::Version([first, second])
    }
}

impl<T: AsKey> AsKey for Option<T> {
    #[inline]
    fn as_key(&self) -> Key<'_> {
        self.as_ref().map_or(Key::Word(NULL), T::as_key)
    }
}
