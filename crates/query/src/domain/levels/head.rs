//! What comes before the first `+`: a level, a CPU or a feature.

use targetdb_catalog::Catalog;
use targetdb_catalog::cell::words;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::schema::{Arch, Baseline, IsaLevel};

use super::{Spelled, arches_with_feature, has_feature, needs};
use crate::domain::{arches, features, isa_string};
use crate::prose::listing;
use crate::{Candidate, Problem};

/// An Arm architecture, a RISC-V ISA string or profile, or the name of an arch that stands for its baseline.
pub(super) fn level<'a>(catalog: &'a Catalog, name: &str, arch: Option<&str>) -> Result<Option<Spelled<'a>>, Problem> {
    let name = match name {
        "aarch64" | "arm64" => "armv8-a",
        "riscv64" => "rv64gc",
        other => other,
    };
    if name.starts_with("rv") {
        return riscv(catalog, name);
    }
    if !name.starts_with("armv") {
        return Ok(None);
    }
    if catalog.is_isa_level(name) {
        return cpu(catalog, name, arch);
    }
    let wanted = arm_key(name);
    // People leave the profile out of `armv8.2`. Before Armv8, that would be a guess.
    let is_a_profile = |key: &str| key.strip_suffix('a') == Some(&wanted) && wanted.starts_with(['8', '9']);
    let is_meant = |level: &IsaLevel| {
        let key = arm_key(level.chip);
        key == wanted || is_a_profile(&key)
    };
    match catalog.rows::<IsaLevel>().filter(|level| level.chip.starts_with("armv")).find(is_meant) {
        Some(level) => cpu(catalog, level.chip, arch),
        None => Ok(None),
    }
}

/// `9a` for `armv9-a`, and for archspec's `armv9.0a`.
fn arm_key(name: &str) -> String {
    name.trim_start_matches("armv").replace(['-', '_'], "").replace(".0", "")
}

/// A compiler's name for a CPU, on `arch` if it serves that.
pub(super) fn cpu<'a>(catalog: &'a Catalog, name: &str, arch: Option<&str>) -> Result<Option<Spelled<'a>>, Problem> {
    let mut aliases = catalog.aliases(name);
    let alias = aliases.clone().find(|alias| alias.arch.is_none() || alias.arch == arch).or_else(|| aliases.next());
    let Some(chip) = catalog.chip(name).or_else(|| catalog.chip(alias?.chip)) else { return Ok(None) };
    let arch = arch.filter(|arch| arches::serves(catalog, chip, arch)).unwrap_or(chip.arch);
    Ok(Some(Spelled::new(chip, arches::get(catalog, arch)?)))
}

fn riscv<'a>(catalog: &'a Catalog, name: &str) -> Result<Option<Spelled<'a>>, Problem> {
    let (start, rest) = name.split_once('_').unwrap_or((name, ""));
    let parsed = isa_string::parse(name);
    if parsed.is_none() && !catalog.is_isa_level(start) {
        return Ok(None);
    }
    if isa_string::has_draft(name) {
        return Err(Problem::invalid(format!(
            "`{name}` has the draft of an extension, and only ratified ones are known"
        )));
    }
    let (level, extensions) = match parsed {
        Some((base, mut extensions)) => {
            // E is no feature: it is the want of I.
            extensions.retain(|extension| extension != "e");
            (nearest_riscv_level(catalog, name, base, &extensions)?, extensions)
        }
        None => (start, isa_string::extensions(rest)),
    };
    let Some(mut spelled) = cpu(catalog, level, None)? else { return Ok(None) };
    for extension in &extensions {
        spelled.switch_on(catalog, extension)?;
    }
    if let Some(level) = catalog.isa_level(level, spelled.arch.name) {
        spelled.on = &spelled.on - &needs::defining(catalog, level, spelled.arch);
    }
    Ok(Some(spelled))
}

/// The level with the most of `extensions` and no others. It has all that are part of the ABI, which have no switch.
fn nearest_riscv_level<'a>(
    catalog: &'a Catalog,
    name: &str,
    base: &str,
    extensions: &[String],
) -> Result<&'a str, Problem> {
    let mut named = features::mask_of(catalog, "riscv", [if base == "rv64" { "64bit" } else { "32bit" }]);
    for extension in extensions {
        let meaning = features::meaning(catalog, "riscv", extension);
        let meaning = meaning.map_err(|unknown| Problem::invalid(unknown.to_string()))?;
        named |= &features::mask_of(catalog, "riscv", meaning);
    }
    let wanted = features::closure(catalog, "riscv", &named);
    let of_abi = &wanted & &features::mask_of(catalog, "riscv", ["i", "f", "d"]);
    let own = |level: &IsaLevel| -> Mask { features::mask_of(catalog, "riscv", words(level.features)) };
    let suits = |level: &IsaLevel| own(level).is_subset(&wanted) && of_abi.is_subset(&own(level));
    let levels = catalog.rows::<IsaLevel>().filter(|level| level.chip.starts_with(base));
    match levels.filter(suits).max_by_key(|level| own(level).len()) {
        Some(level) => Ok(level.chip),
        None => {
            Err(Problem::invalid(format!("`{name}` has no ABI: its base is I with or without F and D, or E alone")))
        }
    }
}

/// The baseline of the arch that has this feature and the `others`, with the feature on.
pub(super) fn feature<'a>(
    catalog: &'a Catalog,
    word: &str,
    others: &[&str],
    arch: Option<&str>,
) -> Result<Option<Spelled<'a>>, Problem> {
    let mut arches = arches_with_feature(catalog, word);
    let has_others = |arch: &Arch| {
        let has = |word| has_feature(catalog, arch.feature_set, word);
        others.iter().all(|&word| has(word) || word.strip_prefix("no").is_some_and(has))
    };
    keep_if_any(&mut arches, |candidate| Some(candidate.name) == arch);
    keep_if_any(&mut arches, has_others);
    if arches.iter().any(|arch| arch.name == "aarch64") {
        arches.retain(|arch| arch.name != "arm");
    }
    let mut baselines: Vec<Baseline> = arches.iter().filter_map(|arch| catalog.baseline(arch.name)).collect();
    // Sorted by name, a 64-bit arch comes after its 32-bit relative.
    baselines.reverse();
    let set_of = |baseline: &Baseline| catalog.arch(baseline.arch).map(|arch| arch.feature_set);
    baselines.sort_by_key(set_of);
    baselines.dedup_by_key(|baseline| set_of(baseline));

    match baselines[..] {
        [] => Ok(None),
        [only] => {
            let Some(mut spelled) = cpu(catalog, only.chip, Some(only.arch))? else { return Ok(None) };
            spelled.is_features_alone = true;
            spelled.switch_on(catalog, word)?;
            Ok(Some(spelled))
        }
        _ => {
            let names = listing(baselines.iter().map(|baseline| baseline.arch), "and");
            let targets = listing(baselines.iter().map(|baseline| format!("{}+{word}", baseline.chip)), "or");
            let candidates = baselines.iter().map(|baseline| Candidate::of_chip(baseline.chip)).collect();
            Err(Problem::ambiguous(format!("{names} each have a feature `{word}`; write {targets}"), candidates))
        }
    }
}

fn keep_if_any(arches: &mut Vec<Arch>, is_kept: impl Fn(&Arch) -> bool) {
    if arches.iter().any(&is_kept) {
        arches.retain(is_kept);
    }
}
