//! Derived from the other tables by `index`, and never stored.

use super::{NamingScheme, QuirkKind};
use crate::Catalog;
use crate::cell::Cell;
use crate::model::mask::Mask;
use crate::model::toolchain::Driver;
use crate::model::version::Version;
use crate::rows::{Rows, lookups};
use crate::table::{Row, tables};

tables! {
    from super::packages::END;

    /// Every name of a target, by its normalised form.
    "name_index" IndexedName<'a> [key: &'a str, name: &'a str, target: &'a str, arch: Option<&'a str>] {
        /// Whether this is the spelling of a chip or of a compiler's alias.
        exact: bool,
        /// Whether the name asks for PTX.
        ptx: bool,
        /// Whether it comes from `loose_index`.
        is_loose: bool,
    }

    /// Every former name, by its normalised form.
    "former_index" IndexedFormerName<'a> [key: &'a str, name: &'a str] {}

    /// The former names of each chip.
    "former_chip_index" IndexedFormerChip<'a> [chip: &'a str, name: &'a str] {}

    /// Every name of a product or a design, by `phrase::key`.
    "word_index" IndexedWords<'a> [key: &'a str, name: &'a str, product: Option<&'a str>, chip: Option<&'a str>] {
        /// Whether the key is `phrase::literal_key` instead.
        is_literal: bool,
        /// Whether it comes from `loose_index`.
        is_loose: bool,
    }

    /// Names that count only where their key is not in use: former names, families and drivers' names for devices.
    "loose_index" IndexedLooseName<'a> [key: &'a str, is_former: bool, name: &'a str, chip: &'a str] {}

    /// Products' own names and `product_names`, by their normalised form.
    "product_index" IndexedProductName<'a> [key: &'a str, name: &'a str, product: &'a str] {}

    /// The keys of `name_index` and `word_index`, by their spelling from the end.
    "ending_index" IndexedEnding<'a> [ending: &'a str] {
        key: &'a str,
    }

    /// `lspci_names`, by their normalised form.
    "lspci_index" IndexedLspciName<'a> [key: &'a str, name: &'a str, chip: &'a str] {}

    /// The chips that some toolchain builds for each arch.
    "arch_index" IndexedArch<'a> [arch: &'a str, chip: &'a str] {
        /// The features that the chip may lack, though compilers enable them.
        varying: Mask,
        /// The others that every release enables for it, on every triple.
        least: Mask,
    }

    /// The triples of each arch and OS, the default one first.
    "triple_index" IndexedTriple<'a> [arch: &'a str, os: &'a str, is_other: bool, name: &'a str] {}

    /// For each feature that has any, as masks: those that it implies, and those that imply it.
    "implication_index" IndexedImplications<'a> [feature_set: &'a str, bit: i64] {
        implies: Mask,
        implied_by: Mask,
    }

    /// `scheme_names`, each with all the features that a CPU needs for it.
    "scheme_index" IndexedSchemeName<'a> [arch: &'a str, scheme: NamingScheme, chip: &'a str] {
        name: &'a str,
        vendor: Option<&'a str>,
        needs: Mask,
    }

    /// `quirks`, under each driver and arch that they bear on, and with their features as masks.
    "quirk_index" IndexedQuirk<'a> [kind: QuirkKind, driver: Driver, arch: &'a str, place: i64] {
        feature: Option<&'a str>,
        feature_mask: Mask,
        given: Option<&'a str>,
        given_mask: Mask,
        brings: Option<&'a str>,
        brings_mask: Mask,
        switch_prefix: Option<&'a str>,
        mended_in: Option<Version>,
        note: &'a str,
    }

    /// The products that hold each chip.
    "holder_index" IndexedHolder<'a> [chip: &'a str, product: &'a str] {}
}

lookups! {
    fn indexed_names(key: &str) -> Rows<IndexedName>;
    fn indexed_former_name(key: &str) -> Option<IndexedFormerName>;
    fn former_names_of(chip: &str) -> Rows<IndexedFormerChip>;
    fn indexed_words(key: &str) -> Rows<IndexedWords>;
    fn loose_names(key: &str) -> Rows<IndexedLooseName>;
    fn indexed_product_names(key: &str) -> Rows<IndexedProductName>;
    fn indexed_lspci_names(key: &str) -> Rows<IndexedLspciName>;
    fn arch_chips(arch: &str) -> Rows<IndexedArch>;
    fn arch_chip(arch: &str, chip: &str) -> Option<IndexedArch>;
    fn arch_triples(arch: &str) -> Rows<IndexedTriple>;
    fn os_triples(arch: &str, os: &str) -> Rows<IndexedTriple>;
    fn scheme_names(arch: &str, scheme: NamingScheme) -> Rows<IndexedSchemeName>;
    fn scheme_name(arch: &str, scheme: NamingScheme, chip: &str) -> Option<IndexedSchemeName>;
    fn indexed_quirks(kind: QuirkKind, driver: Driver, arch: &str) -> Rows<IndexedQuirk>;
    fn holders(chip: &str) -> Rows<IndexedHolder>;
}

/// A name such as a family's stands for any number of chips.
const MOST_SAMPLES: usize = 4;

impl Catalog {
    /// `features`, and all that they imply.
    pub fn with_implied(&self, feature_set: &str, features: &Mask) -> Mask {
        self.with_related(feature_set, features, const { IndexedImplications::TABLE.position("implies") })
    }

    /// `features`, and all that imply any of them.
    pub fn with_implying(&self, feature_set: &str, features: &Mask) -> Mask {
        self.with_related(feature_set, features, const { IndexedImplications::TABLE.position("implied_by") })
    }

    fn with_related(&self, feature_set: &str, features: &Mask, column: usize) -> Mask {
        let mut all = features.clone();
        if features.is_empty() {
            return all;
        }
        let rows = self.rows::<IndexedImplications>().key(feature_set);
        for bit in features.bits() {
            if let Some(related) = rows.clone().key(bit as i64).first_cell(column) {
                all |= &related;
            }
        }
        all
    }

    /// The chips of `arch` for which some release may enable nothing beyond `features`, or what varies on the chip.
    pub fn chips_within(&self, arch: &str, features: &Mask) -> Vec<&str> {
        let least = const { IndexedArch::TABLE.position("least") };
        let rows = self.arch_chips(arch);
        let mut chips = Vec::with_capacity(rows.len());
        rows.each_having(least, |least| Mask::from_slot(least).is_subset(features), |row| chips.push(row.chip));
        chips
    }

    /// Those of `scheme_names` that need nothing beyond `features`.
    pub fn scheme_names_within(&self, arch: &str, scheme: NamingScheme, features: &Mask) -> Vec<IndexedSchemeName<'_>> {
        let needs = const { IndexedSchemeName::TABLE.position("needs") };
        self.scheme_names(arch, scheme).having(needs, |needs| Mask::from_slot(needs).is_subset(features))
    }

    /// Like `indexed_words`, with only the first few rows of each name.
    pub fn sampled_words<'a>(&'a self, key: &str) -> impl Iterator<Item = IndexedWords<'a>> + use<'a> {
        self.indexed_words(key).groups().flat_map(|rows| rows.take(MOST_SAMPLES))
    }
}

/// The `reach` rows of an index on each side of where `key` is, or would be.
impl Catalog {
    pub fn names_around(&self, key: &str, reach: usize) -> Rows<'_, IndexedName<'_>> {
        self.rows().around(key, reach)
    }

    pub fn words_around(&self, key: &str, reach: usize) -> Rows<'_, IndexedWords<'_>> {
        self.rows().around(key, reach)
    }

    pub fn endings_around(&self, ending: &str, reach: usize) -> Rows<'_, IndexedEnding<'_>> {
        self.rows().around(ending, reach)
    }
}
