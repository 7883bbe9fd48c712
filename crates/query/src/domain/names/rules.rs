//! The matcher's rules, in the order in which they apply.
//!
//! A chip's exact spelling needs none, and a microcontroller's part number has `part_numbers.rs`. Any other name goes through these lists:
//!
//! ```text
//! Reading                        ids, lspci's names, or else words        reading.rs
//!   WordReading                  a name whole, or else in parts           words.rs
//!     Spelling                   a whole name as a chip or an alias       spellings.rs
//!     FitRule, DesignRule        which of a whole name's matches count    whole.rs
//!     PartReading, TrailerRule   a part, and the words around its model   titles.rs
//! Preference                     one chip of those that are left          choice.rs
//! ```
//!
//! To add a rule, put a variant in its place here, and the compiler asks for its arm in the file on the right. Add the
//! name that needed it to `tests/fixtures/names.tsv`.

/// Declares enums whose variants are rules, each with `IN_ORDER`: its variants in the order of declaration.
macro_rules! rules {
    ($($(#[$doc:meta])* enum $list:ident { $($(#[$rule_doc:meta])* $rule:ident,)+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(super) enum $list {
            $($(#[$rule_doc])* $rule,)+
        }

        impl $list {
            pub(super) const IN_ORDER: &[Self] = &[$(Self::$rule),+];
        }
    )+};
}

rules! {
    /// The ways to read a name. The first that gives hits, or refuses the name, decides.
    enum Reading {
        /// Refuses `native`, which only the command line can know.
        Native,
        /// Refuses a line of lspci whose class is no GPU's: `00:00.0 Host bridge: AMD Renoir Root Complex`.
        OtherPciClass,
        /// A hypervisor's CPU type that no real CPU is called: `EPYC-Rome`.
        DistinctGuestType,
        /// The numbers that a CPU reports: `family 25 model 1`.
        CpuId,
        /// A PCI id, whatever stands beside it: `AMD Device [1002:7550]`.
        PciId,
        /// The name that lspci has for some ids: `GK208B [GeForce GT 730]`.
        LspciName,
        /// The same, as inxi or neofetch shortens it: `Intel 3rd Gen Core processor Graphics`, `AMD ATI Radeon RX 470/480`.
        ShortLspciName,
        /// Anything else, by [`WordReading`]: `RX 7900 XTX`.
        Words,
        /// Any other CPU type of a hypervisor: `kvm64`.
        GuestType,
    }

    /// The ways to read a name's words. The first that applies decides.
    enum WordReading {
        /// A name that a tool cut off is every GPU that starts so: `NVIDIA RTX 2000 Ada Gene...`.
        CutOff,
        /// A name that the catalog holds whole, or a version: `Radeon RX 6800`, `10.3.0`.
        Whole,
        /// A name with dots for its spaces: `AMD.EPYC.9754.128-Core.Processor`.
        Dotted,
        /// A driver's name for a hundred models is each of them: `Radeon HD 5700 Series`.
        Series,
        /// Refuses another function of a board: `Navi 31 HDMI/DP Audio`.
        BoardFunction,
        /// What the parts of a longer text agree on, each by [`PartReading`]: `Navi 48 [Radeon RX 9099]`.
        Parts,
    }

    /// The ways in which a whole name spells a chip or an alias. The first with hits decides.
    ///
    /// Products and code names are then looked up too, unless the name is a compute capability: `120` is no Core 5 120.
    enum Spelling {
        /// In any case and spacing: `GFX 906`.
        AllWords,
        /// Without the words that mean nothing: `compute capability 8.6`.
        WithoutNoise,
        /// Without its vendor too: `AMD gfx906`.
        WithoutVendor,
        /// Without its brands and memory size too: `Radeon gfx906`.
        ModelAlone,
    }

    /// Which of the catalog's names that fit a whole name count. Each applies to what the earlier ones left.
    enum FitRule {
        /// A letter joined to a number is no CPU that has them apart: `M480` is no Core i5 M 480.
        PartNumber,
        /// Two models are not one whose letter belongs to the first: `A10 M10` is no A10M-10.
        TwoModels,
        /// A name with just the brands asked for goes before longer ones: `Quadro 6000` is no Quadro RTX 6000.
        SameBrands,
        /// The named vendor's own product goes before another's that holds its chip: `NVIDIA A2` is not Google's a2.
        OwnVendor,
        /// A GPU that has no brand goes before another vendor's whose brands were left out: `A40` is no Arc Pro A40.
        NoBrand,
        /// A GPU with the memory asked for goes before a CPU: `3060 12GB` is no Xeon 3060.
        GpuMemory,
        /// A variant counts only if it is asked for, or alone: `Radeon HD 5870` is no Mobility Radeon HD 5870.
        NoVariant,
        /// A processor or a board with a suffix is another model: `Orange Pi Zero` is no Zero Plus.
        SameSuffixes,
        /// A model that is named for its count of cores is meant by that count: `GTX 560 Ti 448 Cores`.
        CoreCount,
        /// The product of the very name is the one meant, if the others add no chip: `H100 NVL` is not the H100 PCIe.
        SameWords,
    }

    /// How the designs and the products of one name stand to each other. Each applies to what the earlier ones left.
    enum DesignRule {
        /// A simulator's model counts only where nothing else fits: `GTX480` is the GeForce.
        RealHardware,
        /// A design goes before a CPU's name less its brands: `Haswell` is not a virtual machine's `Core (Haswell)`.
        DesignBeforeBrandedCpu,
        /// A code name for a CPU with a GPU means the CPU, unless compilers know the GPU by it: `Raphael`, `Carrizo`.
        CodeNameIsCpu,
        /// A design that is a product's lesser part is no rival to it: `GB10` is the GPU, though its CPU is named so.
        PartOfProduct,
    }

    /// The ways to read one part of a longer text. The first with hits decides.
    enum PartReading {
        /// All of it, unless it is a stray number or letter: `renoir` in `Radeon Graphics (radeonsi, renoir)`.
        AllWords,
        /// Less a board maker's words, and what [`TrailerRule`] lets follow a model: `ASUS TUF RTX 4090 Gaming OC`.
        Title,
    }

    /// Whether the words after a model leave it that model. The first that applies decides; with none, they do.
    enum TrailerRule {
        /// Not if a second model follows: `RTX 3090 or 4090`.
        SecondModel,
        /// Not if one may mark another function of the board: `RX 6800 for Ivy Bridge`.
        BoardFunction,
        /// Not if the first is joined to the model: `RX 6800X`.
        JoinedSuffix,
        /// A word of the vocabulary does only if it is a board maker's: `RX 6800 Gaming`, but not `GTX 1080 Super`.
        KnownWord,
        /// A number does only if it is a virtual GPU's profile: `NVIDIA A10-5Q`.
        Number,
        /// Letters with digits do if they are a board maker's code: `ASUS RTX 4090 O24G`.
        MakersCode,
        /// Any other word does, unless it is short or a slip for a known one: `Arc A310 ECO`, but not `RX 6800 XTT`.
        UnknownWord,
    }

    /// What chooses among a name's hits. Each keeps those that pass it, if any does. Several chips left are ambiguous.
    enum Preference {
        /// The chips that serve the arch asked for: `generic` with `arch` aarch64.
        Arch,
        /// The chips for whose arch the toolchain has a back end: `Jetson AGX Orin` is its CPU to gcc.
        Toolchain,
        /// A name that an overlay gives, as written, means nothing else: an overlay's own `A2`.
        OverlayName,
        /// Of a name that holds a CPU and a GPU, the one that it usually means: `g5.xlarge` is its GPU.
        PrimaryKind,
        /// Where sources differ over a former name, its vendor's word stands, with a warning: `Kalindi`.
        FormerName,
    }
}

/// Keeps the items that pass, if any does.
pub(crate) fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.len() > 1 && items.iter().any(&passes) {
        items.retain(passes);
    }
}
