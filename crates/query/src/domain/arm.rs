//! 32-bit Arm's floating-point units and ABIs, and the modifiers of `-mcpu`, as clang and gcc name them.

use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::{Catalog, keywords};

use super::features;
use crate::{Problem, suggest};

/// The name of the arch, and of its feature set.
pub const ARCH: &str = "arm";

keywords! {
    /// How code for 32-bit Arm computes with floats and passes them. `hard` links only with `hard`.
    #[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
    #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
    #[non_exhaustive]
    pub enum FloatAbi {
        /// No FPU is used.
        Soft = "soft",
        /// The FPU computes, and arguments are passed as with `soft`.
        Softfp = "softfp",
        /// The FPU computes, and arguments are passed in its registers.
        Hard = "hard",
    }
}

/// A value of `-mfpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fpu {
    pub name: &'static str,
    /// These imply the rest.
    pub features: &'static [&'static str],
}

/// Each comes before all that it includes.
const FPUS: [Fpu; 19] = [
    Fpu { name: "crypto-neon-fp-armv8", features: &["fp-armv8", "crypto"] },
    Fpu { name: "neon-fp-armv8", features: &["fp-armv8", "neon"] },
    Fpu { name: "neon-vfpv4", features: &["vfp4", "neon"] },
    Fpu { name: "neon-fp16", features: &["neon", "fp16"] },
    Fpu { name: "neon", features: &["neon"] },
    Fpu { name: "fp-armv8", features: &["fp-armv8"] },
    Fpu { name: "vfpv4", features: &["vfp4"] },
    Fpu { name: "fpv5-d16", features: &["fp-armv8d16"] },
    Fpu { name: "vfpv4-d16", features: &["vfp4d16"] },
    Fpu { name: "vfpv3-fp16", features: &["vfp3", "fp16"] },
    Fpu { name: "vfpv3", features: &["vfp3"] },
    Fpu { name: "vfpv3-d16-fp16", features: &["vfp3d16", "fp16"] },
    Fpu { name: "vfpv3-d16", features: &["vfp3d16"] },
    Fpu { name: "fpv5-sp-d16", features: &["fp-armv8d16sp"] },
    Fpu { name: "fpv4-sp-d16", features: &["vfp4d16sp"] },
    Fpu { name: "vfpv2", features: &["vfp2"] },
    Fpu { name: "vfpv3xd-fp16", features: &["vfp3d16sp", "fp16"] },
    Fpu { name: "vfpv3xd", features: &["vfp3d16sp"] },
    Fpu::NONE,
];

/// The other names that gcc, and LLVM's assembly, have for some of those.
const OTHER_FPU_NAMES: [(&str, &str); 6] = [
    ("vfp", "vfpv2"),
    ("vfp3", "vfpv3"),
    ("neon-vfpv3", "neon"),
    ("softvfp", "none"),
    ("fp-armv8-fullfp16-d16", "fpv5-d16"),
    ("fp-armv8-fullfp16-sp-d16", "fpv5-sp-d16"),
];

impl Fpu {
    pub const ALL: &[Fpu] = &FPUS;
    pub const NONE: Fpu = Fpu { name: "none", features: &[] };

    pub fn named(name: &str) -> Option<Fpu> {
        let other = OTHER_FPU_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        let name = other.map_or(name, |(_, usual)| usual);
        FPUS.into_iter().find(|fpu| fpu.name.eq_ignore_ascii_case(name))
    }

    /// Checks the value of an `fpu` parameter. `auto` is the same as leaving it out.
    pub(crate) fn parameter(wanted: Option<&str>) -> Result<Option<Fpu>, Problem> {
        let Some(wanted) = wanted.map(str::trim) else { return Ok(None) };
        if wanted.eq_ignore_ascii_case("auto") {
            return Ok(None);
        }
        match Fpu::named(wanted) {
            Some(fpu) => Ok(Some(fpu)),
            None => Err(Problem::invalid(suggest::not_among("fpu", wanted, FPUS.iter().map(|fpu| fpu.name)))),
        }
    }

    /// The largest that has nothing beyond `features`.
    pub fn within(catalog: &Catalog, features: &Mask) -> Fpu {
        let bit = catalog.bit_finder(ARCH);
        let has = |name: &&str| bit(name).is_some_and(|bit| features.contains(bit));
        FPUS.into_iter().find(|fpu| fpu.features.iter().all(has)).unwrap_or(Fpu::NONE)
    }

    /// The largest that an ISA level with these `features` can have.
    pub(crate) fn largest_of_level(catalog: &Catalog, features: &Mask) -> Fpu {
        let has = |name| has(catalog, features, name);
        let name = if has("aclass") {
            if has("v8") { "crypto-neon-fp-armv8" } else { "neon-vfpv4" }
        } else if has("rclass") {
            "vfpv3-d16-fp16"
        } else if has("mclass") {
            if has("dsp") || has("v8m.main") { "fpv5-d16" } else { "none" }
        } else if has("v5te") {
            "vfpv2"
        } else {
            "none"
        };
        Fpu::named(name).unwrap_or(Fpu::NONE)
    }

    /// All of its features.
    pub fn mask(self, catalog: &Catalog) -> Mask {
        closure(catalog, &mask(catalog, self.features))
    }

    /// The features of other FPUs that this one lacks, and all that needs those.
    pub(crate) fn beyond(self, catalog: &Catalog) -> Mask {
        let lacked = &(&FPUS[0].mask(catalog) - &self.mask(catalog)) - &mask(catalog, &REGISTERS);
        features::dependents(catalog, ARCH, &lacked)
    }
}

/// An FPU's version counts for all the precision and registers that there are: VFPv4 for singles, beside double
/// precision, is VFPv4-D16.
pub(crate) fn with_whole_fpu(catalog: &Catalog, features: &Mask) -> Mask {
    const VERSIONS: [(&str, &str, &str); 3] = [
        ("vfp3d16sp", "vfp3d16", "vfp3"),
        ("vfp4d16sp", "vfp4d16", "vfp4"),
        ("fp-armv8d16sp", "fp-armv8d16", "fp-armv8"),
    ];
    let mut all = features.clone();
    for (single, double, with_32_registers) in VERSIONS {
        if has(catalog, features, single) && has(catalog, features, "fp64") {
            let whole = if has(catalog, features, "d32") { with_32_registers } else { double };
            all |= &closure(catalog, &mask(catalog, &[whole]));
        }
    }
    all
}

/// The features that say only which registers there are. Helium needs them too, with or without an FPU.
pub(crate) const REGISTERS: [&str; 3] = ["fpregs", "fpregs16", "fpregs64"];

/// What `-mcpu=NAME+X` adds and `+noX` takes away.
#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    pub feature: &'static str,
    pub spelling: &'static str,
}

/// In the order in which they are written: each comes before those that it needs.
pub const MODIFIERS: [Modifier; 15] = [
    Modifier { feature: "crypto", spelling: "crypto" },
    Modifier { feature: "dotprod", spelling: "dotprod" },
    Modifier { feature: "bf16", spelling: "bf16" },
    Modifier { feature: "i8mm", spelling: "i8mm" },
    Modifier { feature: "fp16fml", spelling: "fp16fml" },
    Modifier { feature: "mve.fp", spelling: "mve.fp" },
    Modifier { feature: "mve", spelling: "mve" },
    Modifier { feature: "dsp", spelling: "dsp" },
    Modifier { feature: "fullfp16", spelling: "fp16" },
    Modifier { feature: "fp64", spelling: "fp.dp" },
    Modifier { feature: "vfp2sp", spelling: "fp" },
    Modifier { feature: "crc", spelling: "crc" },
    Modifier { feature: "pacbti", spelling: "pacbti" },
    Modifier { feature: "ras", spelling: "ras" },
    Modifier { feature: "sb", spelling: "sb" },
];

/// What `-march=LEVEL+X` adds beside an FPU. Each comes before those that it needs.
pub const LEVEL_EXTENSIONS: [&str; 4] = ["mve.fp", "mve", "dsp", "crc"];

/// Whether code for `triple` passes floats in the FPU's registers.
pub fn is_hard_float(triple: &str) -> bool {
    triple.ends_with("hf")
}

pub(crate) fn mask(catalog: &Catalog, names: &[&str]) -> Mask {
    features::mask_of(catalog, ARCH, names.iter().copied())
}

pub(crate) fn has(catalog: &Catalog, features: &Mask, name: &str) -> bool {
    features::bit(catalog, ARCH, name).is_some_and(|bit| features.contains(bit))
}

pub(crate) fn closure(catalog: &Catalog, features: &Mask) -> Mask {
    features::closure(catalog, ARCH, features)
}

/// These features, and all that need any of them.
pub(crate) fn needing(catalog: &Catalog, names: &[&str]) -> Mask {
    features::dependents(catalog, ARCH, &mask(catalog, names))
}

/// The fewest of `added` that switch all of it on.
pub(crate) fn topmost<'a>(catalog: &'a Catalog, added: &Mask) -> Vec<&'a str> {
    without_related(catalog, added, features::dependents)
}

/// The fewest of `removed` that switch all of it off.
pub(crate) fn bottommost<'a>(catalog: &'a Catalog, removed: &Mask) -> Vec<&'a str> {
    let mut named = removed - &mask(catalog, &REGISTERS);
    if has(catalog, removed, "fpregs") {
        // Without registers no part of an FPU is used, though LLVM does not say that `fp16` and `d32` need them.
        named = &named - &Fpu::NONE.beyond(catalog);
        named |= &mask(catalog, &["fpregs"]);
    }
    without_related(catalog, &named, features::closure)
}

/// Those of `features` that have no other of them among their `related`.
fn without_related<'a>(
    catalog: &'a Catalog,
    features: &Mask,
    related: fn(&Catalog, &str, &Mask) -> Mask,
) -> Vec<&'a str> {
    let stands_alone = |bit: &usize| (&related(catalog, ARCH, &Mask::from_iter([*bit])) & features).len() == 1;
    let alone: Mask = features.bits().filter(stands_alone).collect();
    catalog.features_in(ARCH, &alone).iter().map(|feature| feature.name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fpu_is_the_largest_within_its_own_features() {
        let catalog = targetdb_data::builtin();
        for fpu in FPUS {
            assert_eq!(Fpu::within(catalog, &fpu.mask(catalog)), fpu);
        }
    }
}
