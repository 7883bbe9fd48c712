//! The quirks of each driver on each arch.

use crate::Catalog;
use crate::cell::words;
use crate::edits::Edits;
use crate::model::keyword::Keyword;
use crate::model::mask::Mask;
use crate::model::toolchain::Driver;
use crate::schema::{Arch, IndexedQuirk, Quirk};

pub(super) fn add(catalog: &Catalog, rows: &mut Edits) {
    for arch in catalog.rows::<Arch>() {
        let bit = catalog.bit_finder(arch.feature_set);
        let mask = |names: Option<&str>| -> Mask { words(names).filter_map(&bit).collect() };
        for (place, quirk) in (0..).zip(catalog.rows::<Quirk>()) {
            let Quirk { kind, feature, given, brings, switch_prefix, mended_in, note, .. } = quirk;
            let bears_on_arch = match quirk.arch {
                Some(own) => own == arch.name,
                None => feature.is_none() || !mask(feature).is_empty(),
            };
            if !bears_on_arch {
                continue;
            }
            for &driver in Driver::ALL.iter().filter(|&&driver| quirk.driver.is_none_or(|own| own == driver)) {
                rows.put(IndexedQuirk {
                    kind,
                    driver,
                    arch: arch.name,
                    place,
                    feature,
                    feature_mask: mask(feature),
                    given,
                    given_mask: mask(given),
                    brings,
                    brings_mask: mask(brings),
                    switch_prefix,
                    mended_in,
                    note,
                });
            }
        }
    }
}
