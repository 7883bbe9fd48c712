//! The devices and the software in any pasted report or inventory.
//!
//! ```text
//! text --paste, hosts--> each host's lines --readers--> sightings --classify--> chips --tally, reconcile--> units
//! ```
//!
//! The exact readers go first: `gpu_lines`, `gpus`, `cpus`, `slurm`, `kubernetes` and `tables`. Each marks the lines
//! that it used, and the general reader, `report`, takes all the rest.

mod classify;
mod cpu_flags;
mod cpus;
mod doubts;
mod fleet;
mod gpu_lines;
mod gpus;
mod hostlist;
mod hosts;
mod html;
mod inventory;
mod json;
mod kubernetes;
mod lookups;
mod observe;
mod paste;
mod reconcile;
mod report;
mod sections;
mod sighting;
mod sightings;
mod slurm;
mod software;
mod survey;
mod tables;
mod tally;

pub use fleet::{Fleet, fleet};
use inventory::Totals;
pub use inventory::{Identified, Inventory, Unresolved};
use serde::{Deserialize, Serialize};
pub use software::Software;
use targetdb_catalog::Catalog;
use targetdb_catalog::model::text::check_start;
use targetdb_catalog::model::toolchain::Kind;

use crate::domain::names;
use crate::setters::setters;
use crate::{Code, Problem};

/// The longest text, in bytes: the cpuinfo of 2,000 threads.
pub const LONGEST_TEXT: usize = 4 << 20;

const TOOLS: &str =
    "a report, a log or an inventory that names it, such as the output of lspci -nn, nvidia-smi or lscpu";

/// Which devices to give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// Only devices of this kind: cpu or gpu
    #[cfg_attr(feature = "clap", arg(long))]
    pub kind: Option<String>,
}

setters!(IdentifyOptions { with_kind => kind: String });

/// All that a text states, though it may name no device.
pub(crate) struct Survey {
    pub inventory: Inventory,
    /// The CUDA release that a package was built with, which need not be installed.
    pub built_cuda: Option<String>,
    /// The second version of each package that has several, as `name@version`.
    pub other_packages: Vec<String>,
    /// Without colour codes and markup.
    pub text: String,
    /// The problem of each of the inventory's `unresolved`.
    problems: Vec<Problem>,
}

/// The devices in `text`. It is an error if the chip of none is settled.
pub fn identify(catalog: &Catalog, text: &str, options: &IdentifyOptions) -> Result<Inventory, Problem> {
    let kind = names::chip_kind(options.kind.as_deref())?;
    let Survey { mut inventory, other_packages, problems, .. } = survey(catalog, text, kind)?;
    inventory.warnings.extend(software::other_versions_warning(&other_packages));
    if inventory.devices.is_empty() { Err(why_none(&problems, kind)) } else { Ok(inventory) }
}

pub(crate) fn survey(catalog: &Catalog, text: &str, kind: Option<Kind>) -> Result<Survey, Problem> {
    if text.len() > LONGEST_TEXT {
        return Err(Problem::new(Code::TooLarge, format!("a text has at most {LONGEST_TEXT} bytes")));
    }
    check_start(text).map_err(Problem::invalid)?;
    if paste::is_binary(text) {
        return Err(Problem::invalid(
            "this is no text: if it is compressed or a workbook, unpack it or save it as CSV",
        ));
    }
    let text = paste::clean(text);
    if paste::texts(&text).next().is_none() {
        return Err(Problem::invalid(format!("the text is empty: give {TOOLS}")));
    }

    let mut totals = Totals::default();
    let mut notes = survey::each_unit(catalog, &text, kind, |unit| totals.add(catalog, unit))?;
    notes.software.read(&text);
    let built_cuda = notes.software.built_cuda();
    let other_packages = notes.software.other_packages();
    let (software, more) = notes.software.finish(totals.has_vendor("nvidia"));
    notes.warnings.extend(more);
    let (inventory, problems) = totals.finish(catalog, software, notes.warnings);
    Ok(Survey { inventory, built_cuda, other_packages, text, problems })
}

fn why_none(problems: &[Problem], kind: Option<Kind>) -> Problem {
    // A GPU of another maker says less than one whose chip is nearly known.
    let ambiguous = problems.iter().find(|problem| problem.code() == Code::Ambiguous);
    if let Some(problem) = ambiguous.or(problems.first()) {
        return problem.clone();
    }
    let what = match kind {
        Some(kind) => kind.name().to_uppercase(),
        None => "device".into(),
    };
    Problem::unknown("device", "", Vec::new()).with_detail(format!("no {what} is named in this text: give {TOOLS}"))
}
