//! A microcontroller by its part number.
//!
//! ```text
//! ST   STM32H745  ZI    T6      CM7
//! maker   stem   code  suffix   core
//! ```
//!
//! The stem settles the cores, and the code must be one that the sources know for it. Only then is the suffix passed
//! over: it gives the package, the temperature range and the packing. Part numbers are in no index of words, so they
//! cannot be taken for a piece of another name.

use std::borrow::Cow;

use targetdb_catalog::Catalog;
use targetdb_catalog::cell::words;
use targetdb_catalog::model::name::normalize;
use targetdb_catalog::schema::{Microcontroller, PartStem};

use super::hit::Hit;
use crate::prose::listing;
use crate::suggest::Characters;
use crate::warning::WarningCode;
use crate::{Candidate, Problem, Warning, owned, suggest};

/// The lengths that a stem may have.
const SHORTEST_STEM: usize = 4;
const LONGEST_STEM: usize = 16;

/// The longest suffix, such as `devkitc1n8r2`.
const LONGEST_SUFFIX: usize = 20;

/// The most words, a maker's and a core's included.
const MOST_WORDS: usize = 12;

/// A shorter stem is a slip away from the start of too many other names to be suggested for them.
const DISTINCT_STEM: usize = 7;

/// What may stand before a part number.
const MAKERS: [&str; 16] = [
    "atmel",
    "espressif",
    "freescale",
    "instruments",
    "kinetis",
    "microchip",
    "nordic",
    "nxp",
    "pi",
    "raspberry",
    "semiconductor",
    "semiconductors",
    "st",
    "stmicroelectronics",
    "texas",
    "ti",
];

/// ST names a Nucleo board for its part, with this word for the `STM32`: `NUCLEO-F401RE`.
const NUCLEO: &str = "nucleo";
const STM32: &str = "stm32";

/// ST's other boards end so. Of the part's code they keep only the flash size: `STM32F746G-DISCO`.
const BOARD_ENDINGS: [&str; 5] = ["disc1", "disco", "discovery", "dk", "eval"];

/// A name's letters and digits in lower case, less a maker's name.
struct Spelling {
    /// A hyphen stays between two numbers: `ESP32-S3-1` is no ESP32-S31.
    key: String,
    /// Each word but the first.
    breaks: Vec<Break>,
}

struct Break {
    /// Where the word starts in the key.
    at: usize,
    /// Whether it stands apart, as no word within a part number does.
    is_wide: bool,
}

impl Spelling {
    /// None for a text with other characters, such as a list.
    fn new(name: &str) -> Option<Spelling> {
        let is_wide = |c: char| matches!(c, ' ' | '(' | ')');
        let is_separator = |c: char| is_wide(c) || matches!(c, '-' | '_' | '.' | '/');
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || is_separator(c)) {
            return None;
        }
        let mut spelling = Spelling { key: String::with_capacity(name.len()), breaks: Vec::new() };
        let mut follows_wide = false;
        let mut follows_slash = false;
        let mut follows_nucleo = false;
        for piece in name.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let is_maker = spelling.key.is_empty() && MAKERS.iter().any(|maker| maker.eq_ignore_ascii_case(word));
            if word.eq_ignore_ascii_case(NUCLEO) && matches!(&*spelling.key, "" | STM32) {
                spelling.key = STM32.into();
                follows_nucleo = true;
            } else if follows_nucleo {
                spelling.key += word.to_ascii_lowercase().trim_start_matches(STM32);
                follows_nucleo = false;
                follows_wide = false;
            } else if !word.is_empty() && !is_maker {
                // NXP's `/551` is part of a number, and `/A100` is another device.
                let is_variant = (2..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit());
                spelling.push(word, follows_wide || (follows_slash && !is_variant));
                follows_wide = false;
            }
            follows_wide |= piece.ends_with(is_wide);
            follows_slash = piece.ends_with('/');
        }
        if spelling.breaks.len() < MOST_WORDS { Some(spelling) } else { None }
    }

    fn push(&mut self, word: &str, is_wide: bool) {
        if ends_with_digit(&self.key) && starts_with_digit(word) {
            self.key.push('-');
        }
        if !self.key.is_empty() {
            self.breaks.push(Break { at: self.key.len(), is_wide });
        }
        self.key.extend(word.chars().map(|c| c.to_ascii_lowercase()));
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn ends_with_digit(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit())
}

/// A name that starts as some microcontroller's part numbers do.
struct PartNumber<'a> {
    catalog: &'a Catalog,
    spelling: Spelling,
    /// The length of the stem.
    stem: usize,
    /// One for each kind of core.
    parts: Vec<Microcontroller<'a>>,
}

impl<'a> PartNumber<'a> {
    fn new(catalog: &'a Catalog, name: &str) -> Option<Self> {
        let spelling = Spelling::new(name)?;
        let stem = longest_stem(catalog, &spelling.key)?;
        // An overlay's names go first.
        let key = normalize(name);
        if !catalog.indexed_product_names(&key).is_empty() || !catalog.indexed_names(&key).is_empty() {
            return None;
        }
        let rows = catalog.part_stems(&spelling.key[..stem]);
        let parts = rows.filter_map(|row| catalog.microcontroller(row.product)).collect();
        Some(PartNumber { catalog, spelling, stem, parts })
    }

    /// The hits of the cores that it names, if all of it is understood.
    fn read(&self) -> Option<Vec<Hit<'a>>> {
        let Spelling { key, breaks } = &self.spelling;
        let mut hits = self.all_hits();
        if key.starts_with(STM32) && key.get(self.stem + 1..).is_some_and(|rest| BOARD_ENDINGS.contains(&rest)) {
            return Some(hits);
        }
        let mut end = key.len();
        for &Break { at, .. } in breaks.iter().filter(|word| word.at >= self.stem) {
            if hits.iter().any(|hit| self.is_named(hit, &key[at..])) {
                hits.retain(|hit| self.is_named(hit, &key[at..]));
                end = at;
                break;
            }
        }
        let code_end = self.stem + self.code_length(&key[self.stem..end])?;
        // A word that stands apart, another part or a core that this one lacks is no suffix.
        let is_of_suffix = |word: &Break| {
            let rest = &key[word.at..end];
            !word.is_wide && longest_stem(self.catalog, rest).is_none() && core_chip(self.catalog, rest).is_none()
        };
        // Nor is it a code, for it may be another device's model: `TM4C123 B900`.
        if breaks.iter().any(|word| word.is_wide && (self.stem..code_end).contains(&word.at)) {
            return None;
        }
        let mut later_words = breaks.iter().filter(|word| (code_end..end).contains(&word.at));
        if end - code_end <= LONGEST_SUFFIX && later_words.all(is_of_suffix) { Some(hits) } else { None }
    }

    fn all_hits(&self) -> Vec<Hit<'a>> {
        let products = self.parts.iter().filter_map(|part| self.catalog.product(part.product));
        products.flat_map(|product| Hit::of_product(self.catalog, product, product.name)).collect()
    }

    /// Whether `key` names the core of `hit`: by its chip, by its arch, or as its maker does.
    fn is_named(&self, hit: &Hit, key: &str) -> bool {
        let part = self.parts.iter().find(|part| Some(part.product) == hit.product_name());
        // NXP writes `cm33_core0`.
        let is_own_name = |name: &str| {
            key.strip_suffix(name)
                .is_some_and(|chip| chip.is_empty() || core_chip(self.catalog, chip) == Some(hit.target))
        };
        words(part.and_then(|part| part.core_names)).any(is_own_name)
            || core_chip(self.catalog, key) == Some(hit.target)
            || normalize(hit.target) == key
            || hit.target.rsplit('-').next() == Some(key)
            || hit.chip.arch.trim_end_matches("32") == key
    }

    /// How much of `rest` is the code, if it starts with a known one or is the start of one. An x stands for anything.
    fn code_length(&self, rest: &str) -> Option<usize> {
        let Some(codes) = self.parts.first()?.codes else { return Some(0) };
        let fits = |code: &&str| code.bytes().zip(rest.bytes()).all(|(known, given)| given == known || given == b'x');
        codes.split(' ').filter(fits).map(|code| code.len().min(rest.len())).max()
    }
}

/// The length of the longest stem that `key` starts with. A stem never ends within a number, unless codes go on with it.
fn longest_stem(catalog: &Catalog, key: &str) -> Option<usize> {
    let start = key.get(..SHORTEST_STEM)?;
    if !catalog.part_stems_around(start, 1).any(|row| row.stem.starts_with(start)) {
        return None;
    }
    (SHORTEST_STEM..=key.len().min(LONGEST_STEM)).rev().find(|&length| {
        let (stem, rest) = key.split_at(length);
        let Some(row) = catalog.part_stems(stem).next() else { return false };
        let has_codes = || catalog.microcontroller(row.product).is_some_and(|part| part.codes.is_some());
        !(ends_with_digit(stem) && starts_with_digit(rest)) || has_codes()
    })
}

/// The Cortex-M that `m4`, `cm7`, `cortexm4f` or `cm0p` means.
fn core_chip<'a>(catalog: &'a Catalog, key: &str) -> Option<&'a str> {
    let number = ["cortexm", "cm", "m"].iter().find_map(|start| key.strip_prefix(start))?;
    let number = if number == "0p" { "0plus" } else { number.trim_end_matches('f') };
    catalog.chip(&format!("cortex-m{number}")).map(|chip| chip.name)
}

/// The cores of the part that `name` is the number of. It is `None` for any other name, and for a list.
pub(super) fn hits<'a>(catalog: &'a Catalog, name: &str) -> Option<Result<Vec<Hit<'a>>, Problem>> {
    let number = PartNumber::new(catalog, &without_plus(name))?;
    let Some(hits) = number.read() else {
        return Some(Err(Problem::unknown("device", name, suggestions(catalog, name))));
    };
    if hits.is_empty() {
        let core = number.parts.first()?.other_cores.unwrap_or("unknown");
        let detail = format!("the core of `{name}` is {core}, for which targetdb has no back end");
        return Some(Err(Problem::unsupported(detail, Vec::new())));
    }
    Some(Ok(hits))
}

/// A plus is part of a Cortex-M0+, and otherwise makes a list.
fn without_plus(name: &str) -> Cow<'_, str> {
    if name.contains("0+") { name.replace("M0+", "M0plus").replace("m0+", "m0plus").into() } else { name.into() }
}

/// The pieces of `text` between commas, if each is a whole part number.
pub(super) fn list<'t>(catalog: &Catalog, text: &'t str) -> Option<Vec<&'t str>> {
    let is_whole = |name: &str| PartNumber::new(catalog, &without_plus(name)).is_some_and(|it| it.read().is_some());
    let names = text.split([',', ';']).map(str::trim);
    if names.clone().all(is_whole) { Some(names.collect()) } else { None }
}

/// Refuses `hits` that are several cores of one microcontroller, and says how to name each.
pub(super) fn several_cores(catalog: &Catalog, name: &str, hits: &[Hit]) -> Option<Problem> {
    if hits.len() < 2 {
        return None;
    }
    let mut candidates = Vec::new();
    for hit in hits {
        let product = catalog.microcontroller(hit.product_name()?)?.product;
        let has_one_chip = catalog.product_chips(product).len() == 1;
        candidates.push(Candidate {
            chip: Some(hit.chip.name.into()),
            name: Some(if has_one_chip { product.into() } else { format!("{product} {}", hit.chip.name) }),
            vendor: owned(hit.chip.vendor),
            arch: Some(hit.chip.arch.into()),
            ..Candidate::default()
        });
    }
    let names = candidates.iter().filter_map(|candidate| Some(format!("`{}`", candidate.name.as_ref()?)));
    let detail = format!("`{name}` has several kinds of core, each with its own flags: give {}", listing(names, "or"));
    Some(Problem::ambiguous(detail, candidates))
}

/// Says that the part of `hit` has cores besides those that chips stand for.
pub(crate) fn other_cores_warning(catalog: &Catalog, hit: &Hit) -> Option<Warning> {
    let Microcontroller { product, other_cores, .. } = catalog.microcontroller(hit.product_name()?)?;
    let message = format!("this is for the {} of the {product}, and not for its {}", hit.chip.name, other_cores?);
    Some(Warning::new(WarningCode::OtherKind, message))
}

/// The parts whose names are a slip away from `name`, then those whose stems are from its start.
pub(super) fn suggestions(catalog: &Catalog, name: &str) -> Vec<String> {
    let Some(Spelling { key, .. }) = Spelling::new(&without_plus(name)) else { return Vec::new() };
    let whole = normalize(name);
    let mut near = Vec::new();
    // One slip takes at most one character from the start of a stem, which rules most out cheaply.
    let typed = Characters::of([&key, &whole].iter().flat_map(|text| text.bytes().take(SHORTEST_STEM + 1)));
    let may_be_near = |stem: &str| stem.bytes().take(SHORTEST_STEM).filter(|&byte| !typed.has(byte)).count() <= 1;
    for PartStem { stem, product } in catalog.part_stems_where(may_be_near) {
        let after_stem = after_slip(&key, stem);
        let is_more_than_stem = product.len() > stem.len() && product.len().abs_diff(name.len()) <= 1;
        if after_stem == Some(0) || (is_more_than_stem && after_slip(&whole, &normalize(product)) == Some(0)) {
            near.push((Nearness::WholeName, product));
        } else if key.starts_with(stem) {
            near.push((Nearness::SameStem, product));
        } else if after_stem.is_some() && stem.len() >= DISTINCT_STEM {
            near.push((Nearness::NearStem, product));
        }
    }
    near.sort();
    near.dedup();
    near.into_iter().take(suggest::MOST).map(|(_, product)| product.to_owned()).collect()
}

/// Why a part is suggested, the best reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    WholeName,
    SameStem,
    NearStem,
}

/// How much of `typed` is left after `meant`, if it starts so with at most one slip.
fn after_slip(typed: &str, meant: &str) -> Option<usize> {
    let common = typed.bytes().zip(meant.bytes()).take_while(|(one, other)| one == other).count();
    let typed = &typed.as_bytes()[common..];
    let meant = &meant.as_bytes()[common..];
    let Some((_, after_first)) = meant.split_first() else { return Some(typed.len().saturating_sub(1)) };
    let after = |skipped: usize, rest: &[u8]| Some(typed.get(skipped..)?.strip_prefix(rest)?.len());
    let swapped = match (typed, meant) {
        ([a, b, ..], [c, d, rest @ ..]) if a == d && b == c => after(2, rest),
        _ => None,
    };
    [swapped, after(1, after_first), after(0, after_first), after(1, meant)].into_iter().flatten().min()
}

/// The parts whose stems go on from what has been typed.
pub(crate) fn completions<'a>(catalog: &'a Catalog, typed: &str, most: usize) -> Vec<&'a str> {
    let key = normalize(typed);
    if key.len() < SHORTEST_STEM {
        return Vec::new();
    }
    catalog.part_stems_around(&key, most).filter(|row| row.stem.starts_with(&key)).map(|row| row.product).collect()
}
