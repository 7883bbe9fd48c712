//! The index of each arch's chips, with what rules a chip out as the base of a fallback in any release.

use std::collections::{BTreeMap, HashMap};

use crate::Catalog;
use crate::edits::Edits;
use crate::model::mask::Mask;
use crate::schema::{Chip, IndexedArch, Presence};

pub(super) fn add<'a>(catalog: &'a Catalog, chips: impl Iterator<Item = Chip<'a>>, rows: &mut Edits) {
    let mut disabled_by_recipe = HashMap::new();
    for chip in chips {
        let mut least_by_arch: BTreeMap<&str, Option<Mask>> = BTreeMap::new();
        for codegen in catalog.codegens(chip.name) {
            let least = least_by_arch.entry(codegen.arch).or_default();
            let Some(enabled) = mask(catalog, codegen.feature_mask) else { continue };
            let disabled =
                disabled_by_recipe.entry(codegen.recipe).or_insert_with(|| disabled(catalog, codegen.recipe));
            let enabled = &enabled - disabled;
            *least = Some(least.as_ref().unwrap_or(&enabled) & &enabled);
        }
        for (arch, least) in least_by_arch {
            let varying = varying(catalog, chip.name, arch);
            rows.put(IndexedArch { arch, chip: chip.name, least: &least.unwrap_or_default() - &varying, varying });
        }
    }
}

fn mask(catalog: &Catalog, id: Option<i64>) -> Option<Mask> {
    Some(catalog.feature_mask(id?)?.mask)
}

/// What any form of a recipe switches off.
fn disabled(catalog: &Catalog, recipe: i64) -> Mask {
    let mut all = Mask::default();
    for disabled in catalog.recipe_forms(recipe).filter_map(|form| mask(catalog, form.disables)) {
        all |= &disabled;
    }
    all
}

fn varying(catalog: &Catalog, chip: &str, arch: &str) -> Mask {
    let Some(arch) = catalog.arch(arch) else { return Mask::default() };
    let overrides = catalog.feature_overrides(chip, arch.feature_set);
    let overrides = overrides.filter(|row| matches!(row.state, Presence::Optional | Presence::Absent));
    overrides.map(|row| row.feature).filter_map(catalog.bit_finder(arch.feature_set)).collect()
}
