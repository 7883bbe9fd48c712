//! Sets aside what describes the device before it, and only looks like a second one.

use std::ops::Range;

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::WordRole;

use super::item::{Item, Use};
use super::socs;
use super::text::{Gap, Text};
use crate::domain::names::hit::{Hit, MatchedBy, has_kind};
use crate::domain::names::rules::prefer;
use crate::domain::names::titles::is_instance;

/// As `uname -m` writes those that are chips' names too.
const MACHINES: [&str; 5] = ["x86_64", "ppc64", "ppc64le", "powerpc", "loongarch64"];

/// What stands for `at` before a clock in other languages.
const BEFORE_CLOCKS: [&str; 5] = ["a", "à", "bei", "до", "на"];

/// How many items before a variant may name its chip.
const REACH: usize = 4;

/// In inches.
const APPLES_SCREENS: [u32; 5] = [13, 14, 15, 16, 24];

pub(super) fn set_aside(catalog: &Catalog, text: &Text, items: &mut [Item]) {
    let is_apples_computer = text.terms.iter().any(|term| term.is(WordRole::Aside) && term.vendor() == Some("apple"));
    let mut last_device: Option<usize> = None;
    // An instance type's name says all, so its memory is a detail: `c6i.8xlarge (32 vCPU, 64 GB)`.
    let mut has_instance = false;
    for at in 0..items.len() {
        if is_apples_computer {
            // The M4 of `Mac mini M4` is no Tesla and no instance type, and so agrees with none of their chips.
            prefer(&mut items[at].hits, |hit| hit.is_from("apple"));
        }
        let item = &items[at];
        let is_detail = match last_device.map(|device| &items[device]) {
            _ if is_apples_computer && is_year_or_screen(text, item) => true,
            Some(device) => {
                shares_unit(text, item)
                    || leads_clock(text, item)
                    || (has_instance && text.terms[item.terms.clone()].iter().all(Term::is_memory))
                    || counts_apples_cores(text, device, item)
                    || is_cache_level(text, item)
                    || is_rated_npu(text, item)
                    || is_grade_of_die(text, device, item)
                    || is_machine(text, device, item)
            }
            None => false,
        };
        if is_detail {
            make_aside(&mut items[at]);
        } else if last_device
            .is_some_and(|device| starts_quarter(text, item) || starts_kryo(catalog, text, &items[device], item))
        {
            items[at..].iter_mut().take(2).for_each(make_aside);
        } else if item.is_known_device() {
            last_device = Some(at);
            has_instance |= item.hits.iter().all(is_instance);
            for earlier in at.saturating_sub(REACH)..at {
                if is_variant_of(text, &items[earlier], &items[at]) {
                    make_aside(&mut items[earlier]);
                }
            }
            set_cores_aside(catalog, text, &mut items[at..]);
        }
    }
}

fn make_aside(item: &mut Item) {
    *item = Item::new(item.terms.clone(), Use::Aside);
}

fn only_number(text: &Text, item: &Item) -> Option<u32> {
    let [number] = &text.terms[item.terms.clone()] else { return None };
    if item.count().is_some() { None } else { number.text().parse().ok() }
}

/// `iMac (24-inch, M1, 2021)`, `MacBook Pro 14 M3`.
fn is_year_or_screen(text: &Text, item: &Item) -> bool {
    only_number(text, item).is_some_and(|number| (2020..2040).contains(&number) || APPLES_SCREENS.contains(&number))
}

/// The 16 of `V100 16/32GB`, and the first clock of `950/1404 MHz` or `3.4/5GHz`.
fn shares_unit(text: &Text, item: &Item) -> bool {
    let [first, second, ..] = &text.terms[item.terms.start..] else { return false };
    if item.terms.len() > 1 || text.gap(item.terms.end) != Gap::Slash || !second.is_number() {
        return false;
    }
    let is_below = |limit: f64| first.text().parse().is_ok_and(|number: f64| number < limit);
    (second.is_memory() && is_below(100.0))
        || (second.text().ends_with("ghz") && is_below(7.0))
        || (second.text().ends_with("mhz")
            && is_below(7000.0)
            && text.masked[..first.token.span.start].trim_end().ends_with('@'))
}

/// The word of `i7-4770K at 3.5 GHz`. In capitals it may be a suffix.
fn leads_clock(text: &Text, item: &Item) -> bool {
    let [_, clock, ..] = &text.terms[item.terms.start..] else { return false };
    let word = text.written(&item.terms);
    let is_preposition = word.eq_ignore_ascii_case("at") || BEFORE_CLOCKS.contains(&word);
    is_preposition && clock.is_number() && (clock.text().ends_with("hz") || clock.text().ends_with("Гц"))
}

/// The last word of `Apple M4 Max 40c GPU`, which says what the figure beside it counts.
fn counts_apples_cores(text: &Text, device: &Item, item: &Item) -> bool {
    let at = item.terms.start;
    let is_figure = |term: &Term| term.text().ends_with("cores") || term.text().ends_with("core") || term.text() == "c";
    let is_apples = device.hits.iter().all(|hit| hit.chip.vendor == Some("apple"));
    is_apples
        && text.written(&item.terms).eq_ignore_ascii_case("gpu")
        && text.terms[at - 1..].iter().take(3).any(is_figure)
}

/// Whether `item`, in brackets after `device`, is a variant of its chip, and so says more: `H100 (sm_90a)`.
fn is_variant_of(text: &Text, device: &Item, item: &Item) -> bool {
    let [variant] = item.hits[..] else { return false };
    let is_of_chip = |hit: &Hit| hit.target == variant.chip.name && hit.how != MatchedBy::Spelling;
    if variant.target == variant.chip.name || !device.is_known_device() || !device.hits.iter().any(is_of_chip) {
        return false;
    }
    // Of `H100, H200 (sm_90a)`, the H100 stays a device.
    let is_no_other_model = |at: usize| text.is_in_brackets(at) || text.terms[at].role != Role::Model;
    let is_die = device.hits.iter().all(|hit| hit.product.is_none());
    text.is_in_brackets(item.terms.start)
        && (is_die || !text.is_in_brackets(device.terms.start))
        && (device.terms.end..item.terms.start).all(is_no_other_model)
}

/// The L2 of `4MB L2` and `L2 cache`, which is no NVIDIA L2.
fn is_cache_level(text: &Text, item: &Item) -> bool {
    let Range { start, end } = item.terms;
    let follows_size = text.gap(start) == Gap::Space && matches!(text.terms[start - 1].role, Role::Memory(..1024));
    let precedes_word = text.gap(end) == Gap::Space && text.terms[end].text() == "cache";
    matches!(text.written(&item.terms), "L1" | "L2" | "L3") && (follows_size || precedes_word)
}

/// The NPU of `RK3588 (6 TOPS NPU)`. Without a rating, it may be what the text names.
fn is_rated_npu(text: &Text, item: &Item) -> bool {
    let around = &text.terms[item.terms.start - 1..];
    text.written(&item.terms).eq_ignore_ascii_case("npu") && around.iter().take(4).any(|term| term.text() == "tops")
}

/// What NVIDIA adds to a die's name for its grade and stepping: `AD104-350-A1`.
fn is_grade_of_die(text: &Text, die: &Item, item: &Item) -> bool {
    let is_die = die.hits.iter().all(|hit| hit.how == MatchedBy::CodeName && hit.chip.vendor == Some("nvidia"));
    let grade = &text.terms[die.terms.end];
    is_die
        && grade.is_number()
        && grade.text().len() == 3
        && text.gap_between(&die.terms, &item.terms) <= Gap::Hyphen
        && text.gap(item.terms.end) != Gap::Joined
}

/// `POWER8 (ppc64le)`, `Tiger Lake x86_64`; but `znver3, x86_64` is a list.
fn is_machine(text: &Text, device: &Item, item: &Item) -> bool {
    let word = text.written(&item.terms).to_ascii_lowercase();
    let is_its_arch = device.hits.iter().any(|own| item.hits.iter().any(|hit| hit.chip.arch == own.chip.arch));
    let is_gloss = text.is_in_brackets(item.terms.start) || text.gap(item.terms.start) == Gap::Space;
    MACHINES.contains(&word.as_str()) && is_its_arch && is_gloss
}

/// `2021-Q4`, which is this item and the next.
fn starts_quarter(text: &Text, item: &Item) -> bool {
    let [_, letter, quarter, ..] = &text.terms[item.terms.start..] else { return false };
    only_number(text, item).is_some_and(|year| (1990..2040).contains(&year))
        && text.gap(item.terms.end) == Gap::Hyphen
        && letter.text() == "q"
        && matches!(quarter.text(), "1" | "2" | "3" | "4")
        && text.gap(item.terms.end + 2) >= Gap::Space
}

/// Qualcomm's brand for the cores of `soc`, which is this item and the next: `Snapdragon 845 (Kryo 385)`.
fn starts_kryo(catalog: &Catalog, text: &Text, soc: &Item, item: &Item) -> bool {
    let [brand, number, ..] = &text.terms[item.terms.start..] else { return false };
    let is_brand = item.terms.len() == 1 && brand.text() == "kryo" && text.gap(item.terms.end) <= Gap::Space;
    is_brand && number.is_number() && socs::are_socs(catalog, &soc.hits)
}

/// The cores of the first of `items`, where they are counted or several: `RK3588 (4x Cortex-A76 + 4x Cortex-A55)`,
/// `RK3399 A72 + A53`. Only an SoC's may stand outside brackets.
fn set_cores_aside(catalog: &Catalog, text: &Text, items: &mut [Item]) {
    let Some((product, rest)) = items.split_first_mut() else { return };
    let is_soc = socs::are_socs(catalog, &product.hits);
    if product.hits.iter().any(|hit| hit.product.is_none()) || (!is_soc && text.is_in_brackets(product.terms.start)) {
        return;
    }
    let own_core = |item: &Item| {
        if item.hits.iter().any(|hit| hit.product.is_some()) || has_kind(&item.hits, Kind::Gpu) {
            return None;
        }
        let short = format!("cortex-{}", text.written(&item.terms).to_ascii_lowercase());
        product.hits.iter().find(|hit| hit.target == short || item.bears_out(&[**hit])).map(|hit| hit.target)
    };
    let is_detail = |item: &&Item| {
        (is_soc || text.is_in_brackets(item.terms.start)) && (item.usage != Use::Device || own_core(item).is_some())
    };
    let cores: Vec<Option<&str>> = rest.iter().take_while(is_detail).map(own_core).collect();
    let has_several = cores.iter().flatten().any(|core| Some(core) != cores.iter().flatten().next());
    for at in (0..cores.len()).filter(|&at| cores[at].is_some()) {
        let is_counted = at > 0 && matches!(rest[at - 1].usage, Use::LeadingCount(_));
        if is_counted {
            rest[at - 1..=at].iter_mut().for_each(make_aside);
        } else if has_several {
            make_aside(&mut rest[at]);
        }
    }
}
