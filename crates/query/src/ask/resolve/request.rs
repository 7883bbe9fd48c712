//! The parameters of `resolve`, and what they come to in the catalog.

pub(super) mod float;

use serde::{Deserialize, Serialize};
use targetdb_catalog::Catalog;
use targetdb_catalog::model::mask::Mask;
use targetdb_catalog::model::target::{Modifiers, target_id};
use targetdb_catalog::model::toolchain::{Driver, Kind, Lang};
use targetdb_catalog::schema::{Arch, Chip, Codegen, RustTriple, Triple};

use super::hardware::Hardware;
use crate::ask::triples;
use crate::domain::arm::FloatAbi;
use crate::domain::device::Device;
use crate::domain::names::Narrow;
use crate::domain::overlays::Subject;
use crate::domain::releases::{Choice, Fit, Release};
use crate::domain::toolchain_list::ToolchainList;
use crate::domain::{arches, device, features, go, names, releases};
use crate::setters::setters;
use crate::{Problem, Warning, prose, suggest};

/// The parameters of [`Catalog::resolve`]. Start from `default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams, utoipa::ToSchema), into_params(parameter_in = Query))]
#[non_exhaustive]
pub struct ResolveOptions {
    /// NAME or NAME@VERSION; by default the newest usual one that builds the chip
    #[cfg_attr(feature = "clap", arg(long, short))]
    #[cfg_attr(feature = "openapi", param(example = "clang@22"))]
    pub toolchain: Option<String>,
    /// The back end, for a chip that serves several
    #[cfg_attr(feature = "clap", arg(long))]
    pub arch: Option<String>,
    /// The operating system or runtime, such as linux, windows, macos, android, ios, freebsd, wasi, none, amdhsa, amdpal or mesa3d
    #[cfg_attr(feature = "clap", arg(long))]
    pub os: Option<String>,
    /// A triple, in place of `arch` and `os`
    #[cfg_attr(feature = "clap", arg(long))]
    pub triple: Option<String>,
    /// On 32-bit Arm, the FPU as -mfpu names it, such as fpv4-sp-d16 or neon, or none; by default what the device is known to have
    #[cfg_attr(feature = "clap", arg(long))]
    pub fpu: Option<String>,
    /// On 32-bit Arm, the float ABI; by default the triple's, or else hard where the device is known to have an FPU
    #[cfg_attr(feature = "clap", arg(long, alias = "float_abi"))]
    pub float_abi: Option<FloatAbi>,
    /// The form of the flags; by default the toolchain's direct one, sycl for icx, or fortran for flang and gfortran
    #[cfg_attr(feature = "clap", arg(long))]
    pub lang: Option<Lang>,
    /// Fail rather than fall back to other code that runs on the chip
    #[serde(default)]
    #[cfg_attr(feature = "clap", arg(long, num_args = 0..=1, require_equals = true, default_value_t = false,
        default_missing_value = "true", hide_default_value = true, hide_possible_values = true, action = clap::ArgAction::Set))]
    pub exact: bool,
    /// Consider only this vendor's chips
    #[cfg_attr(feature = "clap", arg(long))]
    pub vendor: Option<String>,
    /// Consider only chips of this kind: cpu or gpu
    #[cfg_attr(feature = "clap", arg(long))]
    pub kind: Option<String>,
    /// Another build of the toolchain, such as amd-ocl's brahma
    #[cfg_attr(feature = "clap", arg(long))]
    pub variant: Option<String>,
    /// nvcc's host compiler, such as gcc@14, clang@19, msvc@19.40 or "Visual Studio 2022"; an nvcc that refuses it does not answer
    #[cfg_attr(feature = "clap", arg(long, value_name = "COMPILER"))]
    pub host: Option<String>,
}

setters!(ResolveOptions {
    with_toolchain => toolchain: String,
    with_arch => arch: String,
    with_os => os: String,
    with_triple => triple: String,
    with_fpu => fpu: String,
    with_float_abi => float_abi: FloatAbi,
    with_lang => lang: Lang,
    with_exact => exact: bool,
    with_vendor => vendor: String,
    with_kind => kind: String,
    with_variant => variant: String,
    with_host => host: String,
});

/// The options that can be checked without a chip.
pub(super) struct Wanted<'a> {
    toolchains: ToolchainList<'a>,
    triple: Option<Triple<'a>>,
    narrow: Narrow<'a>,
}

impl<'a> Wanted<'a> {
    pub(super) fn new(catalog: &'a Catalog, options: &ResolveOptions) -> Result<Self, Problem> {
        Wanted::with_toolchains(catalog, options, ToolchainList::parse(catalog, options.toolchain.as_deref())?)
    }

    /// Like `new`, where the `toolchain` of `options` has been read.
    pub(super) fn with_toolchains(
        catalog: &'a Catalog,
        options: &ResolveOptions,
        toolchains: ToolchainList<'a>,
    ) -> Result<Self, Problem> {
        float::Parameters::new(options)?;
        let arch = arches::parameter(catalog, options.arch.as_deref())?;
        let triple = options.triple.as_deref().map(|name| triple_named(catalog, name)).transpose()?;
        if let Some(triple) = triple {
            let os = options.os.as_deref();
            if arch.is_some_and(|arch| arch != triple.arch) || os.is_some_and(|os| !os.eq_ignore_ascii_case(triple.os))
            {
                let Triple { name, arch, os, .. } = triple;
                return Err(Problem::invalid(format!("{name} has arch {arch} and os {os}: leave `arch` and `os` out")));
            }
        }
        let narrow = Narrow {
            vendor: names::vendor(catalog, options.vendor.as_deref())?,
            kind: names::chip_kind(options.kind.as_deref())?,
            arch: arch.or(triple.map(|triple| triple.arch)),
            toolchain: toolchains.only_name(),
        };
        Ok(Wanted { toolchains, triple, narrow })
    }
}

/// A triple that has flags, under its own name, one of rustc's or zig's, or any spelling of the same platform.
fn triple_named<'a>(catalog: &'a Catalog, name: &str) -> Result<Triple<'a>, Problem> {
    names::check_length(name)?;
    let own = catalog.rows::<RustTriple>().find(|target| target.name == name).map_or(name, |target| target.triple);
    let same_platform = || {
        let key = triples::Spelling::read(catalog, name)?.key;
        catalog.rows::<Triple>().find(|triple| triples::key(catalog, triple.name).is_ok_and(|other| other == key))
    };
    catalog.triple(own).or_else(same_platform).ok_or_else(|| {
        let near = prose::did_you_mean(&suggest::nearest(name, catalog.rows::<Triple>().map(|triple| triple.name)));
        Problem::invalid(format!(
            "there are no flags for the triple `{name}`; an arch's page lists those that have{near}"
        ))
    })
}

/// A question with every name looked up and every default filled in.
#[derive(Clone)]
pub(super) struct Request<'a> {
    pub catalog: &'a Catalog,
    pub chip: Chip<'a>,
    pub target: &'a str,
    pub modifiers: Modifiers,
    pub ptx: bool,
    /// What the asker should know of how the name was taken.
    pub naming: Vec<Warning>,
    /// What the name led through.
    pub subjects: Vec<Subject<'a>>,
    pub arch: Arch<'a>,
    pub triple: Triple<'a>,
    pub lang: Lang,
    pub toolchain: Choice<'a>,
    /// Nothing for a GPU, whose code is tied to a processor and not to features.
    pub hardware: Option<Hardware>,
    /// Whether it is for one of `isa_levels`, such as armv8.2-a.
    pub is_isa_level: bool,
    /// The FPU and float ABI, on 32-bit Arm.
    pub arm: Option<float::Choice>,
}

impl<'a> Request<'a> {
    pub(super) fn new(catalog: &'a Catalog, name: &str, options: &ResolveOptions) -> Result<Self, Problem> {
        Request::of_wanted(catalog, name, options, Wanted::new(catalog, options)?)
    }

    pub(super) fn of_wanted(
        catalog: &'a Catalog,
        name: &str,
        options: &ResolveOptions,
        Wanted { toolchains, triple, narrow }: Wanted<'a>,
    ) -> Result<Self, Problem> {
        let mut device = device::device(catalog, name, narrow)?;
        // Of an APU, only the GPU is offloaded to.
        if options.lang.is_some_and(Lang::offloads) && device.hit.kind == Kind::Cpu && !device.others.is_empty() {
            device = device::device(catalog, name, Narrow { kind: Some(Kind::Gpu), ..narrow })?;
        }
        let naming = device.warnings(name);
        let is_features_alone = device.hit.how == names::MatchedBy::Features;
        let subjects = device.subjects();
        let Device { chip, target, ptx, arch, modifiers, product_features, .. } = device;
        let toolchain = toolchains.on(catalog, arch.name)?;
        let triple = match triple {
            Some(triple) => triple,
            None => default_triple(catalog, arch, chip, options.os.as_deref(), toolchain.map(|(given, _)| given.name))?,
        };
        let usual_lang = toolchain.map(|(toolchain, _)| match toolchain.driver {
            Driver::Gcc if options.toolchain.as_deref().is_some_and(releases::names_gfortran) => Lang::Fortran,
            driver => driver.usual_lang(arch.kind),
        });
        let lang = options.lang.or(usual_lang).unwrap_or_default();
        let hardware = Hardware::new(catalog, chip.name, arch, &modifiers);
        let mut hardware = hardware.map(|hardware| hardware.in_product(product_features));
        let is_isa_level = chip.vendor.is_none() && catalog.is_isa_level(chip.name);
        if (is_isa_level || is_features_alone)
            && let Some(hardware) = &mut hardware
        {
            hardware.has |= &(&features::with_required(catalog, arch.feature_set, &hardware.has) - &hardware.absent);
        }
        let mut request = Request {
            catalog,
            chip,
            target,
            modifiers,
            ptx,
            naming,
            subjects,
            arch,
            triple,
            lang,
            toolchain,
            hardware,
            is_isa_level,
            arm: None,
        };
        float::choose(&mut request, options)?;
        Ok(request)
    }

    pub(super) fn without_modifiers(&self) -> Self {
        let modifiers = Modifiers::new();
        let hardware = Hardware::new(self.catalog, self.chip.name, self.arch, &modifiers);
        Request { modifiers, hardware, ..self.clone() }
    }

    /// The releases that may answer, best first.
    pub(super) fn candidates(&self) -> Vec<(Release<'a>, Fit)> {
        releases::candidates(self.catalog, self.arch.name, self.toolchain)
    }

    /// The features that the modifiers switch on, or off.
    pub(super) fn modified(&self, on: bool) -> Mask {
        features::modified(self.catalog, self.arch.feature_set, &self.modifiers, on)
    }

    /// Those that they switch on because the product has them, and that nobody asked for.
    pub(super) fn product_features(&self) -> Option<&Mask> {
        self.hardware.as_ref()?.product_features.as_ref()
    }

    pub(super) fn is_from_product(&self, feature: &str) -> bool {
        let Some(features) = self.product_features() else { return false };
        features::bit(self.catalog, self.arch.feature_set, feature).is_some_and(|bit| features.contains(bit))
    }

    /// Whether this is an ISA level with more features. One that has no switch, such as RISC-V's D, takes another base.
    pub(super) fn adds_to_level(&self) -> bool {
        let is_level = self.arch.kind == Kind::Cpu && self.chip.vendor.is_none() && self.chip.family.is_none();
        is_level && self.modifiers.values().any(|&on| on)
    }

    /// What was asked for, in canonical form.
    pub(super) fn target_id(&self) -> String {
        target_id(self.target, self.ptx, self.modifiers.clone())
    }
}

/// The usual triple for the OS; or another, for a chip that cannot use that one, as an Arm without an FPU.
fn default_triple<'a>(
    catalog: &'a Catalog,
    arch: Arch,
    chip: Chip,
    os: Option<&str>,
    toolchain: Option<&str>,
) -> Result<Triple<'a>, Problem> {
    let suits = |triple: &Triple| any_has_form(catalog, catalog.codegens_on(chip.name, arch.name), triple);
    let with_os = |os: &str| {
        let rows = catalog.os_triples(arch.name, os);
        let has_choice = rows.len() > 1;
        let mut triples = rows.filter_map(|row| catalog.triple(row.name));
        let suitable = if has_choice { triples.clone().find(suits) } else { None };
        suitable.or_else(|| triples.next())
    };
    let systems = catalog.arch_triples(arch.name).map(|row| row.os);
    // gcc is known only on Linux, so there an Apple chip gets the arch's OS and not its own.
    let is_known = |triple: &Triple| {
        let Some(toolchain) = toolchain else { return true };
        let chips = [chip.name].into_iter().chain(catalog.arch_chips(arch.name).map(|row| row.chip));
        let builds = chips.flat_map(|chip| catalog.codegens_by(chip, arch.name, toolchain));
        go::has_port(catalog, toolchain, triple) || any_has_form(catalog, builds, triple)
    };
    let toolchains_own = || with_os(catalog.toolchain_system(toolchain?)?.os);
    let triple = match os {
        Some(os) => with_os(suggest::choose(&format!("{} os", arch.name), os, systems)?),
        None => chip.os.and_then(with_os).filter(is_known).or_else(toolchains_own).or_else(|| with_os(arch.os)),
    };
    triple.ok_or_else(|| Problem::internal(format!("the catalog has no {} triple for {}", arch.os, arch.name)))
}

/// Whether any of `builds` can be for `triple`.
fn any_has_form<'a>(catalog: &Catalog, builds: impl Iterator<Item = Codegen<'a>>, triple: &Triple) -> bool {
    // Most builds share a few recipes.
    let mut tried = Vec::new();
    for Codegen { recipe, .. } in builds {
        if tried.contains(&recipe) {
            continue;
        }
        if [Lang::Direct, Lang::Fortran].iter().any(|&lang| !catalog.forms(recipe, lang, triple.name).is_empty()) {
            return true;
        }
        tried.push(recipe);
    }
    false
}
