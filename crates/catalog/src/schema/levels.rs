//! ISA levels, and what other projects call CPUs.

use crate::key::Key;
use crate::keywords;
use crate::rows::lookups;
use crate::table::Rule::In;
use crate::table::{Row, tables};

keywords! {
    /// A project with its own names for CPUs.
    pub enum NamingScheme {
        Archspec = "archspec",
        Eessi = "eessi",
    }
}

tables! {
    from super::cuda::END;

    /// A chip that compilers take as an architecture and not as a processor: `armv8.2-a`, `rv64gc`.
    "isa_levels" IsaLevel<'a> [chip: &'a str => In("chips"), arch: &'a str => In("arches")] {
        /// Those that define it, separated by spaces.
        features: Option<&'a str>,
        /// The template that `harvest` tries with clang and gcc, less the triple.
        c_flags: &'a str,
        /// The same, for llc.
        llc_flags: Option<&'a str>,
        /// rustc's targets that are this level, separated by spaces.
        rust_targets: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// The chip to which a feature that is named alone, such as `avx2`, is added.
    "baselines" Baseline<'a> [arch: &'a str => In("arches")] {
        chip: &'a str => In("chips"),
        source: &'a str => In("sources"),
    }

    /// What a scheme calls a chip.
    "scheme_names" SchemeName<'a> [
        arch: &'a str => In("arches"),
        scheme: NamingScheme,
        chip: &'a str => In("chips"),
    ] {
        name: &'a str,
        /// The only vendor whose other chips get this name.
        vendor: Option<&'a str>,
        /// The features that the scheme asks of a CPU, beyond the chip's own; separated by spaces.
        needs: Option<&'a str>,
        source: &'a str => In("sources"),
    }
}

lookups! {
    fn isa_levels(chip: &str) -> Rows<IsaLevel>;
    fn isa_level(chip: &str, arch: &str) -> Option<IsaLevel>;
    fn baseline(arch: &str) -> Option<Baseline>;
}

impl crate::Catalog {
    pub fn is_isa_level(&self, chip: &str) -> bool {
        !self.isa_levels(chip).is_empty()
    }

    /// The first row of any scheme that has this `name`, case and all.
    pub fn named_in_scheme(&self, name: &str) -> Option<SchemeName<'_>> {
        let column = const { SchemeName::TABLE.position("name") };
        self.rows().having(column, |cell| cell.is(Key::Text(name))).first().copied()
    }
}
