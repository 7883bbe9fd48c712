//! A run of terms, and what it is good for.

use std::ops::Range;

use targetdb_catalog::schema::Category;

use crate::domain::names::hit::{Hit, has_target};

/// What an item does in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    /// Names a device. With no hits, one that is not known.
    Device,
    /// Is not known, or is a name only by chance, as the 210 of `XFX SWFT 210` is. Reported, unless it fits the device.
    Doubt,
    /// A word that the matcher knows: a vendor, a board maker, a memory size.
    Harmless,
    /// Says nothing of the device, and is kept from the matcher: `LLVM 15.0.7`.
    Aside,
    /// Is kept from the matcher too, but is reported: the `RV64` of `HiFive Unmatched (RV64)`.
    Remark,
    /// `4x`
    LeadingCount(usize),
    /// `x4`
    TrailingCount(usize),
}

pub(super) struct Item<'a> {
    pub terms: Range<usize>,
    pub usage: Use,
    pub hits: Vec<Hit<'a>>,
    /// What it takes over from the name before it: `RTX ` for the 4090 of `RTX 3090 or 4090`.
    pub brands: String,
}

impl<'a> Item<'a> {
    pub(super) fn new(terms: Range<usize>, usage: Use) -> Self {
        Item { terms, usage, hits: Vec::new(), brands: String::new() }
    }

    pub(super) fn device(terms: Range<usize>, hits: Vec<Hit<'a>>) -> Self {
        Item { hits, ..Item::new(terms, Use::Device) }
    }

    pub(super) fn count(&self) -> Option<usize> {
        match self.usage {
            Use::LeadingCount(count) | Use::TrailingCount(count) => Some(count),
            _ => None,
        }
    }

    /// Whether it is a word that nothing in the catalog has.
    pub(super) fn is_unknown_word(&self) -> bool {
        self.usage == Use::Doubt && self.hits.is_empty()
    }

    pub(super) fn is_known_device(&self) -> bool {
        self.usage == Use::Device && !self.hits.is_empty()
    }

    pub(super) fn is_board(&self) -> bool {
        self.hits.iter().filter_map(|hit| hit.product).any(|product| product.category == Category::Board)
    }

    /// Whether both may be the same target.
    pub(super) fn agrees_with(&self, other: &Item) -> bool {
        self.bears_out(&other.hits)
    }

    /// Whether it may be a target of `answer`.
    pub(super) fn bears_out(&self, answer: &[Hit]) -> bool {
        self.hits.iter().any(|hit| has_target(answer, hit.target))
    }
}
