//! How many of a device there are: `4x A100`, `4 × A100`, `A100 x4`, `A100:4`.

use targetdb_catalog::Catalog;
use targetdb_catalog::phrase::{Role, Term};

use super::item::{Item, Use};
use super::text::{Gap, Text};
use crate::domain::names::whole;

/// From two on: `One` is part of names such as Orange Pi One.
const IN_WORDS: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];

pub(super) fn is_in_words(term: &Term) -> bool {
    IN_WORDS.contains(&term.text())
}

/// `4x`, `4 *`, `4-GPU` or `four` at the term `at`. `previous` is the item before it.
pub(super) fn leading<'a>(catalog: &Catalog, text: &Text, at: usize, previous: Option<&Item>) -> Option<Item<'a>> {
    if let Some(position) = IN_WORDS.iter().position(|&word| word == text.terms[at].text()) {
        return Some(Item::new(at..at + 1, Use::LeadingCount(position + 2)));
    }
    let count = number(&text.terms[at])?;
    let is_gpu_count = text.gap(at + 1) == Gap::Hyphen && text.terms[at + 1].text() == "gpu";
    if is_gpu_count && count < 10 && text.gap(at) >= Gap::Space {
        return Some(Item::new(at..at + 2, Use::LeadingCount(count)));
    }
    let has_letter = text.gap(at + 1) <= Gap::Space && text.terms[at + 1].text() == "x";
    let end = if has_letter { at + 2 } else { at + 1 };
    // A cloud's `gpu_8x_a100` has no spaces.
    let least_gap = if text.terms[at].text().len() == 1 { Gap::Hyphen } else { Gap::Space };
    let has_sign = if has_letter { text.gap(end) >= least_gap } else { text.gap(end) == Gap::Times };
    if !has_sign {
        return if is_bare_count(catalog, text, at) {
            Some(Item::new(at..at + 1, Use::LeadingCount(count)))
        } else {
            None
        };
    }
    // After a brand or a board maker's word it is a model: `Ryzen 9 9999X`, `Ventus 3X`.
    let follows_name = !text.starts_clause(at) && previous.is_some_and(|item| continues_name(text, item));
    let is_model = has_letter
        && text.terms[at].text().len() > 2
        && text.gap(at + 1) == Gap::Joined
        && !whole::hits(catalog, &text.terms[at..end]).is_empty();
    // Of `4090 x 2`, the count is the 2.
    let is_multiplied = !text.starts_clause(end) && number(&text.terms[end]).is_some_and(|next| next < count);
    if follows_name || is_model || is_multiplied {
        return None;
    }
    Some(Item::new(at..end, Use::LeadingCount(count)))
}

/// The 4 of `4 A100`, but not the 86 of `86 sm_90`, which is a name.
fn is_bare_count(catalog: &Catalog, text: &Text, at: usize) -> bool {
    if text.gap(at) < Gap::Comma || text.gap(at + 1) != Gap::Space || text.terms[at].text().len() > 2 {
        return false;
    }
    let next = &text.terms[at + 1];
    let starts_name = next.vendor().is_some() || (next.word.is_none() && !next.is_number());
    starts_name && whole::hits(catalog, &text.terms[at..=at]).is_empty()
}

fn continues_name(text: &Text, item: &Item) -> bool {
    match item.usage {
        Use::Harmless => !matches!(text.terms[item.terms.start].role, Role::Noise | Role::Memory(_)),
        Use::Doubt | Use::LeadingCount(_) => true,
        Use::Device | Use::Aside | Use::Remark | Use::TrailingCount(_) => false,
    }
}

/// `x4` or `* 4` at the term `at`.
pub(super) fn trailing<'a>(text: &Text, at: usize) -> Option<Item<'a>> {
    let end = text.end_of_run(at, Gap::Joined);
    let (end, count) = match &text.terms[at..end] {
        [count] if text.gap(at) == Gap::Times => (end, number(count)?),
        _ if text.gap(at) <= Gap::Hyphen => return None,
        [sign] if sign.text() == "x" && text.gap(end) == Gap::Space => (end + 1, number(&text.terms[end])?),
        // The vocabulary has the width of a slot as one word.
        [width] if width.text() == "x16" => (end, 16),
        [sign, count] if sign.text() == "x" => (end, number(count)?),
        _ => return None,
    };
    // A capital X is more often a model's: `Opteron X3216`, `Athlon X4 970`.
    let has_capital = text.written(&(at..end)).starts_with('X');
    let is_model = has_capital && (count > 99 || !text.starts_clause(end));
    let is_slot_width = at > 0 && text.terms[at - 1].text().starts_with("pci") && text.gap(at) != Gap::Times;
    if text.gap(end) <= Gap::Hyphen || is_model || (is_slot_width && count == 16) {
        return None;
    }
    Some(Item::new(at..end, Use::TrailingCount(count)))
}

fn number(term: &Term) -> Option<usize> {
    if term.role != Role::Model || term.text().starts_with('0') {
        return None;
    }
    let count: u32 = term.text().parse().ok()?;
    count.try_into().ok()
}
