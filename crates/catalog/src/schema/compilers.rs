//! How compilers stand to each other, and where they depart from what their switches promise.

use super::BackendEvidence;
use crate::key::Key;
use crate::model::toolchain::Driver;
use crate::model::version::Version;
use crate::rows::lookups;
use crate::table::Rule::{In, Name};
use crate::table::{Row, tables};
use crate::{Catalog, keywords};

keywords! {
    pub enum QuirkKind {
        /// A feature stays on while one that implies it does, and one with no switch cannot be turned off.
        KeepsImplied = "keeps-implied",
        /// `feature` stays on unless it has a switch of its own that turns it off.
        NeedsOwnSwitch = "needs-own-switch",
        /// Where `given` is enabled, switching `feature` on also enables `brings`.
        Brings = "brings",
        /// The compiler reports only the features that it has options for, and uses the others unseen.
        ReportsOnlyOptions = "reports-only-options",
        /// A fallback adds no feature whose switch starts with `switch_prefix`.
        NeverAdded = "never-added",
        /// A chip with `feature` runs only code that was built with it.
        ThumbOnly = "thumb-only",
        /// It cannot switch single features, so a target with modifiers falls back, and may lose those asked for.
        NoModifiers = "no-modifiers",
        /// Switching `feature` on also enables `brings`, which is a part of it.
        Includes = "includes",
        /// Switching `feature` changes the data layout to that of the chips that have it so.
        ChangesLayout = "changes-layout",
        /// It refuses each `feature` beside any of `given`; with none given, on the whole arch.
        RefusedWith = "refused-with",
        /// It refuses each `feature` unless one of `given` is enabled; with no feature, the whole arch.
        RefusedWithout = "refused-without",
        /// Each `feature` needs one of `given`, and does not bring it along: the flags must name that too.
        NeedsNamed = "needs-named",
    }

    /// What a toolchain's vendor says of a chip. The toolchain may build it all the same.
    #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
    #[non_exhaustive]
    pub enum SupportStatus {
        /// The vendor supports some product with this chip.
        Supported = "supported",
        /// It does, and has said that this will end.
        Deprecated = "deprecated",
        /// It lists the chip as unsupported, or leaves it out of its list.
        Unsupported = "unsupported",
        /// No source says.
        Unknown = "unknown",
    }
}

tables! {
    from super::fleets::END;

    /// A release that derives from another, and follows its rules. With no harvested or documented files of its own,
    /// it builds all that its upstream does, or what its rows of `fork_arches` say.
    "forks" Fork<'a> [toolchain: &'a str, version: Version => In("toolchain_versions")] {
        upstream: &'a str,
        upstream_version: Version => In("toolchain_versions"),
        source: &'a str => In("sources"),
    }

    /// What a fork's release says of itself.
    "fork_releases" ForkRelease<'a> [toolchain: &'a str, version: Version => In("forks")] {
        /// The version that its LLVM reports, such as `19.0.0git`.
        llvm: &'a str,
        /// That of the AMD GPU code that it writes by default.
        code_object_version: Option<i64>,
        source: &'a str => In("sources"),
    }

    /// How a fork's release differs from its upstream on an arch. One that has such rows has no other arch.
    "fork_arches" ForkArch<'a> [toolchain: &'a str, version: Version => In("forks"), arch: &'a str => In("arches")] {
        evidence: BackendEvidence,
        /// The upstream version whose targets, flags and features it starts from, where that is not the fork's own.
        based_on: Option<Version>,
        /// More targets, separated by spaces. Each is built as the nearest upstream release builds it.
        adds: Option<&'a str>,
        lacks: Option<&'a str>,
        /// The features that it has no switch for.
        lacks_switches: Option<&'a str>,
        /// The upstream version whose data layouts it has, where that is another.
        layouts_of: Option<Version>,
        source: &'a str => In("sources"),
    }

    /// Another name that `toolchain` takes.
    "toolchain_aliases" ToolchainAlias<'a> [name: &'a str => Name] {
        toolchain: &'a str => In("toolchains"),
        source: &'a str => In("sources"),
    }

    /// The OS that a toolchain builds for where none is asked for, if that is not the arch's.
    "toolchain_systems" ToolchainSystem<'a> [toolchain: &'a str => In("toolchains")] {
        os: &'a str => Name,
        source: &'a str => In("sources"),
    }

    /// What a fork's `--version` has at the start of a word. With no `version`, the number after it is the version.
    "banner_marks" BannerMark<'a> [mark: &'a str] {
        toolchain: &'a str => In("toolchains"),
        version: Option<Version> => In("toolchain_versions"),
        source: &'a str => In("sources"),
    }

    /// What the vendor says of a chip in a run of versions. A row with no chip is for the arch's other chips.
    "vendor_support" VendorSupport<'a> [
        toolchain: &'a str,
        first_version: Version => In("toolchain_versions"),
        arch: &'a str => In("arches"),
        os: &'a str => Name,
        chip: Option<&'a str> => In("chips"),
    ] {
        last_version: Version,
        status: SupportStatus,
        note: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// With no driver or no arch, it holds for all.
    "quirks" Quirk<'a> [
        kind: QuirkKind,
        driver: Option<Driver>,
        arch: Option<&'a str> => In("arches"),
        /// The last three kinds take several here and in `given`, separated by spaces.
        feature: Option<&'a str>,
    ] {
        given: Option<&'a str>,
        brings: Option<&'a str> => Name,
        switch_prefix: Option<&'a str>,
        /// The driver's first release without it.
        mended_in: Option<Version>,
        note: &'a str,
        source: &'a str => In("sources"),
    }
}

lookups! {
    fn fork(toolchain: &str, version: Version) -> Option<Fork>;
    fn fork_release(toolchain: &str, version: Version) -> Option<ForkRelease>;
    fn toolchain_alias(name: &str) -> Option<ToolchainAlias>;
    fn toolchain_system(toolchain: &str) -> Option<ToolchainSystem>;
    fn vendor_support(toolchain: &str) -> Rows<VendorSupport>;
    fn quirks(kind: QuirkKind) -> Rows<Quirk>;
}

impl Catalog {
    /// Those of `vendor_support` that are about chips of `arch`.
    pub fn vendor_support_on(&self, toolchain: &str, arch: &str) -> Vec<VendorSupport<'_>> {
        let column = const { VendorSupport::TABLE.position("arch") };
        self.vendor_support(toolchain).having(column, |cell| cell.is(Key::Text(arch)))
    }
}
