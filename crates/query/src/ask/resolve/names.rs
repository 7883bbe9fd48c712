//! What archspec and EESSI call a CPU.

use serde::{Deserialize, Serialize};
use targetdb_catalog::schema::NamingScheme;

use super::hardware::Hardware;
use super::request::Request;

/// Other projects' names for a CPU: its own, or else the best one whose code runs on it. Null where there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct CpuNames {
    /// archspec's, which is also Spack's `target`: `zen3`.
    pub archspec: Option<String>,
    /// Whether `archspec` is the chip's own name.
    pub archspec_exact: Option<bool>,
    /// EESSI's CPU target: `x86_64/amd/zen3`.
    pub eessi: Option<String>,
    /// Whether `eessi` is the chip's own name.
    pub eessi_exact: Option<bool>,
}

struct Name<'a> {
    name: &'a str,
    is_exact: bool,
}

impl CpuNames {
    /// None for a GPU, and for a CPU whose features are not known.
    pub(super) fn of(request: &Request) -> Option<CpuNames> {
        let hardware = request.hardware.as_ref()?;
        let archspec = name_in(NamingScheme::Archspec, request, hardware);
        let eessi = name_in(NamingScheme::Eessi, request, hardware);
        Some(CpuNames {
            archspec_exact: archspec.as_ref().map(|found| found.is_exact),
            archspec: archspec.map(|found| found.name.into()),
            eessi_exact: eessi.as_ref().map(|found| found.is_exact),
            eessi: eessi.map(|found| found.name.into()),
        })
    }
}

fn name_in<'a>(scheme: NamingScheme, request: &Request<'a>, hardware: &Hardware) -> Option<Name<'a>> {
    let Request { catalog, chip, arch, .. } = *request;
    // A chip keeps its own name unless it is known to lack an optional feature of that.
    if !request.adds_to_level()
        && let Some(own) = catalog.scheme_name(arch.name, scheme, chip.name)
        && own.needs.is_subset(&(&hardware.has | &hardware.optional))
    {
        return Some(Name { name: own.name, is_exact: true });
    }
    let rows = catalog.scheme_names_within(arch.name, scheme, &hardware.has);
    let best = rows
        .iter()
        .filter(|row| row.vendor.is_none() || row.vendor == chip.vendor)
        .max_by_key(|row| row.needs.len())?;
    Some(Name { name: best.name, is_exact: false })
}
