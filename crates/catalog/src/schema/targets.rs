//! Chips, toolchains, and how each builds for each.

use crate::Catalog;
use crate::cell::Slot;
use crate::key::Key;
use crate::keywords;
use crate::model::mask::Mask;
use crate::model::toolchain::{Driver, Kind, Lang};
use crate::model::version::Version;
use crate::rows::lookups;
use crate::table::Rule::{Bit, In, Name};
use crate::table::{Row, tables};

keywords! {
    /// Why a switch is no feature.
    pub enum Exclusion {
        Tuning = "tuning",
        Mode = "mode",
    }

    /// Whether hardware has a feature.
    pub enum Presence {
        Present = "present",
        Absent = "absent",
        Optional = "optional",
    }

    /// Whether a release was run, or its documents were read.
    pub enum BackendEvidence {
        Measured = "measured",
        Documented = "documented",
    }
}

tables! {
    from 0;

    /// Where facts come from.
    "sources" Source<'a> [name: &'a str] {
        title: &'a str,
        url: Option<&'a str>,
        licence: Option<&'a str>,
    }

    "toolchains" Toolchain<'a> [name: &'a str => Name] {
        title: &'a str,
        driver: Driver,
        /// How many numbers of a version name its release series.
        series: i64,
        /// When none is asked for, the lowest that builds the chip answers.
        preference: i64,
    }

    "toolchain_versions" ToolchainVersion<'a> [toolchain: &'a str => In("toolchains"), version: Version] {
        /// The position among this toolchain's versions, oldest first.
        rank: i64,
    }

    /// A namespace of features and their bits.
    "feature_sets" FeatureSet<'a> [name: &'a str => Name] {}

    "features" Feature<'a> [feature_set: &'a str => In("feature_sets"), name: &'a str => Name] {
        /// Permanent.
        bit: i64 => Bit,
    }

    /// What `dialect` calls a feature. With no feature, the spelling names none.
    "feature_spellings" FeatureSpelling<'a> [
        feature_set: &'a str => In("feature_sets"),
        dialect: &'a str => Name,
        spelling: &'a str,
        feature: Option<&'a str> => Name,
    ] {
        source: &'a str => In("sources"),
    }

    /// Switches that compilers list among features, but that are no fact about a chip.
    "excluded_features" ExcludedFeature<'a> [feature_set: &'a str => In("feature_sets"), name: &'a str] {
        kind: Exclusion,
        source: &'a str => In("sources"),
    }

    /// Each distinct set of features, once.
    "feature_masks" FeatureMask<'a> [id: i64] {
        feature_set: &'a str => In("feature_sets"),
        mask: Mask,
    }

    "arches" Arch<'a> [name: &'a str => Name] {
        kind: Kind,
        feature_set: &'a str => In("feature_sets"),
        /// The default, for chips that have none of their own.
        os: &'a str => Name,
    }

    "triples" Triple<'a> [name: &'a str => Name] {
        arch: &'a str => In("arches"),
        os: &'a str => Name,
        /// Whether `arch` and `os` alone choose this triple.
        is_default: bool,
        source: &'a str => In("sources"),
    }

    "data_layouts" DataLayout<'a> [id: i64] {
        layout: &'a str,
    }

    "families" Family<'a> [name: &'a str => Name] {
        vendor: Option<&'a str> => Name,
        title: &'a str,
        source: &'a str => In("sources"),
    }

    "chips" Chip<'a> [name: &'a str => Name] {
        vendor: Option<&'a str> => Name,
        family: Option<&'a str> => In("families"),
        /// The default arch.
        arch: &'a str => In("arches"),
        /// The default OS, where it is not the arch's.
        os: Option<&'a str> => Name,
        source: &'a str => In("sources"),
    }

    /// Each chip under its own name, and its variants such as `sm_90a`.
    "targets" Target<'a> [name: &'a str => Name] {
        chip: &'a str => In("chips"),
        /// What an AMD GPU object for it has in the low byte of `e_flags`.
        elf_mach: Option<i64>,
    }

    /// What the hardware has, as opposed to what some compiler enables for its name.
    "chip_features" ChipFeatures<'a> [chip: &'a str => In("chips"), arch: &'a str => In("arches")] {
        feature_mask: i64 => In("feature_masks"),
        /// The newest LLVM that knows the chip, or else the newest gcc.
        source: &'a str => In("sources"),
        /// The newest gcc, where both know it.
        second_source: Option<&'a str> => In("sources"),
    }

    /// Where the hardware differs from what the newest compilers enable.
    "feature_overrides" FeatureOverride<'a> [
        chip: &'a str => In("chips"),
        feature_set: &'a str,
        feature: &'a str => In("features"),
    ] {
        state: Presence,
        note: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// All that a feature implies.
    "implications" Implication<'a> [feature_set: &'a str, feature: &'a str => In("features")] {
        implies: i64 => In("feature_masks"),
        source: &'a str => In("sources"),
    }

    /// Names that compilers list, but that are no chip. `harvest` passes over them.
    "ignored_names" IgnoredName<'a> [name: &'a str] {
        reason: &'a str,
    }

    /// rustc's targets for a triple. A chip gets the first whose needs it meets.
    "rust_triples" RustTriple<'a> [triple: &'a str => In("triples"), rank: i64] {
        name: &'a str => Name,
        /// The features that its name implies, separated by spaces.
        needs: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// Another name that a compiler has for a chip, on one arch or on all.
    "aliases" Alias<'a> [name: &'a str => Name, arch: Option<&'a str> => In("arches")] {
        chip: &'a str => In("chips"),
        source: &'a str => In("sources"),
    }

    /// Machine code for the target `built` also runs on `chip`.
    "compatibility" Compatibility<'a> [chip: &'a str => In("chips"), built: &'a str => Name] {
        /// The `toolchain@version` from which this holds.
        since: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// A toolchain version that is known on an arch.
    "backends" Backend<'a> [
        arch: &'a str => In("arches"),
        toolchain: &'a str,
        version: Version => In("toolchain_versions"),
    ] {
        evidence: BackendEvidence,
        source: &'a str => In("sources"),
    }

    /// A set of forms. Most chips of an arch share one.
    "recipes" Recipe [id: i64] {}

    /// One way to ask a compiler for a target. See `model::template`.
    "forms" Form<'a> [
        recipe: i64 => In("recipes"),
        lang: Lang,
        triple: &'a str => In("triples"),
        /// Whether this form asks for PTX.
        ptx: bool,
    ] {
        /// This toolchain's name for `triple`, where it is another.
        passed_triple: Option<&'a str> => Name,
        effective_triple: Option<&'a str>,
        data_layout: Option<i64> => In("data_layouts"),
        flags: &'a str,
        no_sdk_flags: Option<&'a str>,
        selector: Option<&'a str>,
        /// What a user of these flags should be told.
        caveat: Option<&'a str>,
        /// The features that this triple turns off, whatever the chip.
        disables: Option<i64> => In("feature_masks"),
    }

    /// A toolchain version builds a target, under this name.
    "codegen_names" Codegen<'a> [
        target: &'a str => In("targets"),
        arch: &'a str,
        toolchain: &'a str,
        version: Version => In("backends"),
    ] {
        name: &'a str => Name,
        /// The processor that the compiler's output then names, where it is another.
        reported: Option<&'a str>,
        recipe: i64 => In("recipes"),
        feature_mask: Option<i64> => In("feature_masks"),
        /// The `toolchain@version` that features were carried from, where this one cannot be asked.
        features_from: Option<&'a str>,
    }

    /// A feature that this toolchain version takes after this target's name: a GPU's mode, or a modifier on 32-bit Arm.
    "target_modes" TargetMode<'a> [
        target: &'a str,
        arch: &'a str,
        toolchain: &'a str,
        version: Version => In("codegen_names"),
        feature: &'a str => Name,
    ] {
        /// Whether the switch's macro, where it has one, is defined on this target.
        has_macro: bool,
    }

    /// How a run of a toolchain's versions switches a feature on and off. See `model::template`.
    "switches" Switch<'a> [
        arch: &'a str => In("arches"),
        toolchain: &'a str => In("toolchains"),
        feature: &'a str => Name,
        first_version: Version,
    ] {
        last_version: Version,
        enable: &'a str,
        disable: Option<&'a str>,
        /// All that `enable` turns on.
        enables: i64 => In("feature_masks"),
        /// The macro that shows it: 1 or 0 on a GPU, defined or not on a CPU.
        macro_name: Option<&'a str>,
    }
}

// `heirs` has the lookups of codegen names, modes and switches.
lookups! {
    fn source(name: &str) -> Option<Source>;
    fn toolchain(name: &str) -> Option<Toolchain>;
    fn toolchain_versions(toolchain: &str) -> Rows<ToolchainVersion>;
    fn features(feature_set: &str) -> Rows<Feature>;
    fn feature(feature_set: &str, name: &str) -> Option<Feature>;
    fn spellings(feature_set: &str) -> Rows<FeatureSpelling>;
    fn spelling_meanings(feature_set: &str, dialect: &str, spelling: &str) -> Rows<FeatureSpelling>;
    fn excluded_feature(feature_set: &str, name: &str) -> Option<ExcludedFeature>;
    fn feature_mask(id: i64) -> Option<FeatureMask>;
    fn arch(name: &str) -> Option<Arch>;
    fn triple(name: &str) -> Option<Triple>;
    fn data_layout(id: i64) -> Option<DataLayout>;
    fn family(name: &str) -> Option<Family>;
    fn chip(name: &str) -> Option<Chip>;
    fn target(name: &str) -> Option<Target>;
    fn chip_features_by_arch(chip: &str) -> Rows<ChipFeatures>;
    fn chip_features(chip: &str, arch: &str) -> Option<ChipFeatures>;
    fn chip_overrides(chip: &str) -> Rows<FeatureOverride>;
    fn feature_overrides(chip: &str, feature_set: &str) -> Rows<FeatureOverride>;
    fn aliases(name: &str) -> Rows<Alias>;
    fn compatible_targets(chip: &str) -> Rows<Compatibility>;
    fn compatibility(chip: &str, built: &str) -> Option<Compatibility>;
    fn backends(arch: &str, toolchain: &str) -> Rows<Backend>;
    fn backend(arch: &str, toolchain: &str, version: Version) -> Option<Backend>;
    fn recipe_forms(recipe: i64) -> Rows<Form>;
    fn forms(recipe: i64, lang: Lang, triple: &str) -> Rows<Form>;
    fn form(recipe: i64, lang: Lang, triple: &str, ptx: bool) -> Option<Form>;
}

const BIT: usize = Feature::TABLE.position("bit");

impl Catalog {
    /// That of the chip's default arch, which validation has shown to exist.
    pub fn kind_of(&self, chip: Chip) -> Kind {
        self.arch(chip.arch).map_or(Kind::Cpu, |arch| arch.kind)
    }

    /// The features of a set that `mask` holds, in the order of their names.
    pub fn features_in(&self, feature_set: &str, mask: &Mask) -> Vec<Feature<'_>> {
        self.map_features(feature_set, mask, |feature| feature)
    }

    /// What `map` makes of each of [`Catalog::features_in`].
    #[inline]
    pub fn map_features<'a, T>(&'a self, feature_set: &str, mask: &Mask, map: impl Fn(Feature<'a>) -> T) -> Vec<T> {
        if mask.is_empty() {
            return Vec::new();
        }
        let mut all = Vec::with_capacity(mask.len());
        let is_held = |bit: Slot| mask.contains(bit.word() as usize);
        self.features(feature_set).each_having(BIT, is_held, |feature| all.push(map(feature)));
        all
    }

    /// Gives the bit of a feature of one set, by its name.
    #[inline]
    pub fn bit_finder<'a>(&'a self, feature_set: &str) -> impl Fn(&str) -> Option<usize> + use<'a> {
        let features = self.features(feature_set);
        move |name| features.clone().key(name).first_cell(BIT).map(|bit: i64| bit as usize)
    }

    /// The rows of any dialect that have this `spelling`.
    pub fn spelled_so(&self, feature_set: &str, spelling: &str) -> Vec<FeatureSpelling<'_>> {
        let column = const { FeatureSpelling::TABLE.position("spelling") };
        self.spellings(feature_set).having(column, |cell| cell.is(Key::Text(spelling)))
    }

    /// The first meaning of an alias, on whichever arch.
    pub fn alias(&self, name: &str) -> Option<Alias<'_>> {
        self.aliases(name).next()
    }
}

impl Toolchain<'_> {
    /// Whether it neither answers nor is offered as a remedy unless it is named. Overlays' toolchains come after these.
    pub fn answers_only_by_name(&self) -> bool {
        (100..1000).contains(&self.preference)
    }
}

impl Switch<'_> {
    pub fn holds_in(&self, version: Version) -> bool {
        (self.first_version..=self.last_version).contains(&version)
    }
}
