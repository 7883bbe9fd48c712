//! The features that a CPU needs for each of archspec's and EESSI's names.

use crate::Catalog;
use crate::cell::words;
use crate::edits::Edits;
use crate::model::mask::Mask;
use crate::schema::{IndexedSchemeName, NamingScheme, SchemeName};

pub(super) fn add(catalog: &Catalog, rows: &mut Edits) {
    for row in catalog.rows::<SchemeName>() {
        if let Some(needs) = needs(catalog, row) {
            let SchemeName { arch, scheme, chip, name, vendor, .. } = row;
            rows.put(IndexedSchemeName { arch, scheme, chip, name, vendor, needs });
        }
    }
}

/// None where the chip's features are not known.
fn needs(catalog: &Catalog, row: SchemeName) -> Option<Mask> {
    let set = catalog.arch(row.arch)?.feature_set;
    let own = catalog.feature_mask(catalog.chip_features(row.chip, row.arch)?.feature_mask)?.mask;
    let mut needs = &own - &mask_of(catalog, set, catalog.inert_features(set).map(|inert| inert.feature));

    // EESSI chooses by a few features, and compilers add to a level what its chips need not have.
    let level = catalog.isa_level(row.chip, row.arch);
    if row.scheme == NamingScheme::Eessi || level.is_some() {
        needs = &needs - &mask_of(catalog, set, catalog.unemitted_features(set).map(|unemitted| unemitted.feature));
    }
    let defining = words(level.and_then(|level| level.features));
    Some(&needs | &mask_of(catalog, set, defining.chain(words(row.needs))))
}

fn mask_of<'n>(catalog: &Catalog, set: &str, names: impl Iterator<Item = &'n str>) -> Mask {
    names.filter_map(catalog.bit_finder(set)).collect()
}
