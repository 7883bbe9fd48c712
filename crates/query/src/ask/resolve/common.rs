//! The best flags for several CPUs at once.

use targetdb_catalog::Catalog;

use super::hardware::Hardware;
use super::request::{Request, float};
use super::{Resolution, ResolveOptions, first_build, platform, refusal, subset, switches};
use crate::Problem;
use crate::domain::features;

/// Flags that enable all that the toolchain can of what every one of `targets`, CPUs of one arch, has.
pub(crate) fn common(catalog: &Catalog, targets: &[String], options: &ResolveOptions) -> Result<Resolution, Problem> {
    let mut members = Vec::new();
    for target in targets {
        let request = Request::new(catalog, target, options)?;
        platform::check_needs(&request)?;
        let unknown = || Problem::unsupported(format!("the features of {target} are not known"), Vec::new());
        members.push((request.hardware.as_ref().ok_or_else(unknown)?.has.clone(), request));
    }
    // The least of them chooses the triple: it may be the one without an FPU.
    let (least, request) = members.iter().min_by_key(|(has, _)| has.len()).ok_or(Problem::invalid("give a device"))?;
    let shared = members.iter().fold(least.clone(), |all, (has, _)| &all & has);

    // The base sets the tuning, so it favours a vendor or family only if all have it.
    let mut request = request.without_modifiers();
    request.is_isa_level = members.iter().any(|(_, member)| member.is_isa_level);
    if request.arm.is_some() {
        // The float ABI follows from what all of them have.
        request.hardware = Some(Hardware::shared(shared.clone(), Default::default()));
        float::choose(&mut request, options)?;
    }
    if members.iter().any(|(_, member)| member.chip.vendor != request.chip.vendor) {
        request.chip.vendor = None;
    }
    if members.iter().any(|(_, member)| member.chip.family != request.chip.family) {
        request.chip.family = None;
    }

    let set = request.arch.feature_set;
    let unshared = features::names(catalog, set, &(least - &shared));
    let releases = request.candidates();
    let found = first_build(releases.iter().copied(), |release| {
        // POWER8 less its transactional memory is a better base than POWER7.
        let removable = unshared.iter().filter(|name| switches::find(&request, release, name, false).is_some());
        let absent = features::mask_of(catalog, set, removable.map(String::as_str));
        subset::within(&request, release, &Hardware::shared(shared.clone(), absent))
    });
    let Some((build, fit)) = found else {
        let Some((release, _)) = releases.first() else { return Err(refusal::explain(&request, &releases)) };
        let detail = format!("{release} has no target that runs on all of {}", targets.join(", "));
        return Err(Problem::unsupported(detail + "; `goal=fastest` gives a build for each", Vec::new()));
    };
    let mut answer = Resolution::new(request.target, &request, build, fit);
    // Those compare the flags with one chip, not with what all share.
    answer.warnings.retain(|warning| !Hardware::is_own_warning(warning));
    Ok(answer)
}
