//! What the parameters of `resolve` come to for amd-ocl.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::{Driver, Kind};
use targetdb_catalog::model::version::Version;
use targetdb_catalog::schema::{AmdOclArch, Toolchain, ToolchainVariant};

use super::Table;
use crate::ask::resolve::ResolveOptions;
use crate::domain::releases::{Choice, Fit};
use crate::domain::toolchain_list::ToolchainList;
use crate::domain::{arches, releases};
use crate::prose::listing;
use crate::{Problem, suggest};

/// amd-ocl, if `options` name it or one of its GPU arches.
///
/// A CPU arch implies none: `x86-64` is more likely a slip for `x86_64`.
pub(super) fn toolchain<'a>(catalog: &'a Catalog, options: &ResolveOptions, named: &ToolchainList<'a>) -> Choice<'a> {
    if options.toolchain.is_some() {
        return named.only().filter(|(toolchain, _)| toolchain.driver == Driver::AmdOcl);
    }
    let is = |wanted: &Option<String>, name: &str| wanted.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(name));
    for table in catalog.rows::<AmdOclArch>() {
        let is_named = is(&options.arch, table.arch) || is(&options.triple, table.triple_linux);
        if is_named && catalog.arch(table.arch).is_some_and(|arch| arch.kind == Kind::Gpu) {
            return catalog.toolchain(table.toolchain).map(|toolchain| (toolchain, None));
        }
    }
    None
}

pub(super) fn variant<'a>(
    catalog: &'a Catalog,
    toolchain: Option<&str>,
    wanted: Option<&str>,
) -> Result<Option<&'a str>, Problem> {
    let Some(wanted) = wanted else { return Ok(None) };
    let all = catalog.rows::<ToolchainVariant>();
    let own = catalog.toolchain_variants(toolchain.unwrap_or_default());
    if own.is_empty() {
        let known = listing(all.map(|variant| format!("{} ({})", variant.toolchain, variant.name)), "and");
        return Err(Problem::invalid(format!("`variant` goes with a `toolchain` that has variants: {known}")));
    }
    suggest::choose("variant", wanted, own.map(|variant| variant.name)).map(Some)
}

pub(super) fn tables<'a>(
    catalog: &'a Catalog,
    toolchain: Toolchain,
    version: Option<Version>,
) -> Result<Vec<Table<'a>>, Problem> {
    let all = catalog.rows::<AmdOclArch>().filter(|arch| arch.toolchain == toolchain.name);
    let mut tables = Vec::new();
    for arch in all.clone() {
        if let Some(&(release, fit)) = releases::candidates(catalog, arch.arch, Some((toolchain, version))).first()
            && release.version == arch.version
        {
            tables.push(Table { arch, fit });
        }
    }
    tables.sort_by_key(|table| table.arch.preference);
    if tables.is_empty() {
        let mut known: Vec<_> = all.map(|arch| Table { arch, fit: Fit::Same }.release()).collect();
        known.sort();
        known.dedup();
        let detail = format!(
            "that version of {} is older than all that are known; use {}",
            toolchain.name,
            listing(&known, "or")
        );
        return Err(Problem::unsupported(detail, known));
    }
    Ok(tables)
}

/// The table that `arch` or `triple` names, and whether the host is Windows.
pub(super) fn place<'a>(
    catalog: &Catalog,
    tables: &[Table<'a>],
    options: &ResolveOptions,
) -> Result<(Option<Table<'a>>, bool), Problem> {
    let os = options.os.as_deref().map(|os| suggest::choose("os", os, ["linux", "windows"].into_iter())).transpose()?;
    let arch = arches::parameter(catalog, options.arch.as_deref())?;
    let named = arch.map(|arch| table_of(tables, arch)).transpose()?;
    let Some(wanted) = options.triple.as_deref() else { return Ok((named, os == Some("windows"))) };

    let known = tables.iter().flat_map(|table| [table.arch.triple_linux, table.arch.triple_windows]);
    let triple = suggest::choose("triple", wanted, known)?;
    for &table in tables.iter().filter(|table| arch.is_none_or(|arch| arch == table.arch.arch)) {
        for (host, own) in [("linux", table.arch.triple_linux), ("windows", table.arch.triple_windows)] {
            if own == triple && os.is_none_or(|os| os == host) {
                return Ok((Some(table), host == "windows"));
            }
        }
    }
    Err(Problem::invalid(format!("{triple} has another arch or os: leave `arch` and `os` out")))
}

fn table_of<'a>(tables: &[Table<'a>], arch: &str) -> Result<Table<'a>, Problem> {
    tables.iter().copied().find(|table| table.arch.arch == arch).ok_or_else(|| {
        let known = listing(tables.iter().map(|table| table.arch.arch), "and");
        Problem::unsupported(format!("this toolchain does not build for {arch}; its arches are {known}"), Vec::new())
    })
}
