//! CPUs that are named by their instructions: `armv8.2-a+sve`, `rv64gcv`, `rva22u64`, `avx2`, `cortex-a72+crypto`.
//!
//! A level is a chip, so each of these is a chip with modifiers. [`read`] is the one reader of them, whether they stand
//! for a device or for code.

mod head;
mod needs;

pub(crate) use needs::Needs;
use targetdb_catalog::Catalog;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::model::target::Modifiers;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::schema::{Arch, Chip};

use super::arm::{self, Fpu};
use super::features;
use crate::Problem;

/// A level, a feature, or a chip with extensions.
#[derive(Clone, Debug)]
pub(crate) struct Spelled<'a> {
    pub chip: Chip<'a>,
    pub arch: Arch<'a>,
    on: Mask,
    off: Mask,
    /// Those of `on` that were not named, but that compilers take a word for.
    unasked: Mask,
    /// Whether it names features and no level, as `avx2+fma` does. `chip` is then the arch's baseline.
    pub is_features_alone: bool,
}

/// Reads one word. None if it starts with no level, feature or CPU, or is only a CPU's name.
///
/// `arch` chooses among the arches that have the level or feature.
pub(crate) fn read<'a>(catalog: &'a Catalog, word: &str, arch: Option<&str>) -> Result<Option<Spelled<'a>>, Problem> {
    let word = word.to_ascii_lowercase();
    let Some((start, extensions)) = parts(&word) else { return Ok(None) };
    let found = match head::level(catalog, start, arch)? {
        Some(level) => Some(level),
        None if is_cpu(catalog, start) && extensions.is_empty() => None,
        None if is_cpu(catalog, start) => head::cpu(catalog, start, arch)?,
        None => head::feature(catalog, start, &extensions, arch)?,
    };
    let Some(mut spelled) = found else { return Ok(None) };
    for extension in extensions {
        match extension.strip_prefix("no") {
            Some(feature) if !has_feature(catalog, spelled.arch.feature_set, extension) => {
                spelled.switch_off(catalog, feature)?;
            }
            _ => spelled.switch_on(catalog, extension)?,
        }
    }
    Ok(Some(spelled))
}

/// Whether `word` is one for [`read`], which says what is wrong with its extensions.
pub(crate) fn is_spelled(catalog: &Catalog, word: &str) -> bool {
    !matches!(read(catalog, word, None), Ok(None))
}

/// Whether `name` is a compiler's name for a CPU.
pub(crate) fn is_cpu(catalog: &Catalog, name: &str) -> bool {
    let chip = catalog.chip(name).or_else(|| catalog.chip(catalog.alias(name)?.chip));
    chip.is_some_and(|chip| catalog.kind_of(chip) == Kind::Cpu)
}

/// The CPU arches that have a feature called `word`, in some toolchain's spelling.
pub(crate) fn arches_with_feature<'a>(catalog: &'a Catalog, word: &str) -> Vec<Arch<'a>> {
    let mut arches: Vec<Arch> = catalog.rows::<Arch>().filter(|arch| arch.kind == Kind::Cpu).collect();
    let mut sets: Vec<&str> = arches.iter().map(|arch| arch.feature_set).collect();
    sets.sort_unstable();
    sets.dedup();
    sets.retain(|set| has_feature(catalog, set, word));
    arches.retain(|arch| sets.contains(&arch.feature_set));
    arches
}

fn has_feature(catalog: &Catalog, set: &str, word: &str) -> bool {
    let is_own_name = catalog.feature(set, word).is_some() && catalog.excluded_feature(set, word).is_none();
    is_own_name || catalog.spelled_so(set, word).iter().any(|row| row.feature.is_some())
}

/// What comes before the first `+`, and after each. None where a `+` is part of a name or a modifier.
fn parts(word: &str) -> Option<(&str, Vec<&str>)> {
    if word.contains([':', ' ']) {
        return None;
    }
    let mut parts = word.split('+');
    let start = parts.next()?;
    let extensions: Vec<&str> = parts.collect();
    if extensions.contains(&"") { None } else { Some((start, extensions)) }
}

impl<'a> Spelled<'a> {
    fn new(chip: Chip<'a>, arch: Arch<'a>) -> Self {
        let none = Mask::default;
        Spelled { chip, arch, on: none(), off: none(), unasked: none(), is_features_alone: false }
    }

    /// What turns `chip` into this.
    pub(crate) fn modifiers(&self, catalog: &Catalog) -> Modifiers {
        let mut modifiers = Modifiers::new();
        for (mask, on) in [(&self.on, true), (&self.off, false)] {
            let names = features::names(catalog, self.arch.feature_set, mask);
            modifiers.extend(names.into_iter().map(|name| (name, on)));
        }
        modifiers
    }

    /// Adds a feature in any toolchain's spelling. As with a compiler, it undoes an earlier `+no`.
    fn switch_on(&mut self, catalog: &Catalog, word: &str) -> Result<(), Problem> {
        let set = self.arch.feature_set;
        if catalog.is_isa_level(word) {
            return Err(Problem::invalid(format!("{word} is a level, and no extension of {}", self.chip.name)));
        }
        let mut added = self.meaning(catalog, word)?;
        self.unasked = &self.unasked - &added;
        // From Armv8.4-A on, compilers take these two words for more.
        let more: &[&str] = match word {
            "crypto" => &["sha3", "sm4"],
            "fp16" => &["fp16fml"],
            _ => &[],
        };
        if set == "aarch64" && !more.is_empty() && self.is_armv8_4_or_later(catalog) {
            let more = &features::mask_of(catalog, set, more.iter().copied()) - &self.on;
            self.unasked |= &more;
            added |= &more;
        }
        self.off = &self.off - &features::closure(catalog, set, &added);
        self.on |= &added;
        Ok(())
    }

    /// Takes a feature away, with all that needs it. What those brought along stays.
    fn switch_off(&mut self, catalog: &Catalog, word: &str) -> Result<(), Problem> {
        let set = self.arch.feature_set;
        let removed = self.meaning(catalog, word)?;
        let lost = features::dependents(catalog, set, &removed);
        let brought = features::closure(catalog, set, &(&self.on & &lost));
        self.on = &(&self.on | &brought) - &lost;
        self.off |= &removed;
        Ok(())
    }

    fn meaning(&self, catalog: &Catalog, word: &str) -> Result<Mask, Problem> {
        let set = self.arch.feature_set;
        // gcc takes an FPU's name as an extension: `armv7-a+neon-vfpv4`.
        if set == arm::ARCH
            && let Some(fpu) = Fpu::named(word)
        {
            return Ok(features::mask_of(catalog, set, fpu.features.iter().copied()));
        }
        let names = features::meaning(catalog, set, word).map_err(|unknown| Problem::invalid(unknown.to_string()))?;
        Ok(features::mask_of(catalog, set, names))
    }

    fn is_armv8_4_or_later(&self, catalog: &Catalog) -> bool {
        let Some(level) = catalog.isa_level(self.chip.name, self.arch.name) else { return false };
        features::mask_of(catalog, "aarch64", ["v8.4a"]).is_subset(&needs::defining(catalog, level, self.arch))
    }
}
