//! Another core whose code runs on the hardware.

use std::cmp::Reverse;

use targetdb_catalog::schema::{Chip, Presence, QuirkKind};

use super::fitted;
use super::limits::Limits;
use crate::ask::resolve::build::Build;
use crate::ask::resolve::core_options;
use crate::ask::resolve::hardware::{Hardware, overridden};
use crate::ask::resolve::request::Request;
use crate::ask::resolve::request::float::Choice;
use crate::domain::arm::{self, MODIFIERS};
use crate::domain::features;
use crate::domain::releases::Release;

/// How good a base is. The fields are in order of weight, and the greatest is best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// A level tunes for nothing, so it is a core's last resort.
    is_of_asked_kind: bool,
    features: usize,
    /// The base also sets the tuning, so among equals a relative is best.
    is_own_vendor_or_neutral: bool,
    is_own_family: bool,
    is_the_chip: bool,
    fewest_changes: Reverse<usize>,
    name: &'a str,
}

/// The build that enables the most of what `hardware` has, and nothing else.
pub(in crate::ask::resolve) fn within<'a>(
    request: &Request<'a>,
    release: Release<'a>,
    hardware: &Hardware,
    choice: Choice,
) -> Option<Build<'a>> {
    let catalog = request.catalog;
    let limits = Limits::new(request, hardware, choice)?;
    let mut removable = &limits.fpu_parts | &limits.register_users;
    removable |= &arm::mask(catalog, &MODIFIERS.map(|modifier| modifier.feature));
    let reachable = &limits.allowed | &removable;
    let registers = arm::mask(catalog, &arm::REGISTERS);
    let reports_only_options = release.has_quirk(catalog, QuirkKind::ReportsOnlyOptions);

    let on_base = |chip: Chip<'a>| {
        let plain = Build::plain(request, release, chip.name, false)?;
        let mut own = plain.enabled.clone()?;
        // gcc's macros show only some of what it uses.
        if reports_only_options {
            own |= &features::of_chip(catalog, chip.name, arm::ARCH)?;
        }
        if !own.is_subset(&reachable) || !hardware.has_instruction_set(catalog, request.arch, &own) {
            return None;
        }
        let excess = &own - &limits.allowed;
        let unseen = &(&own - plain.enabled.as_ref()?) - &limits.fpu_parts;
        if !unseen.is_disjoint(&(&excess - &registers)) {
            return None;
        }
        let limits = Limits {
            unwanted: &limits.unwanted | &features::dependents(catalog, arm::ARCH, &(&excess - &registers)),
            forbidden: &limits.forbidden | &(&excess - &registers),
            ..limits.clone()
        };
        // A compiler need not honour an FPU that this core is never built with.
        let mut additions = limits.allowed.clone();
        if !core_options::is_level(catalog, chip.name) {
            let possible = &own | &overridden(catalog, arm::ARCH, chip.name, &[Presence::Optional]);
            additions = &additions - &(&limits.fpu_parts - &possible);
        }
        let build = fitted(request, plain, &limits, &additions)?;
        let rank = Rank {
            is_of_asked_kind: request.is_isa_level || !catalog.is_isa_level(chip.name),
            features: (build.enabled.as_ref()? | &unseen).len(),
            is_own_vendor_or_neutral: chip.vendor.is_none() || chip.vendor == request.chip.vendor,
            is_own_family: chip.family.is_some() && chip.family == request.chip.family,
            is_the_chip: chip.name == request.chip.name,
            fewest_changes: Reverse(build.arm.as_ref()?.modifiers.len()),
            name: chip.name,
        };
        Some((rank, build))
    };
    let builds =
        catalog.chips_within(arm::ARCH, &reachable).into_iter().filter_map(|name| on_base(catalog.chip(name)?));
    builds.max_by(|(one, _), (other, _)| one.cmp(other)).map(|(_, build)| build)
}
