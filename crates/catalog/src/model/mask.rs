//! Feature masks of any width.

use std::iter::repeat_n;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::str::FromStr;
use std::{array, fmt};

/// A set of feature bits, written as a hexadecimal number.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mask {
    /// Least significant first.
    low: [u64; LOW_WORDS],
    /// The words after those, with no zero word at the end.
    high: Box<[u64]>,
}

/// Every built-in feature set fits in this many words, so its masks need neither an allocation nor a loop.
pub(crate) const LOW_WORDS: usize = 5;

impl Mask {
    /// No feature set comes near this; it bounds what a request can ask for.
    pub const MAX_BITS: usize = 4096;

    #[inline]
    pub(crate) fn from_low_words(low: [u64; LOW_WORDS]) -> Mask {
        Mask { low, high: Box::default() }
    }

    pub(crate) fn from_words(mut words: impl Iterator<Item = u64>) -> Mask {
        let low = array::from_fn(|_| words.next().unwrap_or(0));
        Mask { low, high: trimmed(words.collect()).into() }
    }

    /// Least significant first, with no zero word at the end.
    pub fn words(&self) -> Vec<u64> {
        trimmed([&self.low[..], &self.high].concat())
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        match self.low.get(index) {
            Some(&word) => word,
            None => self.high.get(index - LOW_WORDS).copied().unwrap_or(0),
        }
    }

    #[inline]
    fn word_count(&self) -> usize {
        LOW_WORDS + self.high.len()
    }

    /// `op` of each word and the same word of `other`.
    #[inline]
    fn combine(&self, other: &Mask, op: impl Fn(u64, u64) -> u64) -> Mask {
        if self.high.is_empty() && other.high.is_empty() {
            return Mask::from_low_words(array::from_fn(|at| op(self.low[at], other.low[at])));
        }
        self.combine_wide(other, &op)
    }

    /// Whether `op` leaves any of this mask's bits.
    #[inline]
    fn has_any(&self, other: &Mask, op: impl Fn(u64, u64) -> u64) -> bool {
        let low = (0..LOW_WORDS).fold(0, |any, at| any | op(self.low[at], other.low[at]));
        low != 0 || (!self.high.is_empty() && !self.combine_wide(other, &op).is_empty())
    }

    #[cold]
    fn combine_wide(&self, other: &Mask, op: &dyn Fn(u64, u64) -> u64) -> Mask {
        let count = self.word_count().max(other.word_count());
        Mask::from_words((0..count).map(|at| op(self.word(at), other.word(at))))
    }

    #[inline]
    pub fn insert(&mut self, bit: usize) {
        match self.low.get_mut(bit / 64) {
            Some(word) => *word |= 1 << (bit % 64),
            None => *self |= &Mask::from_words(repeat_n(0, bit / 64).chain([1 << (bit % 64)])),
        }
    }

    #[inline]
    pub fn contains(&self, bit: usize) -> bool {
        self.word(bit / 64) >> (bit % 64) & 1 == 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.low.iter().all(|&word| word == 0) && self.high.is_empty()
    }

    pub fn len(&self) -> usize {
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        count(&self.low) + count(&self.high)
    }

    #[inline]
    pub fn is_subset(&self, other: &Mask) -> bool {
        !self.has_any(other, |a, b| a & !b)
    }

    #[inline]
    pub fn is_disjoint(&self, other: &Mask) -> bool {
        !self.has_any(other, |a, b| a & b)
    }

    /// The set bits, lowest first.
    #[inline]
    pub fn bits(&self) -> impl Iterator<Item = usize> {
        let mut at = 0;
        let mut rest = self.word(at);
        std::iter::from_fn(move || {
            while rest == 0 {
                at += 1;
                if at >= self.word_count() {
                    return None;
                }
                rest = self.word(at);
            }
            let lowest = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(at * 64 + lowest)
        })
    }
}

fn trimmed(mut words: Vec<u64>) -> Vec<u64> {
    while words.last() == Some(&0) {
        words.pop();
    }
    words
}

// A derived clone would make a call to copy `high`, even when that is empty.
impl Clone for Mask {
    #[inline]
    fn clone(&self) -> Self {
        self.combine(self, |word, _| word)
    }
}

impl From<u64> for Mask {
    fn from(word: u64) -> Self {
        Mask::from_words(std::iter::once(word))
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut mask = Mask::default();
        for bit in bits {
            mask.insert(bit);
        }
        mask
    }
}

impl BitOr for &Mask {
    type Output = Mask;

    #[inline]
    fn bitor(self, other: &Mask) -> Mask {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign<&Mask> for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: &Mask) {
        *self = &*self | other;
    }
}

impl BitAnd for &Mask {
    type Output = Mask;

    #[inline]
    fn bitand(self, other: &Mask) -> Mask {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for &Mask {
    type Output = Mask;

    #[inline]
    fn sub(self, other: &Mask) -> Mask {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromStr for Mask {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Without the prefix, `10` could be ten or sixteen.
        let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
        let digits = digits
            .filter(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .ok_or_else(|| format!("`{text}` is not a mask: write hexadecimal digits after 0x"))?;
        if digits.len() > Mask::MAX_BITS / 4 {
            return Err(format!("a mask has at most {} bits", Mask::MAX_BITS));
        }
        let digit = |byte: &u8| char::from(*byte).to_digit(16).map_or(0, u64::from);
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, byte| word << 4 | digit(byte));
        Ok(Mask::from_words(digits.as_bytes().rchunks(16).map(word)))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = (0..self.word_count()).rev().map(|at| self.word(at)).skip_while(|&word| word == 0);
        write!(f, "0x{:x}", words.next().unwrap_or(0))?;
        words.try_for_each(|word| write!(f, "{word:016x}"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_mask_of_any_width_is_a_set(
            one in (1..900usize).prop_flat_map(|width| btree_set(0..width, 0..6)),
            other in (1..900usize).prop_flat_map(|width| btree_set(0..width, 0..6)),
        ) {
            let mask = |bits: &BTreeSet<usize>| Mask::from_iter(bits.iter().copied());
            let (a, b) = (mask(&one), mask(&other));
            prop_assert_eq!(a.bits().collect::<Vec<_>>(), Vec::from_iter(one.clone()));
            prop_assert_eq!(&a | &b, mask(&(&one | &other)));
            prop_assert_eq!(&a & &b, mask(&(&one & &other)));
            prop_assert_eq!(&a - &b, mask(&(&one - &other)));
            prop_assert_eq!((a.len(), a.is_empty()), (one.len(), one.is_empty()));
            prop_assert_eq!((a.is_subset(&b), a.is_disjoint(&b)), (one.is_subset(&other), one.is_disjoint(&other)));
            prop_assert_eq!(a.to_string().parse(), Ok(a.clone()));
        }
    }

    #[test]
    fn prints_bits_past_the_first_word() {
        assert_eq!(Mask::from_iter([0, 63, 64]).to_string(), "0x18000000000000001");
        assert_eq!(Mask::default().to_string(), "0x0");
    }

    #[test]
    fn leading_zeros_change_nothing() {
        assert_eq!("0X00000000000000000000F".parse(), Ok(Mask::from_iter(0..4)));
    }

    #[test]
    fn refuses_what_is_not_hexadecimal() {
        for text in ["", "10", "0x", "0xg", "0x+1", "-0x1", &format!("0x{}", "f".repeat(1025))] {
            assert!(text.parse::<Mask>().is_err(), "{text}");
        }
    }
}
