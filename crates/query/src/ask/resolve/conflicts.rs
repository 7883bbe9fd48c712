//! Features that a compiler takes one by one, and refuses together. Only modifiers can bring that about.

use std::fmt;

use targetdb_catalog::cell::words;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::schema::{IndexedQuirk, QuirkKind};

use super::request::Request;
use crate::domain::features;
use crate::domain::releases::Release;
use crate::prose::listing;

/// A feature that a release refuses among the others that are enabled.
pub(super) struct Conflict<'a> {
    /// Or the arch, where that is what needs another.
    feature: &'a str,
    quirk: IndexedQuirk<'a>,
}

impl fmt::Display for Conflict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Conflict { feature, quirk } = self;
        let given = listing(words(quirk.given), "or");
        match quirk.kind {
            QuirkKind::RefusedWithout => write!(f, "{feature} is refused without {given}")?,
            _ if given.is_empty() => write!(f, "{feature} is refused")?,
            _ => write!(f, "{feature} is refused beside {given}")?,
        }
        write!(f, " ({})", quirk.note)
    }
}

/// What `release` refuses of the features that were asked for.
pub(super) fn find<'a>(request: &Request<'a>, release: Release<'a>) -> Option<Conflict<'a>> {
    if request.modifiers.is_empty() {
        return None;
    }
    let conflict = among(request, release, &request.hardware.as_ref()?.has)?;
    // A name that only old compilers have may lack a feature that they do not report, as RISC-V's I.
    let own = features::of_chip(request.catalog, request.chip.name, request.arch.name)?;
    if among(request, release, &own).is_some() { None } else { Some(conflict) }
}

fn among<'a>(request: &Request<'a>, release: Release<'a>, has: &Mask) -> Option<Conflict<'a>> {
    let Request { catalog, arch, .. } = *request;
    let with = release.quirks(catalog, QuirkKind::RefusedWith);
    let mut quirks = with.chain(release.quirks(catalog, QuirkKind::RefusedWithout)).peekable();
    quirks.peek()?;
    let has = features::with_required(catalog, arch.feature_set, has);
    let applies = |quirk: &IndexedQuirk| {
        let has_given = !quirk.given_mask.is_disjoint(&has);
        let is_refusing = match quirk.kind {
            QuirkKind::RefusedWithout => !has_given,
            _ => has_given || quirk.given.is_none(),
        };
        is_refusing && (quirk.feature.is_none() || !quirk.feature_mask.is_disjoint(&has))
    };
    let quirk = quirks.find(applies)?;
    let is_on = |name: &&str| features::bit(catalog, arch.feature_set, name).is_some_and(|bit| has.contains(bit));
    Some(Conflict { feature: words(quirk.feature).find(is_on).unwrap_or(arch.name), quirk })
}
