//! AMD's OpenCL compiler library, which cannot be run: its answers are the rows of its tables.

mod listing;
mod options;
mod pick;

pub use listing::{FlagSet, Library, LibraryArch};
use pick::Pick;
use targetdb_catalog::Catalog;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::model::target::TargetId;
use targetdb_catalog::model::version::Version;
use targetdb_catalog::schema::{AmdOclArch, AmdOclRow, Chip};

use super::{Evidence, Lang, Match, Resolution, ResolveOptions};
use crate::domain::overlays::Subject;
use crate::domain::releases::{Fit, Release};
use crate::domain::toolchain_list::ToolchainList;
use crate::domain::{arches, features, former_names, names, overlays, releases};
use crate::heritage::amd_ocl::Details;
use crate::prose::listing;
use crate::warning::WarningCode;
use crate::{Problem, Warning, owned};

/// One table of the toolchain, and how its version stands to the one asked for.
#[derive(Clone, Copy)]
struct Table<'a> {
    arch: AmdOclArch<'a>,
    fit: Fit,
}

impl<'a> Table<'a> {
    fn rows(self, catalog: &'a Catalog) -> impl Iterator<Item = AmdOclRow<'a>> + Clone {
        catalog.amd_ocl_rows(self.arch.arch, self.arch.toolchain, self.arch.version)
    }

    /// The default row of a name, or its last where it has none.
    fn named(self, catalog: &'a Catalog, name: &str) -> Option<AmdOclRow<'a>> {
        self.rows(catalog).filter(|row| row.chip_name == name).max_by_key(|row| row.default_chip)
    }

    fn release(self) -> String {
        format!("{}@{}", self.arch.toolchain, self.arch.version)
    }
}

/// The options of a question to amd-ocl, checked.
pub struct Question<'a> {
    catalog: &'a Catalog,
    version: Option<Version>,
    /// Every table, the usual ones first.
    tables: Vec<Table<'a>>,
    /// The one that was asked for.
    table: Option<Table<'a>>,
    windows: bool,
    variant: Option<&'a str>,
    narrow: names::Narrow<'a>,
}

impl<'a> Question<'a> {
    /// None when `options` are for another toolchain.
    pub fn new(catalog: &'a Catalog, options: &ResolveOptions) -> Result<Option<Self>, Problem> {
        Question::with_toolchains(catalog, options, &ToolchainList::parse(catalog, options.toolchain.as_deref())?)
    }

    /// Like `new`, where the `toolchain` of `options` has been read.
    pub(super) fn with_toolchains(
        catalog: &'a Catalog,
        options: &ResolveOptions,
        toolchains: &ToolchainList<'a>,
    ) -> Result<Option<Self>, Problem> {
        let asked = options::toolchain(catalog, options, toolchains);
        let variant =
            options::variant(catalog, asked.map(|(toolchain, _)| toolchain.name), options.variant.as_deref())?;
        let Some((toolchain, version)) = asked else { return Ok(None) };
        let tables = options::tables(catalog, toolchain, version)?;
        let lang = options.lang.unwrap_or_default();
        if lang != Lang::Direct {
            let detail = format!("{} has no form for {}: leave `lang` out", toolchain.name, lang.name());
            return Err(Problem::unsupported(detail, Vec::new()));
        }
        let (table, windows) = options::place(catalog, &tables, options)?;
        let narrow = names::Narrow {
            vendor: names::vendor(catalog, options.vendor.as_deref())?,
            kind: names::chip_kind(options.kind.as_deref())?,
            ..Default::default()
        };
        Ok(Some(Question { catalog, version, tables, table, windows, variant, narrow }))
    }

    pub(super) fn answer(&self, query: &str) -> Result<Resolution, Problem> {
        names::check_length(query)?;
        let Pick { table, row, name, modifiers, unread } = pick::pick(self, query)?;
        let catalog = self.catalog;
        let chip: Chip = catalog.chip(name.chip).ok_or_else(|| Problem::unknown("chip", name.chip, Vec::new()))?;
        let arch = arches::get(catalog, row.arch)?;
        let details = Details::new(catalog, table.arch, row, name, arch.feature_set).into_map();
        if let Some(problem) = self.refusal(table, row, chip) {
            return Err(problem.with_details(details));
        }

        let toolchain = table.release();
        let mut warnings = Vec::from_iter(former_names::warning(name, chip.name));
        warnings.extend(names::unread_warning(&unread));
        warnings.extend(self.version_warning(table));
        let target = TargetId { name: chip.name.into(), modifiers }.to_string();
        let mask = Mask::from(row.chip_options.cast_unsigned());
        let (os, triple) = self.host(table);
        Ok(Resolution {
            query: query.into(),
            chip: chip.name.into(),
            built: target.clone(),
            target,
            vendor: owned(chip.vendor),
            family: owned(chip.family),
            arch: arch.name.into(),
            os: os.into(),
            lang: Lang::Direct,
            codegen_name: row.codegen_name.into(),
            triple: triple.into(),
            effective_triple: Some(triple.into()),
            data_layout: Some(table.arch.data_layout.into()),
            flags: Vec::new(),
            no_sdk_flags: Vec::new(),
            selector: None,
            features: Some(features::names(catalog, arch.feature_set, &mask)),
            feature_set: arch.feature_set.into(),
            feature_mask: Some(mask.to_string()),
            feature_source: Some(toolchain.clone()),
            r#match: Match::Exact,
            evidence: if table.fit == Fit::Same { Evidence::Documented } else { Evidence::Inferred },
            warnings,
            details,
            fpu: None,
            float_abi: None,
            host: None,
            names: None,
            overlays: overlays::behind(catalog, [Subject::Chip(chip.name)]),
            overlay_features: Vec::new(),
            revision: catalog.revision().into(),
            toolchain,
        })
    }

    /// The table that was asked for, or else all.
    fn searched_tables(&self) -> &[Table<'a>] {
        if self.table.is_some() { self.table.as_slice() } else { &self.tables }
    }

    /// The OS and its triple.
    fn host(&self, table: Table<'a>) -> (&'static str, &'a str) {
        if self.windows { ("windows", table.arch.triple_windows) } else { ("linux", table.arch.triple_linux) }
    }

    fn version_warning(&self, table: Table) -> Option<Warning> {
        if table.fit != Fit::EarlierSeries {
            return None;
        }
        let version = self.version?;
        let message =
            format!("{}@{version} is not known; this answer is for {}", table.arch.toolchain, table.release());
        Some(Warning::new(WarningCode::UnknownVersion, message))
    }

    /// Why a row that exists gives no code.
    fn refusal(&self, table: Table, row: AmdOclRow, chip: Chip) -> Option<Problem> {
        let release = table.release();
        let name = row.chip_name;
        if let Some(variant) = self.variant
            && row.absent_in == Some(variant)
        {
            let detail = format!("the {variant} build of {release} has no {name}; leave `variant` out");
            return Some(Problem::unsupported(detail, vec![release]));
        }
        if row.supported {
            return None;
        }
        let cause = format!("{release} lists {name} on {} (id {}) as unsupported", row.arch, row.chip_id);
        Some(self.unsupported(cause, chip, |other| other.chip_name == name))
    }

    /// Adds what would work to `cause`: the supported rows that are `like` the one asked for, and other toolchains.
    fn unsupported(&self, cause: String, chip: Chip, like: impl Fn(&AmdOclRow) -> bool) -> Problem {
        let mut ways = Vec::new();
        let mut supported_by = Vec::new();
        for table in &self.tables {
            if let Some(row) = table.rows(self.catalog).find(|row| row.supported && row.default_chip && like(row)) {
                ways.push(format!("{} with arch {}", row.chip_name, row.arch));
                supported_by = vec![table.release()];
            }
        }
        let mut others = Vec::new();
        for toolchain in releases::by_preference(self.catalog) {
            let mut releases = releases::releases(self.catalog, chip.arch, toolchain.name);
            releases.retain(|release| release.codegen(self.catalog, chip.name).is_some());
            if !releases.is_empty() {
                others.push(toolchain.name);
            }
            supported_by.extend(releases.iter().map(Release::to_string));
        }
        if !others.is_empty() {
            ways.push(format!("{} with {}", chip.name, listing(others, "or")));
        }
        let remedy = if ways.is_empty() {
            format!("{} has no equivalent in any other toolchain", chip.name)
        } else {
            format!("use {}", ways.join(", or "))
        };
        Problem::unsupported(format!("{cause}; {remedy}"), supported_by)
    }
}
