//! The chips whose code, as one release builds it, runs on some hardware.

use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::schema::{Chip, QuirkKind};

use super::build::Build;
use super::hardware::Hardware;
use super::request::Request;
use crate::domain::features;
use crate::domain::releases::Release;

/// A chip that has nothing beyond the hardware but features that vary.
pub(super) struct Candidate<'a> {
    pub chip: Chip<'a>,
    /// What the release enables for it.
    pub reported: Mask,
}

/// A chip whose code runs on the hardware, with any features that vary switched off.
pub(super) struct Base<'a> {
    pub build: Build<'a>,
    pub enabled: Mask,
}

pub(super) struct Search<'s, 'a> {
    request: &'s Request<'a>,
    release: Release<'a>,
    hardware: &'s Hardware,
    /// All that the hardware has, and what varies on it.
    allowed: Mask,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn new(request: &'s Request<'a>, release: Release<'a>, hardware: &'s Hardware) -> Self {
        Search { request, release, hardware, allowed: &(&hardware.has | &hardware.optional) | &hardware.absent }
    }

    /// Every chip that may be a [`Search::base`], at a fraction of the cost of making sure.
    pub(super) fn candidates(&self) -> impl Iterator<Item = Candidate<'a>> {
        let Request { catalog, arch, lang, triple, .. } = *self.request;
        let lang = self.release.driver.recorded_lang(lang);
        // Most chips share a recipe, and with it what the triple turns off.
        let mut last_recipe: Option<(i64, Option<Mask>)> = None;
        catalog.chips_within(arch.name, &self.allowed).into_iter().filter_map(move |name| {
            let codegen = self.release.codegen(catalog, name)?;
            if last_recipe.as_ref().is_none_or(|(recipe, _)| *recipe != codegen.recipe) {
                let form = catalog.form(codegen.recipe, lang, triple.name, false);
                let disabled = form.map(|form| features::mask(catalog, form.disables).unwrap_or_default());
                last_recipe = Some((codegen.recipe, disabled));
            }
            let (_, disabled) = last_recipe.as_ref()?;
            let reported = &features::mask(catalog, codegen.feature_mask)? - disabled.as_ref()?;
            if !self.allows(name, &reported) {
                return None;
            }
            Some(Candidate { chip: catalog.chip(name)?, reported })
        })
    }

    /// `chip` is a candidate's.
    pub(super) fn base(&self, chip: Chip) -> Option<Base<'a>> {
        let Search { request, release, hardware, .. } = *self;
        let Request { catalog, arch, .. } = *request;
        let mut build = Build::plain(request, release, chip.name, false)?;
        let reported = build.enabled.as_ref()?;
        if !hardware.has_instruction_set(catalog, arch, reported) {
            return None;
        }
        // gcc reports only the features that it has options for, so the base's own must fit as well.
        let own = features::of_chip(catalog, chip.name, arch.name)?;
        // And an older clang does not report RISC-V's I, which a level such as rv32e lacks.
        let may_use_more = request.is_isa_level || release.has_quirk(catalog, QuirkKind::ReportsOnlyOptions);
        if may_use_more && !self.allows(chip.name, &own) {
            return None;
        }
        for feature in catalog.features_in(arch.feature_set, &(reported - &hardware.has)) {
            build.set(request, feature.name, false);
        }
        // An optional feature that cannot be switched off gets a warning, as it does on the chip's own name.
        let enabled = build.enabled.clone()?;
        if !(&enabled - &hardware.has).is_subset(&hardware.optional) {
            return None;
        }
        Some(Base { build, enabled })
    }

    /// Whether each of `features` is one that the hardware has, or that varies on it or on `chip`.
    fn allows(&self, chip: &str, features: &Mask) -> bool {
        let Request { catalog, arch, .. } = *self.request;
        let excess = features - &self.allowed;
        excess.is_empty() || catalog.arch_chip(arch.name, chip).is_some_and(|row| excess.is_subset(&row.varying))
    }
}
