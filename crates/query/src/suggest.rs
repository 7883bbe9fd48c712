//! Near misses. They are offered to a person, and never taken as an answer.

use std::collections::BTreeSet;

use targetdb_catalog::model::keyword::Keyword;
use targetdb_catalog::model::name::normalize;

use crate::Problem;
use crate::prose::{did_you_mean, listing};

/// The most names that are suggested.
pub(crate) const MOST: usize = 5;

/// The most choices that a message lists in full.
const MOST_LISTED: usize = 40;

/// How near a name is. The fields are in order of weight, and less is nearer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    edits: usize,
    /// Swapped characters are the likeliest slip, so a name with the same ones comes first.
    has_other_characters: bool,
    name: &'a str,
}

/// The `names` nearest to `wanted`.
pub fn nearest<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    nearest_by_key(wanted, names.into_iter().map(|name| (normalize(name), name)))
}

/// Like [`nearest`], for (normalised key, name to offer) pairs.
pub(crate) fn nearest_by_key<'a, K: AsRef<str>>(
    wanted: &str,
    names: impl Iterator<Item = (K, &'a str)>,
) -> Vec<String> {
    let wanted = normalize(wanted);
    let mut ranks = Vec::new();
    for (key, name) in names {
        let key = key.as_ref();
        if let Some(edits) = distance(&wanted, key) {
            ranks.push(Rank { edits, has_other_characters: sorted(key) != sorted(&wanted), name });
        }
    }
    ranks.sort_unstable();
    let mut nearest: Vec<String> = Vec::new();
    for Rank { name, .. } in ranks {
        if nearest.len() < MOST && !nearest.iter().any(|known| known == name) {
            nearest.push(name.into());
        }
    }
    nearest
}

pub(crate) fn is_near(wanted: &str, key: &str) -> bool {
    distance(wanted, key).is_some()
}

/// The edits between two keys, if they are few. A key that contains the wanted one is just near enough.
fn distance(wanted: &str, key: &str) -> Option<usize> {
    let reach = (wanted.len() / 3).clamp(1, 3);
    if may_be_within(reach, wanted, key) {
        let edits = strsim::osa_distance(wanted, key);
        if edits <= reach {
            return Some(edits);
        }
    }
    if wanted.len() >= 3 && key.len() > wanted.len() && key.contains(wanted) {
        return Some(reach);
    }
    None
}

/// Rules out most keys cheaply: an edit adds or removes one character at most.
fn may_be_within(edits: usize, one: &str, other: &str) -> bool {
    if one.len().abs_diff(other.len()) > edits {
        return false;
    }
    let one = Characters::of(one.bytes());
    let other = Characters::of(other.bytes());
    one.count_beyond(other) <= edits && other.count_beyond(one) <= edits
}

/// A bit for each ASCII character of a text.
#[derive(Clone, Copy)]
pub(crate) struct Characters([u64; 2]);

impl Characters {
    pub(crate) fn of(bytes: impl Iterator<Item = u8>) -> Characters {
        let mut words = [0; 2];
        for byte in bytes {
            words[usize::from(byte / 64 % 2)] |= 1 << (byte % 64);
        }
        Characters(words)
    }

    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64 % 2)] >> (byte % 64) & 1 == 1
    }

    /// How many of these `other` lacks.
    pub(crate) fn count_beyond(self, other: Characters) -> usize {
        self.0.iter().zip(other.0).map(|(own, other)| (own & !other).count_ones() as usize).sum()
    }
}

fn sorted(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes
}

/// The member of `all` that `wanted` names, in any letter case, or an `unknown` problem.
pub(crate) fn find<'a>(
    what: &str,
    wanted: &str,
    all: impl Iterator<Item = &'a str> + Clone,
) -> Result<&'a str, Problem> {
    matching(wanted, all.clone()).ok_or_else(|| Problem::unknown(what, wanted, nearest(wanted, all)))
}

/// The member of `all` that a parameter's value names, or an `invalid` problem that lists them.
pub fn choose<'a>(
    parameter: &str,
    wanted: &str,
    all: impl Iterator<Item = &'a str> + Clone,
) -> Result<&'a str, Problem> {
    matching(wanted, all.clone()).ok_or_else(|| Problem::invalid(not_among(parameter, wanted, all)))
}

/// As [`choose`], among the variants of an enum.
pub(crate) fn choose_keyword<K: Keyword>(parameter: &str, wanted: &str) -> Result<K, Problem> {
    let found = K::ALL.iter().find(|variant| variant.word().eq_ignore_ascii_case(wanted.trim()));
    found.copied().ok_or_else(|| Problem::invalid(not_among(parameter, wanted, K::WORDS.iter().copied())))
}

/// Says that `wanted` is no `what`, and which are.
pub fn not_among<'a>(what: &str, wanted: &str, all: impl Iterator<Item = &'a str>) -> String {
    let all: BTreeSet<_> = all.collect();
    let near = did_you_mean(&nearest(wanted, all.iter().copied()));
    let choices = if all.len() <= MOST_LISTED { format!(" (known: {})", listing(all, "and")) } else { String::new() };
    format!("unknown {what} `{wanted}`{choices}{near}")
}

fn matching<'a>(wanted: &str, mut all: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = wanted.trim();
    all.find(|name| name.eq_ignore_ascii_case(wanted))
}
