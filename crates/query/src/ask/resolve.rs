//! Chip, triple and flags for a name.

pub mod amd_ocl;
mod answer;
mod bases;
mod build;
mod common;
mod conflicts;
mod core_options;
mod fallback;
mod hardware;
mod host;
mod names;
mod platform;
mod product;
mod refusal;
mod request;
mod rust_target;
mod subset;
mod support;
mod switches;

pub use answer::{Match, Resolution};
use build::Build;
pub(crate) use common::common;
pub(crate) use hardware::Hardware;
pub use names::CpuNames;
pub use request::ResolveOptions;
use request::{Request, Wanted};
use serde::{Deserialize, Serialize};
pub use support::{Support, SupportHistory, histories, history};
use targetdb_catalog::Catalog;
pub use targetdb_catalog::model::toolchain::Lang;

pub use crate::domain::arm::FloatAbi;
use crate::domain::hosts::Host;
pub use crate::domain::hosts::{HostCheck, HostVerdict};
pub use crate::domain::releases::Evidence;
use crate::domain::releases::{Fit, Release, each_candidate};
use crate::domain::toolchain_list::ToolchainList;
use crate::{Code, Problem};

/// The most names in a batch.
pub const LARGEST_BATCH: usize = 10_000;

/// What to tell a compiler to build for the device called `name`.
pub fn resolve(catalog: &Catalog, name: &str, options: &ResolveOptions) -> Result<Resolution, Problem> {
    let host = Host::parameter(catalog, options.host.as_deref())?;
    let toolchains = ToolchainList::parse(catalog, options.toolchain.as_deref())?;
    if let Some(question) = amd_ocl::Question::with_toolchains(catalog, options, &toolchains)? {
        let mut answer = question.answer(name)?;
        request::float::Parameters::new(options)?.refuse(&answer.chip, &answer.arch)?;
        answer.warnings.extend(host.as_ref().map(Host::unused));
        return Ok(answer);
    }
    let wanted = Wanted::with_toolchains(catalog, options, toolchains)?;
    answer(name, Request::of_wanted(catalog, name, options, wanted)?, host, options)
}

/// Like [`resolve`] for `target`, a chip with its modifiers, as the product called `product` holds it.
pub fn in_product(
    catalog: &Catalog,
    target: &str,
    product: &str,
    options: &ResolveOptions,
) -> Result<Resolution, Problem> {
    answer(target, product::request(catalog, target, product, options)?, None, options)
}

fn answer(name: &str, request: Request, host: Option<Host>, options: &ResolveOptions) -> Result<Resolution, Problem> {
    let catalog = request.catalog;
    platform::check_needs(&request)?;
    let (build, fit) = match &host {
        Some(host) => {
            let releases = host::narrow(&request, host, request.candidates(), options.exact)?;
            best_build(&request, releases.into_iter(), options.exact)?
        }
        None => best_build(&request, each_candidate(catalog, request.arch.name, request.toolchain), options.exact)?,
    };
    let release = build.release;
    let mut answer = Resolution::new(name, &request, build, fit);
    if let Some(triple) = &options.triple {
        platform::keep_versions(catalog, triple, release, &mut answer);
    }
    answer.host = host.and_then(|host| host.conclude(catalog, release, request.toolchain, &mut answer.warnings));
    Ok(answer)
}

/// What the CPU called `name` has, as `resolve` takes it. None where that is not known.
pub(crate) fn hardware(catalog: &Catalog, name: &str, options: &ResolveOptions) -> Result<Option<Hardware>, Problem> {
    Ok(Request::new(catalog, name, options)?.hardware)
}

/// The very target from the first of `releases` that has it, or else the first fallback.
fn best_build<'a>(
    request: &Request<'a>,
    releases: impl Iterator<Item = (Release<'a>, Fit)> + Clone,
    is_exact: bool,
) -> Result<(Build<'a>, Fit), Problem> {
    // A level has no tuning to lose, so another base in the best release goes before the level in a worse one.
    let takes_any_base = request.adds_to_level() && !request.is_isa_level && !is_exact;
    let mut found = first_build(releases.clone(), |release| match build::exact(request, release) {
        None if takes_any_base => fallback::best(request, release),
        exact => exact,
    });
    if found.is_none() && !is_exact && !takes_any_base {
        found = first_build(releases.clone(), |release| fallback::best(request, release));
    }
    found.ok_or_else(|| refusal::explain(request, &Vec::from_iter(releases)))
}

/// The build of the first of `releases` that has one.
fn first_build<'a>(
    mut releases: impl Iterator<Item = (Release<'a>, Fit)>,
    build: impl Fn(Release<'a>) -> Option<Build<'a>>,
) -> Option<(Build<'a>, Fit)> {
    releases.find_map(|(release, fit)| Some((build(release)?, fit)))
}

/// The answers to a batch, in the order of its names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Batch {
    /// One for each name.
    pub items: Vec<Resolution>,
}

/// Resolves every name, or fails listing each that cannot be.
pub fn batch(catalog: &Catalog, names: &[String], options: &ResolveOptions) -> Result<Batch, Problem> {
    let mut items = Vec::new();
    each(catalog, names, options, |answer| items.push(answer))?;
    Ok(Batch { items })
}

/// Like [`batch`], but gives each answer to `take`, until a name fails.
pub(crate) fn each(
    catalog: &Catalog,
    names: &[String],
    options: &ResolveOptions,
    mut take: impl FnMut(Resolution),
) -> Result<(), Problem> {
    if names.is_empty() {
        return Err(Problem::invalid("`names` is empty: give at least one"));
    }
    if names.len() > LARGEST_BATCH {
        let detail = format!("a batch has at most {LARGEST_BATCH} names, not {}", names.len());
        return Err(Problem::new(Code::TooLarge, detail));
    }
    // A fault in the options is reported once, rather than for every name.
    Host::parameter(catalog, options.host.as_deref())?;
    if amd_ocl::Question::new(catalog, options)?.is_none() {
        Wanted::new(catalog, options)?;
    }
    let mut failures = Vec::new();
    for name in names {
        match resolve(catalog, name, options) {
            Ok(answer) if failures.is_empty() => take(answer),
            Ok(_) => {}
            Err(problem) => failures.push((name.as_str(), problem.after_failures(failures.len()))),
        }
    }
    match Problem::of_batch(failures) {
        Some(problem) => Err(problem),
        None => Ok(()),
    }
}
