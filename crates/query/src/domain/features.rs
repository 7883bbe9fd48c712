//! Features, and the masks that hold them.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::model::target::Modifiers;
use targetdb_catalog::schema::FeatureSet;

use crate::{Problem, suggest};

pub fn set_names(catalog: &Catalog) -> impl Iterator<Item = &str> + Clone {
    catalog.rows::<FeatureSet>().map(|set| set.name)
}

/// The mask that a row refers to.
pub fn mask(catalog: &Catalog, id: Option<i64>) -> Option<Mask> {
    Some(catalog.feature_mask(id?)?.mask)
}

/// What the hardware has, as opposed to what some compiler enables.
pub fn of_chip(catalog: &Catalog, chip: &str, arch: &str) -> Option<Mask> {
    mask(catalog, catalog.chip_features(chip, arch).map(|row| row.feature_mask))
}

pub fn bit(catalog: &Catalog, set: &str, name: &str) -> Option<usize> {
    catalog.bit_finder(set)(name)
}

/// The bits of those of `names` that are features.
pub fn mask_of<'n>(catalog: &Catalog, set: &str, names: impl IntoIterator<Item = &'n str>) -> Mask {
    let mut names = names.into_iter().peekable();
    if names.peek().is_none() {
        return Mask::default();
    }
    names.filter_map(catalog.bit_finder(set)).collect()
}

/// The features that `modifiers` switch on, or off.
pub(crate) fn modified(catalog: &Catalog, set: &str, modifiers: &Modifiers, on: bool) -> Mask {
    let names = modifiers.iter().filter(|(_, state)| **state == on).map(|(name, _)| name.as_str());
    mask_of(catalog, set, names)
}

/// `features` and all that they imply.
pub fn closure(catalog: &Catalog, set: &str, features: &Mask) -> Mask {
    catalog.with_implied(set, features)
}

/// `features` and all that imply any of them.
pub fn dependents(catalog: &Catalog, set: &str, features: &Mask) -> Mask {
    catalog.with_implying(set, features)
}

/// Some features, and what those require beyond LLVM's implications. Some compilers add it.
pub fn with_required(catalog: &Catalog, set: &str, features: &Mask) -> Mask {
    let rules: &[(&[&str], &[&str])] = match set {
        "aarch64" => {
            &[(&["v8.4a", "fullfp16"], &["fp16fml"]), (&["v8r", "fullfp16"], &["fp16fml"]), (&["pauth-lr"], &["pauth"])]
        }
        "riscv" => &[
            (&["c", "d"], &["zcd"]),
            (&["32bit", "c", "f"], &["zcf"]),
            (&["32bit", "zce", "f"], &["zcf"]),
            (&["zba", "zbb", "zbs"], &["b"]),
        ],
        "x86" => &[(&["sse4.2"], &["crc32", "popcnt"]), (&["avx"], &["xsave"])],
        _ => &[],
    };
    let mut all = features.clone();
    for (given, required) in rules {
        if mask_of(catalog, set, given.iter().copied()).is_subset(features) {
            all |= &mask_of(catalog, set, required.iter().copied());
        }
    }
    if set == "riscv" {
        all |= &mask_of(catalog, set, amounted_to_on_riscv(catalog, &all));
    }
    all
}

/// C is Zca with the compressed loads of each kind of float that there is, and a privileged extension has CSRs.
fn amounted_to_on_riscv(catalog: &Catalog, features: &Mask) -> Vec<&'static str> {
    let all = catalog.features_in("riscv", features);
    let has = |name: &str| all.iter().any(|feature| feature.name == name);
    let lacks_zcf = has("32bit") && has("f") && !has("zcf");
    let lacks_zcd = has("d") && !has("zcd");
    let mut names = Vec::new();
    if has("zca") && !lacks_zcf && !lacks_zcd {
        names.push("c");
    }
    if all.iter().any(|feature| feature.name.starts_with('s')) {
        names.push("zicsr");
    }
    names
}

/// The features that `dialect` means by `spelling`.
pub fn in_dialect<'a>(catalog: &'a Catalog, set: &str, dialect: &str, spelling: &str) -> Vec<&'a str> {
    let rows = catalog.spelling_meanings(set, dialect, spelling);
    let known = |name: &str| catalog.feature(set, name).map(|feature| feature.name);
    let mut names: Vec<&str> = if rows.is_empty() {
        known(spelling).into_iter().collect()
    } else {
        rows.filter_map(|row| known(row.feature?)).collect()
    };
    names.retain(|name| catalog.excluded_feature(set, name).is_none());
    names
}

/// The features that a person means by `word`: its own name, or what all dialects that have it agree on.
pub(crate) fn meaning<'a>(catalog: &'a Catalog, set: &str, word: &str) -> Result<Vec<&'a str>, Problem> {
    if let Some(feature) = catalog.feature(set, word) {
        return Ok(vec![feature.name]);
    }
    let own_names = catalog.features(set).map(|feature| feature.name);
    let unknown = match suggest::find(&format!("{set} feature"), word, own_names) {
        Ok(name) => return Ok(vec![name]),
        Err(unknown) => unknown,
    };
    let rows = catalog.spellings(set).filter(|row| row.spelling.eq_ignore_ascii_case(word));
    let mut meanings =
        rows.map(|row| in_dialect(catalog, set, row.dialect, row.spelling)).filter(|names| !names.is_empty());
    let mut agreed = meanings.next().unwrap_or_default();
    for meaning in meanings {
        agreed.retain(|name| meaning.contains(name));
    }
    if agreed.is_empty() { Err(unknown) } else { Ok(agreed) }
}

/// The features in `mask`, by name.
pub fn names(catalog: &Catalog, set: &str, mask: &Mask) -> Vec<String> {
    catalog.map_features(set, mask, |feature| feature.name.into())
}
