//! The catalog's names that are one slip from a name: a character too many, too few or wrong, two swapped, or a suffix
//! left off.
//!
//! Names are filed by their model, so a slip there changes the key by one character, and a slip in a brand or another
//! word adds that word to the key. Both kinds are looked up in the indexes.

use std::collections::BTreeSet;

use targetdb_catalog::model::name::normalize;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::IndexedWords;
use targetdb_catalog::{Catalog, phrase};

use super::terms::{has_brand_or_variant, terms};
use crate::suggest::Characters;

/// How many rows to look at on each side of a key.
const REACH: usize = 16;

/// No key is longer.
const LONGEST_KEY: usize = 64;

/// No name has more terms.
const MOST_TERMS: usize = 24;

const LONGEST_SUFFIX: usize = 5;

const KEY_CHARACTERS: &str = ".0123456789abcdefghijklmnopqrstuvwxyz";

/// How a name differs from what was typed, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slip {
    /// Only in its spaces, or in words that may be left out.
    Spacing,
    Swap,
    Suffix,
    Character,
}

/// The fields are in order of weight, and less is nearer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    slip: Slip,
    /// How many of the name's words were not typed.
    left_out: usize,
    length: usize,
    name: &'a str,
}

/// The names one slip from `name`, whose terms are `asked`, the likeliest first.
pub(super) fn nearest<'a>(catalog: &'a Catalog, name: &str, asked: &[Term]) -> Vec<&'a str> {
    let mut ranks = chips(catalog, name);
    if has_brand_or_variant(asked) {
        // A name with a brand is more likely a product's.
        ranks.iter_mut().for_each(|rank| rank.left_out = usize::MAX);
    }
    for key in product_keys(catalog, asked) {
        ranks.extend(catalog.sampled_words(&key).filter_map(|row| rank(catalog, asked, row)));
    }
    ranks.extend(with_space_moved(catalog, name));
    ranks.sort_unstable();
    ranks.into_iter().map(|rank| rank.name).collect()
}

/// The products whose name has a space or a sign one place on or back: `Cor ei5-8600K`. It changes every word it touches.
fn with_space_moved<'a>(catalog: &'a Catalog, name: &str) -> Vec<Rank<'a>> {
    let mut ranks = Vec::new();
    if name.len() > LONGEST_KEY {
        return ranks;
    }
    let typed: Vec<char> = plain(name).chars().collect();
    for at in (1..typed.len()).filter(|&at| typed[at - 1].is_alphanumeric() != typed[at].is_alphanumeric()) {
        let mut swapped = typed.clone();
        swapped.swap(at - 1, at);
        let swapped = String::from_iter(swapped);
        let terms = terms(catalog, &swapped);
        for key in [phrase::key(&terms), phrase::literal_key(&terms)] {
            let rows = catalog.sampled_words(&key).filter(|row| plain(row.name) == swapped);
            ranks.extend(rows.map(|row| Rank {
                slip: Slip::Swap,
                left_out: 0,
                length: 0,
                name: row.product.unwrap_or(row.name),
            }));
        }
    }
    ranks
}

fn chips<'a>(catalog: &'a Catalog, name: &str) -> Vec<Rank<'a>> {
    let typed = normalize(name);
    let around = |key: &str, reach| catalog.names_around(key, reach).map(|row| row.key).collect();
    let mut ranks = Vec::new();
    for key in near_keys(catalog, &typed, around) {
        let Some(slip) = slip(&typed, key) else { continue };
        for row in catalog.indexed_names(key) {
            let name = if row.exact { row.name } else { row.target };
            ranks.push(Rank { slip, left_out: 0, length: key.len(), name });
        }
    }
    ranks
}

/// The keys under which a product or a design one slip from `asked` may be filed.
fn product_keys(catalog: &Catalog, asked: &[Term]) -> Vec<String> {
    let around = |key: &str, reach| catalog.words_around(key, reach).map(|row| row.key).collect();
    let others: Vec<Term> = asked.iter().filter(|term| term.role != Role::Model).cloned().collect();
    let mut keys = vec![phrase::key(&others)];
    if asked.len() <= MOST_TERMS {
        for at in (0..asked.len()).filter(|&at| asked[at].role == Role::Model && !asked[at].is_number()) {
            let without_word = [&asked[..at], &asked[at + 1..]].concat();
            keys.extend([phrase::key(&without_word), phrase::literal_key(&without_word)]);
        }
    }
    for key in BTreeSet::from([phrase::key(asked), phrase::literal_key(asked)]) {
        keys.extend(near_keys(catalog, &key, around).into_iter().map(String::from));
        if key.len() <= LONGEST_KEY {
            keys.extend(key.char_indices().flat_map(|(at, _)| [key[..at].into(), key[at..].into()]));
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The keys that are one slip from `key`. `around` gives those of an index on each side of where a key would be.
///
/// A slip keeps the start before it and the end after it, so it is tried out only where many keys have both.
fn near_keys<'a>(catalog: &'a Catalog, key: &str, around: impl Fn(&str, usize) -> Vec<&'a str>) -> BTreeSet<&'a str> {
    let mut near = BTreeSet::new();
    if key.len() > LONGEST_KEY || !key.is_ascii() {
        return near;
    }
    let neighbours = around(key, REACH);
    let ending: String = key.chars().rev().collect();
    let by_ending: Vec<&str> = catalog.endings_around(&ending, REACH).map(|row| row.key).collect();
    near.extend(neighbours.iter().chain(&by_ending).filter(|other| slip(key, other).is_some()));
    for at in 0..=key.len() {
        let (start, rest) = key.split_at(at);
        // The neighbours hold every key with this start, and so every later slip.
        if [neighbours.first(), neighbours.last()].into_iter().flatten().all(|other| !other.starts_with(start)) {
            break;
        }
        let end = rest.get(2..).unwrap_or_default();
        if [by_ending.first(), by_ending.last()].into_iter().flatten().all(|other| !other.ends_with(end)) {
            continue;
        }
        for variant in variants(start, rest) {
            near.extend(around(&variant, 1).into_iter().filter(|other| *other == variant));
        }
    }
    near
}

/// `start` and `rest` together, with each slip at the first character of `rest`.
fn variants(start: &str, rest: &str) -> Vec<String> {
    let (first, others) = rest.split_at(rest.len().min(1));
    let (second, last) = others.split_at(others.len().min(1));
    let mut variants = vec![[start, others].concat(), [start, second, first, last].concat()];
    for at in 0..KEY_CHARACTERS.len() {
        let character = &KEY_CHARACTERS[at..=at];
        variants.push([start, character, others].concat());
        variants.push([start, character, rest].concat());
    }
    variants
}

fn slip(typed: &str, name: &str) -> Option<Slip> {
    if typed.len() > name.len() + 1 {
        return None;
    }
    let common = typed.bytes().zip(name.bytes()).take_while(|(one, other)| one == other).count();
    let has_number = || typed.bytes().any(|byte| byte.is_ascii_digit());
    let is_suffix = |rest: &[u8]| rest.len() <= LONGEST_SUFFIX && rest[0].is_ascii_alphabetic() && has_number();
    match (&typed.as_bytes()[common..], &name.as_bytes()[common..]) {
        ([], []) => Some(Slip::Spacing),
        ([], rest) if is_suffix(rest) => Some(Slip::Suffix),
        ([a, b, typed @ ..], [c, d, name @ ..]) if a == d && b == c && typed == name => Some(Slip::Swap),
        ([_, typed @ ..], [_, name @ ..]) if typed == name => Some(Slip::Character),
        ([_, typed @ ..], name) if typed == name => Some(Slip::Character),
        (typed, [_, name @ ..]) if typed == name => Some(Slip::Character),
        _ => None,
    }
}

/// How near `row` is to what was typed. Words that may be left out count only where they were typed, if with a slip.
fn rank<'a>(catalog: &'a Catalog, asked: &[Term], row: IndexedWords<'a>) -> Option<Rank<'a>> {
    let product = row.product.and_then(|name| catalog.product(name));
    if product.is_some_and(|product| product.simulated) {
        return None;
    }
    let vendor = match product {
        Some(product) => product.vendor,
        None => catalog.chip(row.chip?)?.vendor,
    };
    let name = plain(row.name);
    // Reading a name is costly, and one slip brings at most one character that it lacks.
    let typed_model = asked.iter().filter(|term| term.role == Role::Model).flat_map(|term| term.text().bytes());
    let own_characters = Characters::of(name.bytes().chain(vendor.unwrap_or_default().bytes()));
    if Characters::of(typed_model).count_beyond(own_characters) > 1 {
        return None;
    }
    let own = terms(catalog, &name);
    let has = |terms: &[Term], word: &Term| {
        terms
            .iter()
            .any(|term| term.role != Role::Model && (term.meaning() == word.meaning() || term.implies(word.meaning())))
    };
    let fits = |term: &Term| match term.role {
        Role::Model => false,
        Role::Noise => true,
        Role::Vendor => term.vendor() == vendor || has(&own, term),
        Role::Brand | Role::Variant | Role::Memory(_) => has(&own, term),
    };
    let typed: String = asked.iter().filter(|term| !fits(term)).map(Term::text).collect();
    let is_left_out = |term: &Term| term.role != Role::Model && !asked.iter().any(|typed| typed.text() == term.text());
    let left_out: Vec<usize> = (0..own.len()).filter(|&at| is_left_out(&own[at])).collect();
    let model_with = |extra: Option<usize>| -> String {
        let kept = own.iter().enumerate().filter(|&(at, term)| term.role == Role::Model || Some(at) == extra);
        kept.map(|(_, term)| term.text()).collect()
    };

    let letters = |terms: &[Term]| -> String { terms.iter().map(Term::text).collect() };
    let model = model_with(None);
    let mut slips = vec![
        (slip(&letters(asked), &letters(&own)), 0),
        (slip(&typed, &model).filter(|_| !model.is_empty()), left_out.len() + 1),
        (slip(&typed, &format!("{}{model}", vendor.unwrap_or_default())), left_out.len() + 1),
    ];
    slips.extend(left_out.iter().map(|&at| (slip(&typed, &model_with(Some(at))), left_out.len())));
    let (slip, left_out) = slips.into_iter().filter_map(|(slip, left_out)| Some((slip?, left_out))).min()?;
    Some(Rank { slip, left_out, length: model.len(), name: row.product.unwrap_or(row.name) })
}
