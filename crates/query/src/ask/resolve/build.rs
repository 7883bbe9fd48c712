//! How one release builds one target.

pub(super) mod arm;

use targetdb_catalog::cell::words;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::model::target::target_id;
use targetdb_catalog::model::toolchain::{Driver, Kind, Lang};
use targetdb_catalog::model::{sycl, template};
use targetdb_catalog::schema::{Codegen, Form, GoBuild, QuirkKind};

use super::hardware::Hardware;
use super::request::Request;
use super::switches::Setting;
use super::{conflicts, switches};
use crate::Warning;
use crate::domain::releases::Release;
use crate::domain::{features, go};

#[derive(Clone)]
pub(super) struct Build<'a> {
    pub release: Release<'a>,
    pub codegen: Codegen<'a>,
    pub form: Form<'a>,
    /// Those that turn features on come first, so that none undoes one that turns a feature off.
    pub settings: Vec<Setting<'a>>,
    /// What all of that enables, where it is known.
    pub enabled: Option<Mask>,
    /// What is lost, if this is not the target that was asked for.
    pub fallback: Option<Warning>,
    /// On 32-bit Arm this takes the place of `settings`.
    pub arm: Option<Box<arm::Details>>,
}

/// The very target that was asked for, less what the compiler wrongly gives it.
pub(super) fn exact<'a>(request: &Request<'a>, release: Release<'a>) -> Option<Build<'a>> {
    if conflicts::find(request, release).is_some() {
        return None;
    }
    if release.driver == Driver::Go {
        return Build::of_go(request, release, request.hardware.as_ref()?);
    }
    if let Some(choice) = request.arm {
        return arm::exact(request, release, choice);
    }
    let mut build = Build::plain(request, release, request.target, request.ptx)?.with_modifiers(request)?;
    if let Some(hardware) = &request.hardware
        && let Some(enabled) = &build.enabled
    {
        for feature in request.catalog.features_in(request.arch.feature_set, &(enabled & &hardware.unwanted())) {
            // What cannot be switched off gets a warning.
            build.set(request, feature.name, false);
        }
        build.drop_brought_features(request, hardware);
    }
    Some(build)
}

/// `enabled` and what that requires, which on RISC-V depends on the width. gcc does not report that.
fn with_required(request: &Request, enabled: &Mask) -> Mask {
    let Request { catalog, arch, .. } = *request;
    let mut unreported = Mask::default();
    if let Some(hardware) = &request.hardware {
        unreported = &(&hardware.has & &features::mask_of(catalog, arch.feature_set, ["32bit"])) - enabled;
    }
    &features::with_required(catalog, arch.feature_set, &(enabled | &unreported)) - &unreported
}

impl<'a> Build<'a> {
    /// `target` in the request's form.
    pub(super) fn plain(request: &Request<'a>, release: Release<'a>, target: &str, ptx: bool) -> Option<Build<'a>> {
        let catalog = request.catalog;
        let codegen = release.codegen(catalog, target)?;
        let lang = release.driver.recorded_lang(request.lang);
        let form: Form = catalog.form(codegen.recipe, lang, request.triple.name, ptx)?;
        let mut enabled = features::mask(catalog, codegen.feature_mask);
        if let Some(disabled) = features::mask(catalog, form.disables) {
            enabled = enabled.map(|mask| &mask - &disabled);
        }
        Some(Build { release, codegen, form, settings: Vec::new(), enabled, fallback: None, arm: None })
    }

    /// Go's best level for `hardware`. The level stands where a chip's name would.
    pub(super) fn of_go(request: &Request<'a>, release: Release<'a>, hardware: &Hardware) -> Option<Build<'a>> {
        // Variables are no use to one who asked for any compiler's flags.
        if request.toolchain.is_none_or(|(toolchain, _)| toolchain.driver != Driver::Go) {
            return None;
        }
        let has = match request.arm {
            Some(choice) => &arm::usable(request, hardware, choice)?,
            None => &hardware.has,
        };
        let go::Level { build, features } = go::best(request.catalog, request.arch, release.upstream(), has)?;
        let GoBuild { arch, toolchain, version, name, recipe } = build;
        let form = request.catalog.form(recipe, request.lang, request.triple.name, false)?;
        let codegen = Codegen {
            target: name,
            arch,
            toolchain,
            version,
            name,
            reported: None,
            recipe,
            feature_mask: None,
            features_from: None,
        };
        Some(Build { release, codegen, form, settings: Vec::new(), enabled: Some(features), fallback: None, arm: None })
    }

    pub(super) fn with_modifiers(mut self, request: &Request<'a>) -> Option<Self> {
        if request.arch.kind == Kind::Gpu && !request.modifiers.is_empty() && !template::takes_modes(self.form.flags) {
            if request.lang != Lang::Sycl || request.arch.name != sycl::AMD.arch {
                return None;
            }
            self.form.flags = sycl::AMD_BY_TRIPLE;
        }
        for (feature, &on) in &request.modifiers {
            let done = match request.arch.kind {
                Kind::Gpu => switches::mode(request, self.codegen, feature).is_some() && self.set(request, feature, on),
                // What a product has is used where the release can, and a warning names the rest.
                _ if on && request.is_from_product(feature) => {
                    if self.enables(request, feature) != Some(true) {
                        self.set(request, feature, on);
                    }
                    true
                }
                _ if self.is_part_of_isa_string(request, feature, on) => true,
                // A release with no switch for a feature may have it the right way round already.
                _ => self.set(request, feature, on) || self.enables(request, feature) == Some(on),
            };
            if !done {
                return None;
            }
        }
        Some(self)
    }

    /// RISC-V's compilers refuse an extension that a profile or G has already.
    fn is_part_of_isa_string(&self, request: &Request, feature: &str, on: bool) -> bool {
        request.is_isa_level
            && request.arch.feature_set == "riscv"
            && on
            && self.enables(request, feature) == Some(true)
    }

    /// Adds the switch for `feature`, and says whether there is a reliable one.
    pub(super) fn set(&mut self, request: &Request<'a>, feature: &str, on: bool) -> bool {
        let Some(setting) = switches::find(request, self.release, feature, on) else { return false };
        (!on || self.add_prerequisites(request, setting)) && self.add(request, setting)
    }

    fn add(&mut self, request: &Request<'a>, setting: Setting<'a>) -> bool {
        if template::replaces_flags(setting.switch.enable) {
            return self.raise_level(request, setting);
        }
        let mut after = self.enabled.as_ref().map(|enabled| switches::apply(request, enabled, setting));
        if setting.on && request.is_isa_level {
            after = after.map(|enabled| with_required(request, &enabled));
        }
        for quirk in self.release.quirks(request.catalog, QuirkKind::Includes) {
            if setting.on
                && quirk.feature == Some(setting.switch.feature)
                && let Some(enabled) = &mut after
            {
                *enabled |= &quirk.brings_mask;
            }
        }
        // A compiler need not drop what needs a feature (VAES outlives AVX2), so each is switched off by name.
        let lost = match (&self.enabled, &after) {
            (Some(before), Some(after)) => request.catalog.features_in(request.arch.feature_set, &(before - after)),
            _ => Vec::new(),
        };
        // Some compilers ignore `-mno-X` while a feature that implies X stays on.
        if !lost.is_empty()
            && self.release.has_quirk(request.catalog, QuirkKind::KeepsImplied)
            && lost.iter().any(|feature| self.stays_on(request, feature.name))
        {
            return false;
        }
        for feature in lost {
            if let Some(setting) = switches::find(request, self.release, feature.name, false) {
                self.insert(request, setting);
            }
        }
        self.enabled = after;
        self.insert(request, setting);
        true
    }

    /// Switches on what `setting` needs and this release would not bring along, and says whether it could.
    fn add_prerequisites(&mut self, request: &Request<'a>, setting: Setting<'a>) -> bool {
        for quirk in self.release.quirks(request.catalog, QuirkKind::NeedsNamed) {
            let is_affected = !quirk.feature_mask.is_disjoint(&switches::enabled_by(request, setting));
            if !is_affected || words(quirk.given).any(|name| self.enables(request, name) == Some(true)) {
                continue;
            }
            let needed = words(quirk.given).find_map(|name| switches::find(request, self.release, name, true));
            if !needed.is_some_and(|needed| self.add(request, needed)) {
                return false;
            }
        }
        true
    }

    /// Switches off what an added feature brings along on this base, where the hardware lacks it.
    pub(super) fn drop_brought_features(&mut self, request: &Request<'a>, hardware: &Hardware) {
        if self.settings.is_empty() {
            return;
        }
        for quirk in self.release.quirks(request.catalog, QuirkKind::Brings) {
            let Some(brought) = quirk.brings else { continue };
            let adds_feature =
                |&setting: &Setting| quirk.feature_mask.is_subset(&switches::enabled_by(request, setting));
            let is_brought = self.settings.iter().any(adds_feature)
                && self.enabled.as_ref().is_some_and(|enabled| quirk.given_mask.is_subset(enabled));
            if is_brought && !quirk.brings_mask.is_subset(&hardware.has) {
                self.set(request, brought, false);
            }
        }
    }

    /// Takes a switch that stands in place of all other flags, unless that would lose what an earlier one enabled.
    fn raise_level(&mut self, request: &Request<'a>, setting: Setting<'a>) -> bool {
        if self.enables(request, setting.switch.feature) == Some(true) {
            return true;
        }
        let enabled = switches::enabled_by(request, setting);
        if !self.settings.iter().all(|&earlier| switches::enabled_by(request, earlier).is_subset(&enabled)) {
            return false;
        }
        self.enabled = self.enabled.as_ref().map(|before| before | &enabled);
        self.settings = vec![setting];
        true
    }

    fn insert(&mut self, request: &Request, setting: Setting<'a>) {
        let order = |setting: &Setting<'a>| (request.arch.kind == Kind::Cpu && !setting.on, setting.switch.feature);
        let place = self.settings.partition_point(|other| order(other) <= order(&setting));
        if self.settings[..place].last() != Some(&setting) {
            self.settings.insert(place, setting);
        }
    }

    /// Whether `feature` outlives one that it implies: an architecture version does, having no switch.
    fn stays_on(&self, request: &Request<'a>, feature: &str) -> bool {
        let Some(Setting { switch, .. }) = switches::find(request, self.release, feature, true) else { return true };
        let mut quirks = self.release.quirks(request.catalog, QuirkKind::NeedsOwnSwitch);
        switch.disable.is_none() && quirks.any(|quirk| quirk.feature == Some(feature))
    }

    fn enables(&self, request: &Request, feature: &str) -> Option<bool> {
        let feature = features::mask_of(request.catalog, request.arch.feature_set, [feature]);
        self.enabled.as_ref().map(|enabled| feature.is_subset(enabled))
    }

    /// The id of the data layout. Where a switch changes it, it is that of a chip which has the feature that way.
    pub(super) fn data_layout(&self, request: &Request<'a>) -> Option<i64> {
        let changes_layout = |setting: &&Setting| {
            let mut quirks = self.release.quirks(request.catalog, QuirkKind::ChangesLayout);
            quirks.any(|quirk| quirk.feature == Some(setting.switch.feature))
        };
        let Some(setting) = self.settings.iter().find(changes_layout) else { return self.form.data_layout };
        let chips = request.catalog.arch_chips(request.arch.name);
        let mut builds = chips.filter_map(|row| Build::plain(request, self.release, row.chip, false));
        builds.find(|build| build.enables(request, setting.switch.feature) == Some(setting.on))?.form.data_layout
    }

    /// The target that the flags spell.
    pub(super) fn built(&self) -> String {
        if let Some(arm) = &self.arm {
            return target_id(self.codegen.target, false, arm.modifiers.clone());
        }
        let modifiers = self.settings.iter().map(|setting| (setting.switch.feature.to_owned(), setting.on));
        target_id(self.codegen.target, self.form.ptx, modifiers.collect())
    }
}
