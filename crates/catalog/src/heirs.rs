//! The lookups of codegen names, modes and switches, which an overlay's release inherits from its model.
//!
//! A model has thousands of such rows, so an [`Heir`] has none of its own but where it differs. It inherits the
//! built-in rows, whatever overlays do to the model itself.

use crate::Catalog;
use crate::model::version::Version;
use crate::rows::Rows;
use crate::schema::{Codegen, Heir, HeirsRecipe, OverlayBuild, Switch, TargetMode};

impl Catalog {
    /// How a release builds `target`, if it does.
    #[inline]
    pub fn codegen(&self, target: &str, arch: &str, toolchain: &str, version: Version) -> Option<Codegen<'_>> {
        if let Some(own) = self.own_codegen(target, arch, toolchain, version) {
            return Some(own);
        }
        let heir = self.heir(arch, toolchain, version)?;
        self.inherit_codegen(heir, self.base_rows().key(target).key(arch))
    }

    pub fn codegens<'a>(&'a self, target: &str) -> impl Iterator<Item = Codegen<'a>> + Clone + use<'a> {
        let has_heirs = !self.rows::<Heir>().is_empty();
        let by_arch = has_heirs.then(|| self.base_rows::<Codegen>().key(target).groups());
        let inherited = by_arch.into_iter().flatten().flat_map(|models| {
            let arch = models.clone().next().map_or("", |model| model.arch);
            self.inherited_codegens(self.rows().key(arch), models)
        });
        self.rows().key(target).chain(inherited)
    }

    pub fn codegens_on<'a>(&'a self, target: &str, arch: &str) -> impl Iterator<Item = Codegen<'a>> + Clone + use<'a> {
        let inherited = self.inherited_codegens(self.rows().key(arch), self.base_rows().key(target).key(arch));
        self.rows().key(target).key(arch).chain(inherited)
    }

    pub fn codegens_by<'a>(
        &'a self,
        target: &str,
        arch: &str,
        toolchain: &str,
    ) -> impl Iterator<Item = Codegen<'a>> + Clone + use<'a> {
        let heirs = self.rows().key(arch).key(toolchain);
        let inherited = self.inherited_codegens(heirs, self.base_rows().key(target).key(arch));
        self.rows().key(target).key(arch).key(toolchain).chain(inherited)
    }

    /// What an overlay says of `codegen`, if it comes from one.
    pub fn overlay_build<'a>(&'a self, codegen: Codegen<'a>) -> Option<OverlayBuild<'a>> {
        let Codegen { target, arch, toolchain, version, .. } = codegen;
        if let Some(own) = self.rows().key(target).key(arch).key(toolchain).key(version).next() {
            return Some(own);
        }
        let Heir { overlay, measured, .. } = self.heir(arch, toolchain, version)?;
        Some(OverlayBuild { target, arch, toolchain, version, overlay, measured, features: None })
    }

    /// The modes that the release of `codegen` takes on its target.
    pub fn codegen_modes<'a>(&'a self, codegen: Codegen) -> impl Iterator<Item = TargetMode<'a>> + Clone + use<'a> {
        let Codegen { target, arch, toolchain, version, .. } = codegen;
        let heir = self.heir(arch, toolchain, version);
        let heir = heir.filter(|_| self.own_codegen(target, arch, toolchain, version).is_none());
        let modes: Rows<TargetMode> = match heir {
            Some(heir) => self.base_rows().key(target).key(arch).key(heir.model).key(heir.model_version),
            None => self.rows().key(target).key(arch).key(toolchain).key(version),
        };
        modes.map(move |mode| match heir {
            Some(Heir { toolchain, version, .. }) => TargetMode { toolchain, version, ..mode },
            None => mode,
        })
    }

    /// The modes that each release takes on `target`.
    pub fn target_modes<'a>(&'a self, target: &str) -> impl Iterator<Item = TargetMode<'a>> + use<'a> {
        self.codegens(target).flat_map(|codegen| self.codegen_modes(codegen))
    }

    /// How a release switches `feature`, if it can.
    pub fn switch(&self, arch: &str, toolchain: &str, version: Version, feature: &str) -> Option<Switch<'_>> {
        self.switch_finder(arch, toolchain, version)(feature)
    }

    /// [`Catalog::switch`], for many features of one release.
    #[inline]
    pub fn switch_finder<'a>(
        &'a self,
        arch: &str,
        toolchain: &str,
        version: Version,
    ) -> impl Fn(&str) -> Option<Switch<'a>> + use<'a> {
        let runs = self.rows::<Switch>().key(arch).key(toolchain);
        let heir = self.heir(arch, toolchain, version);
        move |feature| match runs.clone().key(feature).find(|switch| switch.holds_in(version)) {
            Some(own) => Some(own),
            None => self.inherit_switch(heir?, feature),
        }
    }

    /// Whether any version of `toolchain` can switch `feature`.
    pub fn has_switch(&self, arch: &str, toolchain: &str, feature: &str) -> bool {
        !self.rows::<Switch>().key(arch).key(toolchain).key(feature).is_empty()
            || self.rows().key(arch).key(toolchain).any(|heir| self.inherit_switch(heir, feature).is_some())
    }

    /// Every switch of a release.
    pub fn switches(&self, arch: &str, toolchain: &str, version: Version) -> Vec<Switch<'_>> {
        let runs = self.rows::<Switch>().key(arch).key(toolchain);
        let mut switches: Vec<Switch> = runs.filter(|switch| switch.holds_in(version)).collect();
        if let Some(heir) = self.heir(arch, toolchain, version) {
            let models = self.base_rows::<Switch>().key(arch).key(heir.model);
            for model in models.filter(|switch| switch.holds_in(heir.model_version)) {
                // A run of the toolchain's built-in versions may span this one.
                if switches.iter().all(|own| own.feature != model.feature) {
                    switches.push(heir.take_switch(model));
                }
            }
        }
        switches
    }

    #[inline]
    fn heir(&self, arch: &str, toolchain: &str, version: Version) -> Option<Heir<'_>> {
        self.layer.as_ref()?;
        self.rows().key(arch).key(toolchain).key(version).next()
    }

    #[inline]
    fn own_codegen(&self, target: &str, arch: &str, toolchain: &str, version: Version) -> Option<Codegen<'_>> {
        self.rows().key(target).key(arch).key(toolchain).key(version).next()
    }

    /// `models` are the built-in rows of one target on the arch of `heirs`.
    fn inherited_codegens<'a>(
        &'a self,
        heirs: Rows<'a, Heir<'a>>,
        models: Rows<'a, Codegen<'a>>,
    ) -> impl Iterator<Item = Codegen<'a>> + Clone {
        let inherited = heirs.filter_map(move |heir| self.inherit_codegen(heir, models.clone()));
        inherited.filter(|row| self.own_codegen(row.target, row.arch, row.toolchain, row.version).is_none())
    }

    fn inherit_codegen<'a>(&'a self, heir: Heir<'a>, models: Rows<'a, Codegen<'a>>) -> Option<Codegen<'a>> {
        let Heir { toolchain, version, .. } = heir;
        if !heir.has_all_targets {
            return None;
        }
        let model = models.key(heir.model).key(heir.model_version).next()?;
        let own_recipe = self.rows::<HeirsRecipe>().key(toolchain).key(version).key(model.recipe).next();
        Some(Codegen {
            toolchain,
            version,
            recipe: own_recipe.map_or(model.recipe, |own| own.recipe),
            features_from: model.features_from.or(Some(heir.model_release)),
            ..model
        })
    }

    fn inherit_switch<'a>(&'a self, heir: Heir<'a>, feature: &str) -> Option<Switch<'a>> {
        let mut runs = self.base_rows::<Switch>().key(heir.arch).key(heir.model).key(feature);
        runs.find(|switch| switch.holds_in(heir.model_version)).map(|model| heir.take_switch(model))
    }
}

impl<'a> Heir<'a> {
    fn take_switch(self, model: Switch<'a>) -> Switch<'a> {
        Switch { toolchain: self.toolchain, first_version: self.version, last_version: self.version, ..model }
    }
}
