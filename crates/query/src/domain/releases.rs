//! Which known version of a toolchain answers for the one that was asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::{Driver, GFORTRAN};
use targetdb_catalog::model::version::{ToolchainSpec, Version, runs};
use targetdb_catalog::schema::{
    Arch, Backend, Codegen, Fork, IndexedQuirk, QuirkKind, Switch, Toolchain, ToolchainVersion,
};

use super::{amd_ocl, features, go, msvc};
use crate::prose::listing;
use crate::warning::WarningCode;
use crate::{Problem, Warning, prose, suggest};

/// One version of a toolchain, on one arch.
#[derive(Clone, Copy, Debug)]
pub struct Release<'a> {
    pub backend: Backend<'a>,
    pub version: Version,
    pub driver: Driver,
    fork: Option<Fork<'a>>,
}

impl<'a> Release<'a> {
    /// How this release builds `target`, if it does.
    pub fn codegen(self, catalog: &'a Catalog, target: &str) -> Option<Codegen<'a>> {
        let Backend { arch, toolchain, version, .. } = self.backend;
        catalog.codegen(target, arch, toolchain, version)
    }

    /// How this release switches `feature`, if it can.
    pub fn switch(self, catalog: &'a Catalog, feature: &str) -> Option<Switch<'a>> {
        let Backend { arch, toolchain, version, .. } = self.backend;
        catalog.switch(arch, toolchain, version, feature)
    }

    /// The toolchain and version whose rules hold for this release: its upstream's if it is a fork, or else its own.
    pub fn upstream(self) -> (&'a str, Version) {
        match self.fork {
            Some(fork) => (fork.upstream, fork.upstream_version),
            None => (self.backend.toolchain, self.version),
        }
    }

    /// Its upstream's release on the same arch, if it is a fork and that is known.
    pub(crate) fn upstream_release(self, catalog: &'a Catalog) -> Option<Release<'a>> {
        let fork = self.fork?;
        let backend = catalog.backend(self.backend.arch, fork.upstream, fork.upstream_version)?;
        Some(Release { backend, version: backend.version, driver: self.driver, fork: None })
    }

    /// Its version as `toolchain` numbers them: its own, or else its upstream's. None for an unrelated toolchain.
    ///
    /// An overlay's `nvcc@13.9` takes the flags of an older release, and is CUDA 13.9 all the same.
    pub(crate) fn version_as(self, toolchain: &str) -> Option<Version> {
        if self.backend.toolchain == toolchain {
            return Some(self.version);
        }
        let (upstream, version) = self.upstream();
        if upstream == toolchain { Some(version) } else { None }
    }

    /// Whether it is too old to be a default while another toolchain will do.
    pub(crate) fn is_legacy(self, catalog: &Catalog) -> bool {
        catalog.legacy_releases(self.backend.toolchain).is_some_and(|row| self.version < row.first_current)
    }

    /// The quirks of one kind that this release has.
    pub(crate) fn quirks(self, catalog: &'a Catalog, kind: QuirkKind) -> impl Iterator<Item = IndexedQuirk<'a>> {
        let (_, version) = self.upstream();
        let quirks = catalog.indexed_quirks(kind, self.driver.upstream(), self.backend.arch);
        quirks.filter(move |quirk| quirk.mended_in.is_none_or(|mended_in| version < mended_in))
    }

    pub(crate) fn has_quirk(self, catalog: &'a Catalog, kind: QuirkKind) -> bool {
        self.quirks(catalog, kind).next().is_some()
    }

    /// Whether this release builds `target`, by a harvest or by its vendor's table.
    pub fn builds(self, catalog: &Catalog, target: &str) -> bool {
        if self.driver == Driver::Go {
            let Some(arch) = catalog.arch(self.backend.arch) else { return false };
            let has = features::of_chip(catalog, target, arch.name);
            return has.is_some_and(|has| go::best(catalog, arch, self.upstream(), &has).is_some());
        }
        self.codegen(catalog, target).is_some() || amd_ocl::builds(catalog, self.backend, target)
    }

    /// Whether this release builds `target` under the name that `other` has for it.
    pub(crate) fn names_like(self, catalog: &'a Catalog, other: Release<'a>, target: &str) -> bool {
        let name = |release: Release<'a>| release.codegen(catalog, target).map(|codegen| codegen.name);
        name(self) == name(other)
    }

    /// Whether this, or its upstream, is `since` (a `toolchain@version`) or later. Another toolchain's release says nothing.
    pub(crate) fn is_at_least(self, since: &str) -> Option<bool> {
        let since: ToolchainSpec = since.parse().ok()?;
        let version = self.version_as(&since.name)?;
        Some(since.version.is_none_or(|since| since <= version))
    }
}

impl fmt::Display for Release<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.backend.toolchain, self.backend.version)
    }
}

/// How a known version stands to the one asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It is that version, or one that the version covers, as `22` does 22.1.8.
    Same,
    /// It is another release of the same series. If it is a later one, see [`newer_names`].
    SameSeries,
    /// The series is not known, and this is the newest release before it.
    EarlierSeries,
}

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// This toolchain version was run.
    Measured,
    /// Its documents or source were read.
    Documented,
    /// The version asked for is not known, and a neighbour's facts were used.
    Inferred,
}

/// What a `toolchain` parameter asks for, if there is one.
pub type Choice<'a> = Option<(Toolchain<'a>, Option<Version>)>;

/// A choice as a parameter.
pub(crate) fn spelled(choice: Choice) -> Option<String> {
    choice.map(|(toolchain, version)| ToolchainSpec { name: toolchain.name.into(), version }.to_string())
}

/// Reads a toolchain's name and version in any spelling. The name may not be known.
pub fn spec(catalog: &Catalog, text: &str) -> Result<ToolchainSpec, Problem> {
    ToolchainSpec::read(text, |name| own_name(catalog, name)).map_err(Problem::invalid)
}

/// The name of the toolchain that is called `name`, or has that alias.
pub(crate) fn own_name<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a str> {
    match catalog.toolchain(name) {
        Some(toolchain) => Some(toolchain.name),
        None => catalog.toolchain_alias(name).map(|alias| alias.toolchain),
    }
}

/// Whether a `toolchain` parameter asks for gcc by the name of its Fortran compiler, which says the language too.
pub fn names_gfortran(text: &str) -> bool {
    text.as_bytes().windows(GFORTRAN.len()).any(|word| word.eq_ignore_ascii_case(GFORTRAN.as_bytes()))
}

/// Reads a `toolchain` parameter.
pub fn parse<'a>(catalog: &'a Catalog, text: &str) -> Result<(Toolchain<'a>, Option<Version>), Problem> {
    let spec = spec(catalog, text)?;
    if let Some(toolchain) = catalog.toolchain(&spec.name) {
        if toolchain.name == Driver::Msvc.toolchain() && toolchain.driver == Driver::Msvc {
            return Ok((toolchain, spec.version.map(|number| msvc::newest_meant(catalog, number))));
        }
        return Ok((toolchain, spec.version));
    }
    let names = catalog.rows::<Toolchain>().map(|toolchain| toolchain.name);
    let near = prose::did_you_mean(&suggest::nearest(&spec.name, names.clone()));
    let known = listing(names, "or");
    Err(Problem::invalid(format!("unknown toolchain `{}` (write NAME or NAME@VERSION, with {known}){near}", spec.name)))
}

/// Every toolchain, the usual ones first.
pub fn by_preference(catalog: &Catalog) -> Vec<Toolchain<'_>> {
    let mut toolchains: Vec<Toolchain> = catalog.rows().collect();
    toolchains.sort_by_key(|toolchain| toolchain.preference);
    toolchains
}

/// The toolchains that may answer unasked or be offered as a remedy, and the one that was `asked` for; the usual first.
pub(crate) fn offered<'a>(catalog: &'a Catalog, asked: Option<&str>) -> Vec<Toolchain<'a>> {
    let mut toolchains = by_preference(catalog);
    toolchains.retain(|toolchain| !toolchain.answers_only_by_name() || asked == Some(toolchain.name));
    toolchains
}

/// The versions of `toolchain` that are known on `arch`, oldest first.
pub fn releases<'a>(catalog: &'a Catalog, arch: &str, toolchain: &str) -> Vec<Release<'a>> {
    let Some(Toolchain { driver, .. }) = catalog.toolchain(toolchain) else { return Vec::new() };
    let release = |backend: Backend<'a>| {
        let version = backend.version;
        Release { backend, version, driver, fork: catalog.fork(toolchain, version) }
    };
    let mut releases: Vec<_> = catalog.backends(arch, toolchain).map(release).collect();
    releases.sort_by_key(|release| release.version);
    releases
}

/// The releases on `arch` that may answer, best first.
pub fn candidates<'a>(catalog: &'a Catalog, arch: &str, choice: Choice<'a>) -> Vec<(Release<'a>, Fit)> {
    each_candidate(catalog, arch, choice).collect()
}

/// [`candidates`], found as they are taken. Listing all of them costs more than an answer from the first.
pub(crate) fn each_candidate<'a>(
    catalog: &'a Catalog,
    arch: &str,
    choice: Choice<'a>,
) -> impl Iterator<Item = (Release<'a>, Fit)> + Clone {
    let (selected, toolchains) = match choice {
        Some((toolchain, Some(version))) => (select(catalog, arch, toolchain, version), Vec::new()),
        Some((toolchain, None)) => (None, vec![toolchain]),
        None => (None, offered(catalog, None)),
    };
    let all =
        toolchains.into_iter().flat_map(move |toolchain| releases(catalog, arch, toolchain.name).into_iter().rev());
    let current = all.clone().filter(|release| !release.is_legacy(catalog));
    let legacy = all.filter(|release| release.is_legacy(catalog));
    selected.into_iter().chain(current.chain(legacy).map(|release| (release, Fit::Same)))
}

/// Says that `release` stands in for `asked`, whose series is not known.
pub fn unknown_version(release: Release, asked: Version) -> Warning {
    let name = release.backend.toolchain;
    Warning::new(
        WarningCode::UnknownVersion,
        format!("{name}@{asked} is not known; this answer is for {release}, the release before it"),
    )
}

/// Warns where `release` is later than `asked`, and the known release before it does not take all that it `uses`.
///
/// `takes` says whether a release takes one of those, which are names of targets or of features.
pub(crate) fn newer_names<'a, 'b>(
    catalog: &'a Catalog,
    release: Release<'a>,
    asked: Option<Version>,
    uses: impl IntoIterator<Item = &'b str>,
    takes: impl Fn(Release<'a>, &str) -> bool,
) -> Option<Warning> {
    let asked = asked?;
    if release.version <= asked || asked.covers(release.version) {
        return None;
    }
    let Backend { arch, toolchain, .. } = release.backend;
    let earlier = releases(catalog, arch, toolchain).into_iter().rfind(|other| other.version < asked);
    let names: BTreeSet<&str> =
        uses.into_iter().filter(|name| earlier.is_none_or(|earlier| !takes(earlier, name))).collect();
    if names.is_empty() {
        return None;
    }
    let names = prose::some_of(&Vec::from_iter(names));
    let remedy = match earlier {
        Some(earlier) => format!("; if it does, ask for {earlier}"),
        None => String::new(),
    };
    let message = format!(
        "{toolchain}@{asked} is not known on {arch}, and may lack {names}, which the later {release} has{remedy}"
    );
    Some(Warning::new(WarningCode::NewerName, message))
}

/// The release on `arch` whose facts stand for `wanted`; none if that is older than all.
pub fn select<'a>(
    catalog: &'a Catalog,
    arch: &str,
    toolchain: Toolchain,
    wanted: Version,
) -> Option<(Release<'a>, Fit)> {
    let known: Vec<Version> = catalog.backends(arch, toolchain.name).map(|backend| backend.version).collect();
    let (version, fit) = standing_for(&known, toolchain, wanted)?;
    let backend = catalog.backend(arch, toolchain.name, version)?;
    Some((Release { backend, version, driver: toolchain.driver, fork: catalog.fork(toolchain.name, version) }, fit))
}

/// Which of the `known` versions stands for `wanted`.
///
/// A release series comes before nearness: 18.1.3 is answered from 18.1.8, never from 17.
pub(crate) fn standing_for(known: &[Version], toolchain: Toolchain, wanted: Version) -> Option<(Version, Fit)> {
    if let Some(&covered) = known.iter().filter(|&&version| wanted.covers(version)).max() {
        return Some((covered, Fit::Same));
    }
    let in_series = |version: Version| version.same_series(wanted, series_length(toolchain, wanted));
    let earlier = known.iter().copied().filter(|&version| version < wanted).max();
    if let Some(earlier) = earlier
        && in_series(earlier)
    {
        return Some((earlier, Fit::SameSeries));
    }
    if let Some(later) = known.iter().copied().filter(|&version| in_series(version)).min() {
        return Some((later, Fit::SameSeries));
    }
    Some((earlier?, Fit::EarlierSeries))
}

/// How many numbers of `version` name its release series. Before 5, gcc's took two: 4.8 is a year older than 4.9.
pub fn series_length(toolchain: Toolchain, version: Version) -> usize {
    let is_old_gcc = toolchain.driver == Driver::Gcc && version.number(0).is_some_and(|major| major < 5);
    if is_old_gcc { 2 } else { toolchain.series as usize }
}

/// Says which versions of `toolchain` are `included`: `15 to 20`, `9.4.0 to 12 and 14`.
pub fn ranges(catalog: &Catalog, arch: &str, toolchain: Toolchain, included: impl Fn(Release) -> bool) -> String {
    let all: BTreeMap<_, _> = releases(catalog, arch, toolchain.name)
        .into_iter()
        .map(|release| (release.version, included(release)))
        .collect();
    let short = |version: Version| {
        let series = series_length(toolchain, version);
        let whole_series = all.iter().all(|(other, &included)| included || !other.same_series(version, series));
        if whole_series { version.series(series) } else { version }.to_string()
    };
    let versions: Vec<Version> = all.keys().copied().collect();
    let mut spans = Vec::new();
    for (first, last) in runs(&versions, |version| all[&version]) {
        let first = short(first);
        let last = short(last);
        spans.push(if first == last { first } else { format!("{first} to {last}") });
    }
    listing(spans, "and")
}

/// On each arch, the release that answers for `version`, or the newest.
pub fn selected<'a>(catalog: &'a Catalog, toolchain: Toolchain, version: Option<Version>) -> Vec<Release<'a>> {
    let on_arch = |arch: Arch| match version {
        Some(version) => select(catalog, arch.name, toolchain, version).map(|(release, _)| release),
        None => releases(catalog, arch.name, toolchain.name).pop(),
    };
    catalog.rows().filter_map(on_arch).collect()
}

/// The versions of `toolchain` on any arch, oldest first.
pub fn known_versions(catalog: &Catalog, toolchain: Toolchain) -> Vec<Version> {
    let mut versions: Vec<ToolchainVersion> = catalog.toolchain_versions(toolchain.name).collect();
    versions.sort_by_key(|version| version.rank);
    versions.iter().map(|version| version.version).collect()
}
