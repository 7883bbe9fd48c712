//! The names of a CPU that are no chip's and no product's: levels, features, and the names of archspec, EESSI and Kokkos.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::target::Modifiers;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::schema::{NamingScheme, SchemeName};

use super::levels::{self, Spelled};
use super::names::{self, Found, MatchedBy, Narrow};
use crate::warning::WarningCode;
use crate::{Code, Problem, Warning};

/// A shorter word, such as RISC-V's `m`, is too likely a slip to be taken for a feature.
const SHORTEST_FEATURE: usize = 3;

/// What such a name stands for.
pub(super) struct Meaning<'a> {
    pub found: Found<'a>,
    pub modifiers: Modifiers,
    pub warning: Option<Warning>,
}

/// Whether `name` is read here before it is searched for, since the search would take it for a list or drop a part.
pub(crate) fn goes_first(catalog: &Catalog, name: &str) -> bool {
    if name.contains('/') {
        return catalog.named_in_scheme(name).is_some();
    }
    let starts_with = |start: &str| name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    if starts_with("armv") || starts_with("rv") {
        return levels::is_spelled(catalog, name);
    }
    // `znver3+a100` is a list of two devices.
    name.contains('+') && matches!(levels::read(catalog, name, None), Ok(Some(_)))
}

/// Reads a name that [`goes_first`].
pub(super) fn read<'a>(catalog: &'a Catalog, name: &str, narrow: Narrow) -> Result<Meaning<'a>, Problem> {
    after_search(catalog, name, narrow, Problem::unknown("device", name, Vec::new()))
}

/// Reads a name for which the search gave this `failure`. That stands, unless the name is one of these.
pub(super) fn after_search<'a>(
    catalog: &'a Catalog,
    name: &str,
    narrow: Narrow,
    failure: Problem,
) -> Result<Meaning<'a>, Problem> {
    if !matches!(failure.code(), Code::Unknown | Code::Ambiguous) || narrow.kind == Some(Kind::Gpu) {
        return Err(failure);
    }
    let mut meaning = None;
    if failure.code() == Code::Unknown && name.len() >= SHORTEST_FEATURE {
        let word = kokkos_level(catalog, name).unwrap_or(name);
        if let Some(spelled) = levels::read(catalog, word, narrow.arch)? {
            meaning = of_spelled(catalog, &spelled, name, narrow);
        }
    }
    // Case counts: archspec's `k10` is not the Tesla `K10`.
    if meaning.is_none()
        && let Some(row) = catalog.named_in_scheme(name)
    {
        meaning = of_scheme_name(catalog, row, narrow, &failure);
    }
    meaning.ok_or(failure)
}

fn of_spelled<'a>(catalog: &'a Catalog, spelled: &Spelled<'a>, name: &str, narrow: Narrow) -> Option<Meaning<'a>> {
    let mut found = names::find(catalog, spelled.chip.name, narrow).ok()?;
    found.hit.arch = Some(spelled.arch.name);
    if spelled.is_features_alone {
        found.hit.how = MatchedBy::Features;
    } else if name != spelled.chip.name {
        found.hit.how = MatchedBy::Spelling;
    }
    Some(Meaning { found, modifiers: spelled.modifiers(catalog), warning: None })
}

fn of_scheme_name<'a>(
    catalog: &'a Catalog,
    row: SchemeName<'a>,
    narrow: Narrow,
    failure: &Problem,
) -> Option<Meaning<'a>> {
    let others: Vec<&str> = failure.candidates().iter().filter_map(|candidate| candidate.chip.as_deref()).collect();
    // `arch` or `toolchain` has ruled this chip out.
    if !others.is_empty() && !others.contains(&row.chip) {
        return None;
    }
    let mut found = names::find(catalog, row.chip, narrow).ok()?;
    found.hit.arch = Some(row.arch);
    found.hit.how = MatchedBy::Spelling;
    found.hit.name = Some(row.name);

    let mut warning = None;
    if row.scheme == NamingScheme::Archspec && row.name != row.chip {
        let mut message = format!("`{}` is taken as archspec means it, for {} on {}", row.name, row.chip, row.arch);
        let others: Vec<&str> = others.into_iter().filter(|&chip| chip != row.chip).collect();
        if !others.is_empty() {
            message += &format!("; it may also be {}", crate::prose::listing(others, "or"));
        }
        warning = Some(Warning::new(WarningCode::Caveat, message));
    }
    Some(Meaning { found, modifiers: Modifiers::new(), warning })
}

/// `armv8.1-a` for `ARMV81`, `Kokkos_ARCH_ARMV81` or `-DKokkos_ARCH_ARMV81=ON`.
fn kokkos_level<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a str> {
    let arch = names::kokkos_arch(catalog, &names::terms(catalog, &plain(name)))?;
    if arch.kind == Kind::Cpu && arch.chips.is_none() { arch.builds } else { None }
}
