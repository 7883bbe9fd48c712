//! Which chip a name stands for.
//!
//! [`hits`] finds all that a name may stand for, and [`choose`] narrows that to one chip or says that the name is
//! ambiguous. `rules` lists, in order, the rules that both follow. Of a name that the catalog does not hold whole,
//! `account` says what each word is: it finds the [`several`] devices of a list, and the words that no answer rests on.

mod account;
mod choice;
mod cpu_ids;
mod cut_off;
mod fit;
mod guest_types;
mod hit;
mod narrow;
mod near;
mod part_numbers;
mod parts;
mod pci_ids;
mod reading;
mod rules;
mod slips;
mod spellings;
mod target_ids;
mod terms;
mod titles;
mod versions;
mod whole;
mod words;

use std::collections::BTreeSet;

pub(crate) use account::{Counted, unread_warning};
pub use choice::Found;
pub(crate) use choice::choose;
pub use hit::{Hit, MatchedBy};
pub(crate) use hit::{has_target, is_one_target};
pub use narrow::{Narrow, chip_kind, vendor};
pub(crate) use near::suggestions;
pub(crate) use part_numbers::{completions as part_completions, other_cores_warning};
pub use reading::NATIVE;
pub(crate) use reading::read;
pub(crate) use rules::prefer;
pub(crate) use spellings::kokkos_arch;
use targetdb_catalog::Catalog;
use targetdb_catalog::model::target::TargetId;
use targetdb_catalog::model::toolchain::Kind;
pub(crate) use terms::terms;

use self::account::Account;
use crate::prose::listing;
use crate::{Code, Problem};

/// The longest name, in bytes.
const LONGEST: usize = 512;

/// Refuses a name before it is searched for or repeated in a message.
pub fn check_length(name: &str) -> Result<(), Problem> {
    if name.len() > LONGEST {
        let detail = format!("a name has at most {LONGEST} bytes, and this one has {}", name.len());
        return Err(Problem::new(Code::TooLarge, detail));
    }
    Ok(())
}

/// Parts a device's name from its modifiers.
pub(crate) fn target_id(catalog: &Catalog, text: &str) -> Result<TargetId, Problem> {
    check_length(text)?;
    target_ids::read(catalog, text)
}

/// The devices that `text` lists, in order. An ordinary name gives one, as it was written.
pub(crate) fn several(catalog: &Catalog, text: &str) -> Vec<Counted> {
    match part_numbers::list(catalog, text) {
        Some(names) => names.into_iter().map(|name| Counted { name: name.into(), count: 1 }).collect(),
        None => account::several(catalog, text),
    }
}

/// The one chip that `name` stands for.
pub fn find<'a>(catalog: &'a Catalog, name: &str, narrow: Narrow) -> Result<Found<'a>, Problem> {
    choose(catalog, name, hits(catalog, name, narrow)?, narrow)
}

/// Everything of the vendor and kind asked for that `name` may stand for; at least one.
///
/// A name that lists several devices is invalid.
pub(crate) fn hits<'a>(catalog: &'a Catalog, name: &str, narrow: Narrow) -> Result<Vec<Hit<'a>>, Problem> {
    check_length(name)?;
    let as_written = hits_as_written(catalog, name, narrow);
    if as_written.as_ref().is_ok_and(|hits| is_whole(name, hits)) {
        return as_written;
    }

    let account = Account::new(catalog, name);
    let cores = account.microcontroller().or_else(|| account.cores());
    if let Some(cores) = cores.filter(|cores| cores.iter().all(|hit| narrow.allows(hit))) {
        return Ok(hit::partial(cores));
    }
    // The words of a part number are no names: `ESP32-C3-WROOM-02` holds no instance type.
    if as_written.is_err() && (account.is_board_function() || part_numbers::hits(catalog, name).is_some()) {
        return as_written;
    }
    if let Some(problem) = account.several_devices() {
        return Err(problem);
    }
    let mut hits = hits_among_words(catalog, &account, as_written, narrow)?;
    if hits.is_empty() || (!hits.iter().any(is_id) && account.is_by_chance(&hits)) {
        let without_count = if account.has_count() { account.bare_name() } else { None };
        let name = without_count.as_deref().unwrap_or(name);
        return Err(Problem::unknown("device", name, suggestions(catalog, name)));
    }
    prefer(&mut hits, |hit| is_id(hit) || account.fits_each_name(hit));
    prefer(&mut hits, |hit| account.has_aside_of_vendor(hit));
    hits.extend(account.other_kind(&hits).into_iter().filter(|hit| narrow.allows(hit)));
    if account.has_aside_of_gpu() {
        hit::set_primary_kind(&mut hits, Kind::Gpu);
    }
    Ok(hit::partial(hits))
}

/// The hits of one device's name that has other words too: without its count and asides, as written, or else reduced.
fn hits_among_words<'a>(
    catalog: &'a Catalog,
    account: &Account,
    as_written: Result<Vec<Hit<'a>>, Problem>,
    narrow: Narrow,
) -> Result<Vec<Hit<'a>>, Problem> {
    let has_id = as_written.iter().flatten().any(is_id);
    let mut hits = as_written;
    if !has_id && let Some(bare_name) = account.bare_name() {
        let bare = hits_as_written(catalog, &bare_name, narrow);
        if account.has_count() || bare.as_ref().is_ok_and(|hits| !hits.is_empty()) {
            hits = bare;
        }
    }
    if hits.as_ref().is_ok_and(Vec::is_empty)
        && let Some(reduced_name) = account.reduced_name()
    {
        return hits_as_written(catalog, &reduced_name, narrow);
    }
    hits
}

/// An id says more than any word beside it.
fn is_id(hit: &Hit) -> bool {
    matches!(hit.how, MatchedBy::PciId | MatchedBy::PciName | MatchedBy::CpuId)
}

/// The words of `name` that its `hits` do not rest on.
pub(crate) fn unread(catalog: &Catalog, name: &str, hits: &[Hit]) -> Vec<String> {
    if hits.iter().any(|hit| hit.is_partial) { Account::new(catalog, name).unread(hits) } else { Vec::new() }
}

/// Whether there are `hits`, and they surely rest on every word of `name`.
fn is_whole(name: &str, hits: &[Hit]) -> bool {
    let Some(first) = hits.first() else { return false };
    first.how == MatchedBy::Exact || (!first.is_partial && (first.is_microcontroller() || !account::may_be_list(name)))
}

/// Like [`hits`], with no regard for the words that did not match. It is empty if nothing fits.
fn hits_as_written<'a>(catalog: &'a Catalog, name: &str, narrow: Narrow) -> Result<Vec<Hit<'a>>, Problem> {
    // Only the other kind sets an exact name aside: `970` is no PowerPC to nvcc, but `750` is no Core i5 to gcc.
    let arch_kind = narrow.arch.and_then(|arch| catalog.arch(arch)).map(|arch| arch.kind);
    let is_of_usable_kind =
        |hit: &Hit| arch_kind.is_none_or(|kind| kind == hit.kind) && narrow.builds_kind(catalog, hit.kind);
    let (exact, set_aside): (Vec<Hit>, Vec<Hit>) =
        hit::exact(catalog, name).filter(|hit| narrow.allows(hit)).partition(is_of_usable_kind);
    if !exact.is_empty() {
        return Ok(exact);
    }

    let hits = part_numbers::hits(catalog, name).unwrap_or_else(|| read(catalog, name, narrow.kind.or(arch_kind)));
    let is_usable = |hit: &Hit| is_of_usable_kind(hit) && narrow.has_backend_for(catalog, hit);
    if !set_aside.is_empty() && !hits.iter().flatten().any(is_usable) {
        return Ok(set_aside);
    }

    let mut hits = hits?;
    if !hits.is_empty() && !hits.iter().any(|hit| narrow.allows(hit)) {
        return Err(known_as_other(name, &hits, narrow));
    }
    hits.retain(|hit| narrow.allows(hit));
    Ok(hits)
}

/// Says that `name` is known, but not as a device of the vendor and kind asked for.
fn known_as_other(name: &str, hits: &[Hit], narrow: Narrow) -> Problem {
    let describe = |vendor: Option<&str>, noun: &str| match vendor {
        Some(vendor) => format!("{vendor} {noun}"),
        None => noun.to_owned(),
    };
    let wanted = describe(narrow.vendor, narrow.kind.map_or("device", Kind::name));
    let known: BTreeSet<String> = hits.iter().map(|hit| describe(hit.chip.vendor, hit.kind.name())).collect();
    let detail = format!("unknown {wanted} `{name}`; that name is known as {}", listing(known, "or"));
    Problem::unknown(&wanted, name, Vec::new()).with_detail(detail)
}
