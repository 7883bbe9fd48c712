//! Which chips a toolchain's vendor supports. That is another fact than which it builds.

use std::collections::BTreeSet;

use targetdb_catalog::Catalog;
use targetdb_catalog::model::name::is_generic;
use targetdb_catalog::schema::{SupportStatus, VendorSupport};

use super::releases;
use super::releases::Release;
use crate::Warning;
use crate::warning::WarningCode;

/// A question about a GPU does not name the host's system. This is the one that warnings are about.
const USUAL_OS: &str = "linux";

/// The systems on which the vendor of `toolchain` lists chips of `arch`, in any release.
pub(crate) fn systems<'a>(catalog: &'a Catalog, toolchain: &str, arch: &str) -> BTreeSet<&'a str> {
    catalog.vendor_support_on(toolchain, arch).iter().map(|row| row.os).collect()
}

/// The row for `chip`, or else the one for the chips that have none. A generic target is no hardware, and has neither.
pub(crate) fn row<'a>(catalog: &'a Catalog, release: Release, os: &str, chip: &str) -> Option<VendorSupport<'a>> {
    among(&rows_about(catalog, release, chip), release, os)
}

/// Those that may be about `chip`, in any release of this one's toolchain.
fn rows_about<'a>(catalog: &'a Catalog, release: Release, chip: &str) -> Vec<VendorSupport<'a>> {
    if is_generic(chip) {
        return Vec::new();
    }
    let mut rows = catalog.vendor_support_on(release.backend.toolchain, release.backend.arch);
    rows.retain(|row| row.chip.is_none_or(|own| own == chip));
    rows
}

fn among<'a>(rows: &[VendorSupport<'a>], release: Release, os: &str) -> Option<VendorSupport<'a>> {
    let holds =
        |row: &&VendorSupport| row.os == os && (row.first_version..=row.last_version).contains(&release.version);
    rows.iter().filter(holds).min_by_key(|row| row.chip.is_none()).copied()
}

/// Warns unless the vendor supports `chip` in `release`. Where that is not known, the releases on either side decide.
pub(crate) fn warning(catalog: &Catalog, release: Release, chip: &str) -> Option<Warning> {
    let name = release.backend.toolchain;
    let arch = release.backend.arch;
    let rows = rows_about(catalog, release, chip);
    let status =
        |release: Release, os: &str| among(&rows, release, os).map_or(SupportStatus::Unknown, |row| row.status);
    let usual_status = |release: Release| status(release, USUAL_OS);
    if rows.is_empty() || usual_status(release) == SupportStatus::Supported {
        return None;
    }
    let mut all = releases::releases(catalog, arch, name);
    all.retain(|&other| usual_status(other) != SupportStatus::Unknown);
    let known = *all.iter().rfind(|other| other.version <= release.version)?;
    let next = all.iter().find(|other| other.version >= release.version);
    if next.into_iter().chain([&known]).any(|&other| usual_status(other) == SupportStatus::Supported) {
        return None;
    }

    let verdict = if usual_status(known) == SupportStatus::Deprecated { "deprecated" } else { "not supported" };
    let mut message = format!("{chip} is {verdict} by the vendor in {known} on {USUAL_OS}");
    if known.version != release.version {
        message += &format!(", and its status in {release} is not known");
    }
    message += "; the code compiles, but prebuilt libraries may lack it";

    for os in systems(catalog, name, arch) {
        if status(release, os) == SupportStatus::Supported {
            message += &format!("; it is supported on {os}");
        }
    }
    let is_supporting = |other: Release| usual_status(other) == SupportStatus::Supported;
    let supporting = releases::ranges(catalog, arch, catalog.toolchain(name)?, is_supporting);
    if !supporting.is_empty() {
        message += &format!("; on {USUAL_OS} it is supported in {name} {supporting}");
    }
    Some(Warning::new(WarningCode::VendorSupport, message))
}
