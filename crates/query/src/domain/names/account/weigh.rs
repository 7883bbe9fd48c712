//! Settles which items count as devices: a known name may be one only by chance, and an unknown word may be a model.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::name::Sm;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::{Chip, WordRole};

use super::item::{Item, Use};
use super::text::{Gap, Text};
use super::{remarks, socs};
use crate::domain::names::hit::has_kind;
use crate::domain::names::terms::{has_maker, terms};
use crate::domain::names::titles::is_instance;
use crate::domain::names::whole;

/// How many rows on each side of a word's place in an index show whether the catalog has models like it.
const REACH: usize = 4;

/// The sizes, in gigabytes, that a bare number after a GPU's name is taken for.
const MEMORY_SIZES: [u32; 13] = [12, 16, 20, 24, 32, 40, 48, 64, 80, 94, 96, 141, 192];

pub(super) fn settle(catalog: &Catalog, text: &Text, items: &mut [Item]) {
    if items.len() < 2 {
        return;
    }
    let has_word = |role| items.iter().any(|item| item.usage != Use::Device && text.terms[item.terms.start].is(role));
    // A shop's title and a board's other functions are full of codes.
    let has_codes = has_word(WordRole::Maker) || has_word(WordRole::Part);
    let scale = Scale { catalog, text, has_codes };
    for at in 0..items.len() {
        if items.get(at + 1).is_some_and(|next| scale.is_maker_of_cpu(&items[at], next)) {
            items[at] = Item::new(items[at].terms.clone(), Use::Aside);
            continue;
        }
        if scale.is_code_beside_processor(items, at) {
            continue;
        }
        let (before, rest) = items.split_at_mut(at);
        rest[0].usage = scale.usage(before, &rest[0]);
    }
    remarks::mark(catalog, text, items);
    for clause in items.chunk_by_mut(|_, next| !text.starts_clause(next.terms.start)) {
        scale.settle_unknown_clause(clause);
    }
    settle_counts(text, items);
}

struct Scale<'t> {
    catalog: &'t Catalog,
    text: &'t Text<'t>,
    has_codes: bool,
}

impl Scale<'_> {
    fn terms(&self, item: &Item) -> &[Term<'_>] {
        &self.text.terms[item.terms.clone()]
    }

    /// What `item` is, given the items `before` it, which are settled.
    fn usage(&self, before: &[Item], item: &Item) -> Use {
        let previous = before.last().filter(|_| !self.text.starts_clause(item.terms.start));
        let follows_soc = || previous.is_some_and(|item| socs::are_socs(self.catalog, &item.hits));
        match item.usage {
            Use::Device | Use::Doubt if self.is_memory_size(previous, item) => Use::Aside,
            Use::Doubt if self.is_cooler_code(previous, item) => Use::Aside,
            Use::Device if item.hits.is_empty() || !self.is_by_chance(before.last(), item) => Use::Device,
            Use::Device
                if self.is_dotted(item) && before.iter().rev().take(REACH).any(|other| item.agrees_with(other)) =>
            {
                Use::Aside
            }
            Use::Device => Use::Doubt,
            Use::Doubt if item.hits.is_empty() => self.unknown_word(previous, item),
            Use::TrailingCount(_)
                if (self.has_codes || follows_soc()) && self.text.written(&item.terms).starts_with('X') =>
            {
                if self.is_cooler_code(previous, item) { Use::Aside } else { Use::Doubt }
            }
            other => other,
        }
    }

    /// Whether it is a vendor's name that is a GPU's too, before a CPU: `Ampere Neoverse-N1`. AWS's a1 is none.
    fn is_maker_of_cpu(&self, item: &Item, next: &Item) -> bool {
        let [word] = self.terms(item) else { return false };
        item.is_known_device()
            && next.is_known_device()
            && !has_kind(&next.hits, Kind::Gpu)
            && !next.hits.iter().any(is_instance)
            && self.text.gap(next.terms.start) <= Gap::Space
            && self.catalog.rows::<Chip>().any(|chip| chip.vendor == Some(word.text()))
    }

    /// Whether the item `at` is an unknown code that stays in doubt: an SoC's part number or its board's, in
    /// `Qualcomm MSM8209 Snapdragon 210` and `Xiaomi AX3000T / MT7981`, or a code in brackets after any other CPU.
    fn is_code_beside_processor(&self, items: &[Item], at: usize) -> bool {
        let item = &items[at];
        let terms = self.terms(item);
        let follows_brand =
            at > 0 && items[at - 1].usage == Use::Harmless && self.terms(&items[at - 1])[0].role == Role::Brand;
        let is_target = matches!(self.text.written(&item.terms).get(..3), Some("gfx" | "sm_"));
        let is_code = terms.len() > 1 && terms[0].word.is_none() && !terms[0].is_number() && !is_version(terms);
        if !item.is_unknown_word() || !is_code || follows_brand || is_target {
            return false;
        }
        let is_processor = |other: &Item, gap: Gap| {
            let is_soc = other.terms.len() > 1 && socs::are_socs(self.catalog, &other.hits);
            let has_part_code =
                gap <= Gap::Bracket && socs::starts_part_number(terms) && !has_kind(&other.hits, Kind::Gpu);
            other.is_known_device() && gap < Gap::Comma && (is_soc || has_part_code)
        };
        let mut earlier = items[..at].iter().rev().take(REACH);
        let mut later = items[at + 1..].iter().take(REACH);
        earlier.any(|other| is_processor(other, self.text.gap_between(&other.terms, &item.terms)))
            || later.any(|other| is_processor(other, self.text.gap_between(&item.terms, &other.terms)))
    }

    /// Whether it is a GPU's gigabytes, as clusters write them: the 80 of `a100-80`.
    fn is_memory_size(&self, previous: Option<&Item>, item: &Item) -> bool {
        let Some(gpu) = previous.filter(|gpu| gpu.usage == Use::Device && has_kind(&gpu.hits, Kind::Gpu)) else {
            return false;
        };
        let [number] = self.terms(item) else { return false };
        let is_size = number.text().parse().is_ok_and(|size| MEMORY_SIZES.contains(&size));
        let has_products = gpu.hits.iter().all(|hit| hit.product.is_some());
        if !is_size || !has_products || self.text.gap(item.terms.start) != Gap::Hyphen {
            return false;
        }
        let size = terms(self.catalog, &format!("{}gb", number.text()));
        !whole::hits(self.catalog, &[self.terms(gpu), &size].concat()).is_empty()
    }

    /// Whether it goes on with a board maker's word, and is too short for a model: `Gaming X`, `Ventus 3X`, `EVO V2`.
    fn is_cooler_code(&self, previous: Option<&Item>, item: &Item) -> bool {
        let follows_maker = previous.is_some_and(|item| item.usage == Use::Harmless && has_maker(self.terms(item)));
        let code = self.text.written(&item.terms).to_ascii_lowercase();
        let is_code = matches!(
            code.as_bytes(),
            [b'd' | b'x' | b'z'] | [b'1'..=b'4', b'x'] | [b'v' | b'x', b'1'..=b'4'] | b"ii" | b"iii"
        );
        follows_maker && is_code
    }

    fn is_dotted(&self, item: &Item) -> bool {
        matches!(self.terms(item), [number] if number.text().contains('.'))
    }

    /// Whether a known name is likely a figure or a code that only looks like one.
    fn is_by_chance(&self, previous: Option<&Item>, item: &Item) -> bool {
        let terms = self.terms(item);
        if !item.brands.is_empty() || terms.iter().any(|term| term.vendor().is_some()) {
            return false;
        }
        if socs::are_socs(self.catalog, &item.hits) && socs::is_distinct(terms, &item.hits) {
            return false;
        }
        if item.hits.iter().all(is_instance) {
            // AWS's a1 is also a die's stepping, as in `GP104-400-A1`, but nothing else is called `a1.large`.
            match self.text.written(&item.terms) {
                family if family.len() == 2 => return !self.text.is_clause(&item.terms),
                size if size.contains(['.', '_']) => return false,
                _ => {}
            }
        }
        let at = item.terms.start;
        let is_in_brackets = self.text.is_in_brackets(at);
        let model: Vec<&Term> = terms.iter().filter(|term| term.role == Role::Model).collect();
        if let [number] = model[..]
            && number.is_number()
            && (terms.len() == 1 || (self.has_codes && terms[0].is_number()))
        {
            return is_in_brackets || !self.is_listed_number(previous, item);
        }
        if !self.has_codes || self.text.is_clause(&item.terms) {
            return false;
        }
        let is_in_code = self.text.gap(at) == Gap::Hyphen || self.text.gap(item.terms.end) == Gap::Hyphen;
        is_in_code || !model.iter().any(|term| term.is_number() && term.text().len() > 2)
    }

    /// Whether a bare number stands where a device would: `sm_80;86`, `8.0 8.6`, `H100 4090`, but not `Wave Size: 32`.
    fn is_listed_number(&self, previous: Option<&Item>, item: &Item) -> bool {
        let Some(previous) = previous else { return true };
        let digits = self.terms(item)[0].text();
        let is_model_number = digits.len() == 4 && !digits.contains('.');
        match self.text.gap(item.terms.start) {
            Gap::Comma | Gap::List => true,
            Gap::Joined | Gap::Hyphen => false,
            _ if previous.count().is_some() => true,
            _ if previous.usage == Use::Device => is_model_number || self.is_compute_capability(previous),
            _ if self.terms(previous)[0].meaning() == "computecapability" => true,
            _ => is_model_number && previous.usage == Use::Harmless,
        }
    }

    fn is_compute_capability(&self, item: &Item) -> bool {
        item.hits.iter().any(|hit| hit.product.is_none() && Sm::parse(hit.target).is_some())
    }

    /// `previous` is the item before it in its clause.
    fn unknown_word(&self, previous: Option<&Item>, item: &Item) -> Use {
        let terms = self.terms(item);
        let at = item.terms.start;
        if terms[0].token.joined && previous.is_some_and(Item::is_known_device) {
            return Use::Doubt;
        }
        let is_hyphenated = self.text.gap(at) == Gap::Hyphen;
        if is_version(terms) || self.is_index(previous, terms) {
            return Use::Aside;
        }
        if is_hyphenated && is_vgpu_profile(terms) {
            return Use::Harmless;
        }
        // It goes on with a name that has no number yet: `Navi 99`, `Gaudi B900`.
        let has_number = |item: &Item| self.text.written(&item.terms).contains(|c: char| c.is_ascii_digit());
        if previous.is_some_and(|item| matches!(item.usage, Use::Device | Use::Doubt) && !has_number(item)) {
            return Use::Doubt;
        }

        let follows_brand =
            previous.is_some_and(|item| item.usage == Use::Harmless && self.terms(item)[0].role == Role::Brand);
        let is_model = if follows_brand && !is_hyphenated {
            terms.iter().any(|term| term.is_number() && term.text().len() > 1) && terms.len() <= LONGEST_MODEL
        } else if self.has_codes {
            self.text.is_clause(&item.terms) && terms.len() <= 3 && self.looks_like_model(terms)
        } else if terms[0].is_number() {
            !self.text.is_in_brackets(at) && self.is_unknown_number(previous, item)
        } else {
            // A long code, or one with letters at both ends, is a board's or a die's: `Apple M3 (J613AP)`, `(RV710D2)`.
            let is_long = terms.len() > 3 || (terms[0].text().len() == 1 && terms.len() > 2);
            let is_code = self.text.is_in_brackets(at) && is_long;
            !is_code && self.looks_like_model(terms)
        };
        if is_model { Use::Device } else { Use::Doubt }
    }

    /// The 0 of `GPU 0`.
    fn is_index(&self, previous: Option<&Item>, terms: &[Term]) -> bool {
        let is_label = |item: &Item| item.usage == Use::Aside || self.terms(item)[0].role == Role::Noise;
        previous.is_some_and(is_label) && matches!(terms, [number] if number.is_number() && number.text().len() == 1)
    }

    /// `sm_80;88`, `8.0 8.5`, `RTX 3090 or 4091`.
    fn is_unknown_number(&self, previous: Option<&Item>, item: &Item) -> bool {
        let terms = self.terms(item);
        let digits = terms[0].text().len();
        let is_model = if terms.len() == 1 { (2..=4).contains(&digits) } else { digits == 4 && terms.len() == 2 };
        match previous {
            Some(_) => is_model && self.is_listed_number(previous, item),
            None => is_model && (item.terms.start == 0 || self.text.gap(item.terms.start) >= Gap::Comma),
        }
    }

    /// Whether the catalog has models with the same letters before a number: `B900`, `gfx9999`, `sm_999`.
    fn looks_like_model(&self, terms: &[Term]) -> bool {
        let Some(at) = terms.iter().position(Term::is_number) else { return false };
        let is_revision = terms[at].text().len() < 2 || terms[at].text().starts_with('0');
        if at == 0 || is_revision || terms.len() > at + LONGEST_MODEL {
            return false;
        }
        let letters: String = terms[..at].iter().map(Term::text).collect();
        let key = format!("{letters}{}", terms[at].text());
        let names = self.catalog.names_around(&key, REACH).map(|row| row.key);
        let mut keys = names.chain(self.catalog.words_around(&key, REACH).map(|row| row.key));
        terms[0].role == Role::Brand
            || keys.any(|key| {
                key.strip_prefix(&letters).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            })
    }

    /// In a list, a clause of nothing but unknown words is a device: `A100, Gaudi 2`, `A100 and Trainium`.
    fn settle_unknown_clause(&self, clause: &mut [Item]) {
        let has_count = clause.iter().any(|item| item.count().is_some());
        let words: Vec<&Item> = clause.iter().filter(|item| item.count().is_none()).collect();
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
        let terms = &self.text.terms[first.terms.start..last.terms.end];
        let gaps = [self.text.gap(clause[0].terms.start), self.text.gap(clause[clause.len() - 1].terms.end)];
        let is_listed = gaps.iter().all(|&gap| gap >= Gap::Comma);
        // A word of the vocabulary goes on with the name before it: `RTX 4070, Ti`.
        let is_unknown = words.iter().all(|item| item.is_unknown_word()) && terms[0].word.is_none();
        let written = self.text.written(&(first.terms.start..last.terms.end));
        // After a comma, a word in lower case is more often a remark: `Ryzen 5 3600, stock`.
        let is_remark = gaps[0] == Gap::Comma && written.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_one_word = words.len() == 1 && !is_remark;
        let is_name = written.is_ascii() && (has_count || is_one_word || terms.iter().any(Term::is_number));
        if self.has_codes
            || !is_listed
            || !is_unknown
            || !is_name
            || terms[0].is_number()
            || self.text.is_in_brackets(first.terms.start)
        {
            return;
        }
        let terms = first.terms.start..last.terms.end;
        for item in clause.iter_mut().filter(|item| item.count().is_none()) {
            item.usage = if item.terms.start == terms.start { Use::Device } else { Use::Doubt };
        }
    }
}

/// The most terms from the number of a model to its end, as in `7950X3D`.
const LONGEST_MODEL: usize = 4;

/// `535.104.05`, `v1.2`
fn is_version(terms: &[Term]) -> bool {
    match terms {
        [number] => number.text().matches('.').count() >= 2,
        [letter, number] => letter.text() == "v" && number.text().contains('.'),
        _ => false,
    }
}

/// `4Q`, `2B4`
fn is_vgpu_profile(terms: &[Term]) -> bool {
    let [size, series, rest @ ..] = terms else { return false };
    size.is_number() && size.text().len() <= 2 && matches!(series.text(), "a" | "b" | "c" | "q") && rest.len() <= 1
}

/// A count is of the device after it in its clause, or else of the one before it. With neither, it is in doubt.
fn settle_counts(text: &Text, items: &mut [Item]) {
    let mut has_device = false;
    // A name that was set aside for the one in its brackets leaves that its count: `4x H100 (sm_90a)`.
    let goes_on = |item: &Item, next: &Item| {
        !text.starts_clause(next.terms.start) || (item.usage == Use::Aside && text.is_in_brackets(next.terms.start))
    };
    for clause in items.chunk_by_mut(goes_on) {
        let last_device = clause.iter().rposition(|item| item.usage == Use::Device);
        let last = clause.len() - 1;
        for (at, item) in clause.iter_mut().enumerate() {
            match item.usage {
                Use::Device => has_device = text.terms[item.terms.clone()].iter().any(|term| term.role == Role::Model),
                Use::LeadingCount(_) if last_device.is_some_and(|device| device > at) => {}
                Use::LeadingCount(count) if at == last && has_device => item.usage = Use::TrailingCount(count),
                Use::TrailingCount(_) if has_device => {}
                Use::LeadingCount(_) | Use::TrailingCount(_) => item.usage = Use::Doubt,
                Use::Doubt | Use::Harmless | Use::Aside | Use::Remark => {}
            }
        }
    }
}
