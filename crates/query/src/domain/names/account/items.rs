//! Cuts a text's terms into items. From left to right, the longest known name goes first.

use std::ops::Range;

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::WordRole;

use super::item::{Item, Use};
use super::text::{Gap, Text};
use super::{counts, socs};
use crate::domain::names::hit::{Hit, has_kind};
use crate::domain::names::terms::{LONGEST_PREFIX, has_brand_or_variant, has_model, is_aside, terms};
use crate::domain::names::{cut_off, guest_types, part_numbers, pci_ids, versions, whole};

/// The most words of a model, and the most terms of a name, among other words.
const MOST_MODEL_WORDS: usize = 5;
const MOST_TERMS: usize = 24;

/// The most clauses of one name among others.
const MOST_CLAUSES: usize = 3;

/// No name of lspci's has more bytes.
const LONGEST_LSPCI_NAME: usize = 200;

pub(super) fn read<'a>(catalog: &'a Catalog, text: &Text<'a>) -> Vec<Item<'a>> {
    let mut reader = Reader { catalog, text, items: Vec::new(), last_device: None };
    if let Some(item) = reader.whole_text() {
        return vec![item];
    }
    let mut at = 0;
    while at < text.terms.len() {
        let item = reader.item(at);
        at = item.terms.end;
        if item.usage == Use::Device {
            reader.last_device = Some(reader.items.len());
        }
        reader.items.push(item);
    }
    reader.items
}

struct Reader<'a, 't> {
    catalog: &'a Catalog,
    text: &'t Text<'a>,
    items: Vec<Item<'a>>,
    /// The position in `items` of the last known name.
    last_device: Option<usize>,
}

impl<'a> Reader<'a, '_> {
    fn item(&self, at: usize) -> Item<'a> {
        self.id(at)
            .or_else(|| self.figure_with_unit(at))
            .or_else(|| self.figure_with_unknown_unit(at))
            .or_else(|| self.count(at))
            .or_else(|| self.microcontroller(at))
            .or_else(|| self.lspci_name(at))
            .or_else(|| self.clauses(at))
            .or_else(|| self.next_of_series(at))
            .or_else(|| self.name(at))
            .or_else(|| self.part_number(at))
            .unwrap_or_else(|| self.word(at))
    }

    fn hits(&self, terms: Range<usize>) -> Vec<Hit<'a>> {
        let mut hits = whole::hits(self.catalog, &self.text.terms[terms.clone()]);
        let text = &self.text.masked[self.text.span(&terms)];
        hits.extend(versions::hits(self.catalog, text));
        if hits.is_empty() {
            return guest_types::any(self.catalog, text);
        }
        hits
    }

    fn device(&self, terms: Range<usize>) -> Option<Item<'a>> {
        let hits = self.hits(terms.clone());
        if hits.is_empty() { None } else { Some(Item::device(terms, hits)) }
    }

    /// All of the text, if the catalog holds it as one name.
    fn whole_text(&self) -> Option<Item<'a>> {
        let all = 0..self.text.terms.len();
        if all.is_empty() || self.ends_in_count(all.end) {
            return None;
        }
        if let Some(start) = cut_off::start(&self.text.masked)
            && self.text.end_of_run(0, Gap::Bracket) == all.end
        {
            let hits = cut_off::hits(self.catalog, start);
            if !hits.is_empty() {
                return Some(Item::device(all, hits));
            }
        }
        let hits = pci_ids::of_shortened_name(self.catalog, &plain(&self.text.written));
        if !hits.is_empty() {
            return Some(Item::device(all, hits));
        }
        self.device(all).filter(|item| self.is_one_name(item))
    }

    /// Whether the clauses of `item` are one name, and not names whose words happen to make another.
    fn is_one_name(&self, item: &Item) -> bool {
        let has_separator =
            |name: &str| name.contains([',', ';', '&', '/', '+', '(', '*', '×', ':']) || name.contains(" with ");
        if item.hits.iter().filter_map(|hit| hit.name).any(has_separator) {
            return true;
        }
        let mut names = 0;
        let mut start = item.terms.start;
        while start < item.terms.end {
            let end = self.text.end_of_run(start, Gap::Bracket).min(item.terms.end);
            let is_multiplied = (start..end).any(|at| self.text.gap(at) == Gap::Times);
            if is_multiplied {
                return false;
            }
            names += usize::from(item.terms.len() > end - start && self.device(start..end).is_some());
            start = end;
        }
        names < 2
    }

    fn id(&self, at: usize) -> Option<Item<'a>> {
        let start = self.text.terms[at].token.span.start;
        let id = &self.text.ids[self.text.ids.binary_search_by_key(&start, |id| id.span.start).ok()?];
        let is_in_brackets = self.text.is_in_brackets(at);
        let usage = match (id.has_vendor, id.hits.is_empty()) {
            // In brackets it may be a board maker's.
            (true, true) if is_in_brackets => Use::Doubt,
            (true, _) => Use::Device,
            (false, true) => Use::Harmless,
            (false, false) if is_in_brackets => Use::Doubt,
            (false, false) => Use::Device,
        };
        Some(Item { hits: id.hits.clone(), ..Item::new(at..at + 1, usage) })
    }

    fn count(&self, at: usize) -> Option<Item<'a>> {
        let previous = self.items.last();
        let follows_count = previous.is_some_and(|item| item.count().is_some()) && !self.text.starts_clause(at);
        if previous.is_some()
            && !follows_count
            && let Some(count) = counts::trailing(self.text, at)
        {
            return Some(count);
        }
        counts::leading(self.catalog, self.text, at, previous)
    }

    /// Whether a name that ended at `end` would take in a count, or its `x`: `A100 x16`, `MI250 x 4`.
    fn ends_in_count(&self, end: usize) -> bool {
        let last = end - 1..end;
        // The 2 of `RTX 6000 Ada 2x3090` counts the next device, and is no profile of the first.
        if matches!(self.text.gap(last.start), Gap::Space | Gap::With) && self.text.gap(end) == Gap::Times {
            let is_short_number = |term: &Term, most| term.is_number() && term.text().len() <= most;
            return is_short_number(&self.text.terms[last.start], 2) && !is_short_number(&self.text.terms[end], 3);
        }
        let is_sign = matches!(self.text.written(&last), "x" | "x16");
        is_sign && counts::trailing(self.text, last.start).is_some()
    }

    /// A microcontroller's part number, which may have a space in it: `ESP32 C3`.
    fn microcontroller(&self, at: usize) -> Option<Item<'a>> {
        let first_end = self.text.end_of_run(at, Gap::Hyphen);
        let has_digit = self.text.terms[at + 1..first_end].iter().any(Term::is_number);
        if self.text.gap(at) < Gap::Space || !has_digit || self.text.terms[at].is_number() {
            return None;
        }
        // The M4 of `MSP432P401R M4 Pro` is not its core.
        let starts_name =
            || self.longest(first_end).is_some_and(|name| has_brand_or_variant(&self.text.terms[name.terms]));
        let has_second_word = self.text.gap(first_end) == Gap::Space && !starts_name();
        let part_up_to = |end: usize| {
            let hits = part_numbers::hits(self.catalog, self.text.written(&(at..end)))?.ok()?;
            Some(Item::device(at..end, hits))
        };
        if has_second_word && let Some(part) = part_up_to(self.text.end_of_run(first_end, Gap::Hyphen)) {
            return Some(part);
        }
        part_up_to(first_end)
    }

    /// A name of lspci's, with or without its vendor: `Navi 14 [Radeon RX 5500/5500M / Pro 5500M]`.
    fn lspci_name(&self, at: usize) -> Option<Item<'a>> {
        let follows_vendor = matches!(
            &self.text.terms[at..],
            [vendor, corporation, ..] if vendor.role == Role::Vendor && corporation.text() == "corporation"
        );
        let vendors = self.text.terms[at..].iter().take(2).take_while(|term| term.role == Role::Vendor).count();
        let first = if follows_vendor { at + 2 } else { at + vendors };
        let start = self.text.terms.get(first)?.token.span.start;
        let rest = &self.text.masked[start..];

        let with_brackets = rest.bytes().take(LONGEST_LSPCI_NAME).position(|byte| byte == b']').map(|last| last + 1);
        // Without brackets, only lspci's spelling of the vendor shows that the name is lspci's.
        let without_brackets = if follows_vendor { Some(rest.find(['(', '[']).unwrap_or(rest.len())) } else { None };
        for length in [with_brackets, without_brackets].into_iter().flatten() {
            let end = start + length.min(LONGEST_LSPCI_NAME);
            let hits = pci_ids::of_lspci_name(self.catalog, &plain(self.text.written.get(start..end)?));
            if !hits.is_empty() {
                let count = self.text.terms[at..].iter().take_while(|term| term.token.span.start < end).count();
                return Some(Item::device(at..at + count, hits));
            }
        }
        None
    }

    /// A name that reaches over a comma or a bracket: `AMD Instinct MI250X / MI250`.
    fn clauses(&self, at: usize) -> Option<Item<'a>> {
        if !self.text.starts_clause(at) && self.items.last().is_none_or(|item| item.count().is_none()) {
            return None;
        }
        let mut longest = None;
        let first_end = self.text.end_of_run(at, Gap::Times);
        let mut end = first_end;
        for _ in 1..MOST_CLAUSES {
            if self.text.gap(end) == Gap::List {
                break;
            }
            let next_end = self.text.end_of_run(end, Gap::Times);
            // A clause with no model adds nothing to a name, and may be the start of the next.
            if next_end - at <= MOST_TERMS && has_model(&self.text.terms[end..next_end]) {
                longest = self.device(at..next_end).filter(|item| self.is_one_name(item)).or(longest);
            }
            end = next_end;
        }
        longest.filter(|_| has_model(&self.text.terms[at..first_end]))
    }

    /// `32 threads`, `450W`, `16C/32T`, and the cores of `M4 Pro (4E+10P+20GPU)`.
    fn figure_with_unit(&self, at: usize) -> Option<Item<'a>> {
        let [number, unit, ..] = &self.text.terms[at..] else { return None };
        // Its graphics may stand between.
        let follows_cpu =
            |device: usize| self.items[..=device].iter().rev().take(2).any(|it| has_kind(&it.hits, Kind::Cpu));
        let is_power_of_two = number.text().parse().is_ok_and(u32::is_power_of_two);
        // After a device, a letter or two are a unit too.
        let is_letter_unit = |device: usize| match unit.text() {
            "w" => true,
            "g" | "sp" => has_kind(&self.items[device].hits, Kind::Gpu),
            "m" => has_kind(&self.items[device].hits, Kind::Gpu) && is_power_of_two,
            "c" | "t" => follows_cpu(device) && self.text.gap(at) > Gap::Hyphen,
            "e" | "p" | "cpu" | "gpu" => self.items[device].hits.iter().any(|hit| hit.chip.vendor == Some("apple")),
            _ => false,
        };
        let is_short = number.text().len() <= 3 || matches!(unit.text(), "m" | "sp");
        let is_unit = unit.is(WordRole::Unit)
            || unit.text() == "cores"
            || (is_short && self.last_device.is_some_and(is_letter_unit));
        let is_figure = (number.is_number() || counts::is_in_words(number))
            && self.text.gap(at + 1) <= Gap::Space
            && self.text.gap(at + 2) > Gap::Joined;
        if is_unit && is_figure { Some(Item::new(at..at + 2, Use::Aside)) } else { None }
    }

    /// After a device, a short number and an unknown word are neither a count nor a model: `24 ядра`, `6 núcleos`.
    fn figure_with_unknown_unit(&self, at: usize) -> Option<Item<'a>> {
        let [number, unit, ..] = &self.text.terms[at..] else { return None };
        let is_figure = number.is_number() && number.role == Role::Model && number.text().len() <= 3;
        let is_word = !unit.is_number() && unit.word.is_none() && unit.text().len() > 2;
        let stands_apart = self.text.gap(at) >= Gap::Space
            && self.text.gap(at + 1) <= Gap::Space
            && self.text.gap(at + 2) >= Gap::Space;
        if self.last_device.is_none() || !is_figure || !is_word || !stands_apart {
            return None;
        }
        let is_name = self.longest(at + 1).is_some() || self.longest(at).is_some_and(|name| name.terms.len() > 1);
        if is_name { None } else { Some(Item::new(at..at + 2, Use::Doubt)) }
    }

    /// An SoC's part number less a suffix that the catalog lacks, which is left for the next item: `MT7622BV`.
    fn part_number(&self, at: usize) -> Option<Item<'a>> {
        // Its vendor may stand before it.
        let last_start = self.text.end_of_run(at, Gap::Joined);
        let starts = [at, last_start].into_iter().filter(|&start| start == at || self.text.gap(start) == Gap::Space);
        let mut numbers = starts.filter(|&start| socs::starts_part_number(&self.text.terms[start..]));
        let end = numbers.find(|&start| self.text.gap(start + 2) == Gap::Joined)? + 2;
        if self.text.terms[at].token.joined {
            return None;
        }
        self.device(at..end).filter(|item| socs::are_socs(self.catalog, &item.hits))
    }

    /// A number that is a model with the brands of the name before it: the 4090 of `RTX 3090 or 4090`.
    fn next_of_series(&self, at: usize) -> Option<Item<'a>> {
        let previous = self.items.last().filter(|item| item.usage == Use::Device)?;
        let first = &self.text.terms[at];
        if !first.is_number() || first.role != Role::Model || self.text.gap(at) == Gap::Bracket {
            return None;
        }
        let own = &self.text.terms[previous.terms.clone()];
        let leading = own.iter().take_while(|term| term.role != Role::Model).count();
        let brands = match leading {
            0 => previous.brands.clone(),
            _ => format!("{} ", self.text.written(&(previous.terms.start..previous.terms.start + leading))),
        };
        let brand_terms = terms(self.catalog, &plain(&brands));
        if !has_brand_or_variant(&brand_terms) {
            return None;
        }
        for end in self.ends(at).into_iter().rev() {
            let hits = whole::hits(self.catalog, &[&brand_terms, &self.text.terms[at..end]].concat());
            if !hits.is_empty() {
                return Some(Item { brands, ..Item::device(at..end, hits) });
            }
        }
        None
    }

    /// The longest known name that starts at `at`, less the brands of the next.
    fn name(&self, at: usize) -> Option<Item<'a>> {
        let item = self.longest(at)?;
        let Range { start, end } = item.terms;
        let terms = &self.text.terms[start..end];
        let Some(last_model) = terms.iter().rposition(|term| term.role == Role::Model) else { return Some(item) };
        // The second RTX of `RTX 4090 RTX 3090` would fit the first name too. The cut lets the next name reach furthest.
        let mut name = item;
        let mut furthest = end;
        for cut in start + last_model + 1..end {
            let term = &self.text.terms[cut];
            if (term.role == Role::Vendor || term.is_brand_or_variant())
                && let Some(next) = self.longest(cut).filter(|next| next.terms.end > furthest)
                && let Some(shorter) = self.device(start..cut)
            {
                furthest = next.terms.end;
                name = shorter;
            }
        }
        Some(name)
    }

    fn longest(&self, at: usize) -> Option<Item<'a>> {
        let first = &self.text.terms[at];
        if first.token.joined || matches!(first.role, Role::Noise | Role::Memory(_)) {
            return None;
        }
        self.ends(at).into_iter().rev().filter(|&end| self.may_be_name(at..end)).find_map(|end| self.device(at..end))
    }

    /// Where a name that starts at `at` may end.
    fn ends(&self, at: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut model_words = 0;
        let mut end = at;
        while end == at || self.text.gap(end) <= Gap::With {
            let start = end;
            end = self.text.end_of_run(start, Gap::Joined);
            model_words += usize::from(has_model(&self.text.terms[start..end]));
            if model_words > MOST_MODEL_WORDS || end - at > MOST_TERMS {
                break;
            }
            if !self.ends_in_count(end) {
                ends.push(end);
            }
        }
        ends
    }

    /// Among other words, brands alone are no name, and nor is a board maker's word: `Radeon RX 9099`, `ROG Strix`.
    fn may_be_name(&self, range: Range<usize>) -> bool {
        let terms = &self.text.terms[range.clone()];
        let is_common = |term: &Term| term.word.is_some_and(|word| word.role == WordRole::Maker || is_aside(word.role));
        let is_detail = |term: &Term| matches!(term.role, Role::Noise | Role::Memory(_));
        if is_common(&terms[0]) && terms.iter().all(|term| is_common(term) || is_detail(term)) {
            return self.text.is_clause(&range) && !self.text.terms.iter().take(range.start).any(is_common);
        }
        let ends_in_kind = terms.last().is_some_and(|term| term.role == Role::Noise && term.kind().is_some());
        let is_series = ends_in_kind && has_brand_or_variant(terms) && !self.may_go_on_with_model(range.end);
        has_model(terms) || self.text.is_clause(&range) || is_series
    }

    /// Whether the word at `at` may be the model of the brands before it: `UHD Graphics P620`.
    fn may_go_on_with_model(&self, at: usize) -> bool {
        if self.text.gap(at) > Gap::Space {
            return false;
        }
        let word = &self.text.terms[at..self.text.end_of_run(at, Gap::Joined)];
        word[0].role == Role::Model && word.iter().any(Term::is_number)
    }

    /// One word that starts no name, with what belongs to it.
    fn word(&self, at: usize) -> Item<'a> {
        let text = self.text;
        let term = &text.terms[at];
        let word = at..text.end_of_run(at, Gap::Joined);
        let hyphenated = at..text.end_of_run(at, Gap::Hyphen);
        let ends_part_number = term.token.joined && self.items.last().is_some_and(Item::is_known_device);
        if ends_part_number {
            return Item::new(hyphenated, Use::Doubt);
        }
        if term.is(WordRole::Label) {
            let has_figure = text.gap(at + 1) <= Gap::Space && text.terms[at + 1].is_number();
            let end = if has_figure { text.end_of_run(at + 1, Gap::Hyphen) } else { word.end };
            return Item::new(at..end, Use::Aside);
        }
        let is_known = |term: &Term| term.role != Role::Model || term.is(WordRole::Maker);
        if text.terms[word.clone()].iter().all(is_known) || (is_known(term) && term.text().len() > LONGEST_PREFIX) {
            return Item::new(if is_known(&text.terms[word.end - 1]) { word } else { at..at + 1 }, Use::Harmless);
        }
        // With a number it is a part number: `PCI-4070`.
        let starts_part_number = matches!(&text.terms[hyphenated.clone()], [_, number] if number.is_number());
        if word.len() == 1 && term.word.is_some_and(|word| is_aside(word.role)) && !starts_part_number {
            return Item::new(word, Use::Aside);
        }
        Item::new(if term.is_number() { word } else { hyphenated }, Use::Doubt)
    }
}
