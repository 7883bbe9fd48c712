//! Gathers the items that describe one device, and cuts the text between devices.

use std::ops::Range;

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::{Category, WordRole};

use super::item::{Item, Use};
use super::socs;
use super::text::{Gap, Text};
use crate::domain::names::hit::{Hit, MatchedBy, has_kind};
use crate::domain::names::terms::{has_brand_or_variant, has_model};

/// One device's share of a text.
pub(super) struct Group {
    pub items: Range<usize>,
    /// In bytes.
    pub span: Range<usize>,
}

/// The groups in order. Together they have every item, and they are at least one.
pub(super) fn find(catalog: &Catalog, text: &Text, items: &[Item]) -> Vec<Group> {
    let is_title =
        items.iter().any(|item| item.usage == Use::Harmless && text.terms[item.terms.start].is(WordRole::Maker));
    let list = List { catalog, text, items, is_title };
    let mut groups = Vec::new();
    let mut open = Group { items: 0..items.len(), span: 0..text.written.len() };
    // The first and the last item that name the open group's device.
    let mut named: Option<(usize, usize)> = None;
    for next in (0..items.len()).filter(|&at| items[at].usage == Use::Device) {
        let Some((first, last)) = named else {
            named = Some((next, next));
            continue;
        };
        let gap = text.gap_between(&items[last].terms, &items[next].terms);
        // Each die or core of a product need agree only with it: `Ryzen 7 7840HS w/ Radeon 780M (Zen 4)`.
        let is_part = matches!(Sort::of(&items[first].hits), Sort::Product(_))
            && matches!(Sort::of(&items[next].hits), Sort::Design | Sort::Target);
        if list.is_same_device(first, next, gap) && (is_part || list.is_same_device(last, next, gap)) {
            named = Some((first, next));
            continue;
        }
        let cut = list.cut(last, next);
        let border = list.border(items[cut].terms.start);
        groups.push(Group { items: open.items.start..cut, span: open.span.start..border.start });
        open.items.start = cut;
        open.span.start = border.end;
        named = Some((next, next));
    }
    groups.push(open);
    groups
}

struct List<'t> {
    catalog: &'t Catalog,
    text: &'t Text<'t>,
    items: &'t [Item<'t>],
    is_title: bool,
}

impl<'t> List<'t> {
    /// The terms of the item `at`, with the vendor and the brands that stand apart before it.
    fn terms(&self, at: usize) -> &'t [Term<'t>] {
        &self.text.terms[self.items[self.start_of_name(at)].terms.start..self.items[at].terms.end]
    }

    fn start_of_name(&self, mut at: usize) -> usize {
        while at > 0 && !self.text.starts_clause(self.items[at].terms.start) && self.leads_name(&self.items[at - 1]) {
            at -= 1;
        }
        at
    }

    fn leads_name(&self, item: &Item) -> bool {
        let term = &self.text.terms[item.terms.start];
        let is_brand = item.usage == Use::Harmless && (term.role == Role::Vendor || term.is_brand_or_variant());
        is_brand || matches!(item.usage, Use::LeadingCount(_))
    }

    fn vendor(&self, at: usize) -> Option<&'t str> {
        match self.items[at].hits.first() {
            Some(hit) => hit.chip.vendor,
            None => self.terms(at).iter().find_map(Term::vendor),
        }
    }

    fn may_be(&self, at: usize, kind: Kind) -> bool {
        let hits = &self.items[at].hits;
        if hits.is_empty() {
            self.terms(at).iter().all(|term| term.kind().is_none_or(|own| own == kind))
        } else {
            has_kind(hits, kind)
        }
    }

    fn is_in_brackets(&self, at: usize) -> bool {
        self.text.is_in_brackets(self.items[at].terms.start)
    }

    /// Whether the item `later` describes the device of `earlier` again. `gap` is what stands before it.
    fn is_same_device(&self, earlier: usize, later: usize, gap: Gap) -> bool {
        let is_gloss = self.is_in_brackets(later) || (self.is_in_brackets(earlier) && gap < Gap::Comma);
        if gap == Gap::List && !is_gloss {
            return false;
        }
        if self.items[earlier].agrees_with(&self.items[later]) {
            let one = &self.items[earlier].hits;
            let other = &self.items[later].hits;
            // Two processors are not one for having the same graphics.
            if share_only(one, other, |a, b| a.is_secondary && b.is_secondary) {
                return false;
            }
            if share_only(one, other, |a, b| is_host(a) || is_host(b)) {
                return is_gloss;
            }
            return self.is_described_twice(earlier, later, gap, is_gloss);
        }
        // lspci's name for a die that the catalog lacks: `AD999M [GeForce RTX 4060]`.
        let before_later = &self.text.masked[self.text.span_before(self.items[self.start_of_name(later)].terms.start)];
        if self.items[earlier].hits.is_empty() && before_later.contains('[') {
            return true;
        }
        if self.vendor(earlier).is_none() || self.vendor(earlier) != self.vendor(later) {
            return false;
        }
        if self.is_own_graphics(earlier, later) {
            return is_gloss || gap == Gap::With || !has_model(self.terms(later));
        }
        let is_alternative = gap == Gap::Slash && self.is_in_brackets(earlier) && self.is_in_brackets(later);
        is_alternative || (is_gloss && (self.outranks(earlier, later) || self.outranks(later, earlier)))
    }

    /// Whether two names that share a target are of one device. `H100 (sm_90)` is; `H100/H200` is not.
    fn is_described_twice(&self, earlier: usize, later: usize, gap: Gap, is_gloss: bool) -> bool {
        let one = &self.items[earlier];
        let other = &self.items[later];
        let is_close = is_gloss || gap < Gap::Slash;
        match (Sort::of(&one.hits), Sort::of(&other.hits)) {
            (Sort::Target, Sort::Target) => is_gloss && one.hits[0].ptx == other.hits[0].ptx,
            (Sort::Design, Sort::Design) => is_close || gap == Gap::Slash,
            (Sort::Id, Sort::Id) => is_gloss,
            (Sort::Product(_), Sort::Product(_)) if gap <= Gap::Slash && self.are_one_soc(one, other) => true,
            (Sort::Product(category), Sort::Product(other_category)) if category == other_category => {
                let is_general = [earlier, later].iter().any(|&at| !self.terms(at).iter().any(is_model_number));
                if gap == Gap::Slash {
                    self.is_in_brackets(later) || self.is_series(earlier, later)
                } else if shares_product(&one.hits, &other.hits) {
                    // The very same words twice are two devices, as a tool lists them.
                    let is_reworded =
                        gap <= Gap::Space && self.text.written(&one.terms) != self.text.written(&other.terms);
                    // `Snapdragon 765G, SM7250`
                    let is_other_name = category == Category::Cpu && one.hits[0].name != other.hits[0].name;
                    is_gloss || gap == Gap::Bracket || self.is_title || is_reworded || is_other_name
                } else {
                    is_general && is_close
                }
            }
            _ => true,
        }
    }

    /// Whether they are two names of one maker for the same cores, as a brand and a part number are: `Helio G85 (MT6768)`.
    fn are_one_soc(&self, one: &Item, other: &Item) -> bool {
        let holds = |one: &Item, other: &Item| other.hits.iter().all(|hit| one.bears_out(&[*hit]));
        let vendors = [one, other].map(|item| item.hits[0].product.and_then(|product| product.vendor));
        let is_part_number = |item: &Item| socs::has_part_code(&self.text.terms[item.terms.clone()]);
        socs::are_socs(self.catalog, &one.hits)
            && is_part_number(one) != is_part_number(other)
            && vendors[0] == vendors[1]
            && holds(one, other)
            && holds(other, one)
    }

    /// Whether `later` goes on with the brand of `earlier`, as a driver's name for one id does: `Instinct MI50/MI60`.
    fn is_series(&self, earlier: usize, later: usize) -> bool {
        let has_brand = has_brand_or_variant(self.terms(earlier)) || !self.items[earlier].brands.is_empty();
        let first_word = |at: usize| self.terms(at).iter().find(|term| term.role != Role::Vendor).map(Term::text);
        let starts_anew = has_brand_or_variant(self.terms(later)) && first_word(earlier) == first_word(later);
        has_brand && !starts_anew
    }

    /// Whether `gpu` may be the graphics in the processor `cpu`, where the catalog does not say what those are.
    fn is_own_graphics(&self, cpu: usize, gpu: usize) -> bool {
        if !self.may_be(cpu, Kind::Cpu) || !self.may_be(gpu, Kind::Gpu) {
            return false;
        }
        let hits = &self.items[gpu].hits;
        if hits.iter().any(|hit| hit.product.is_some_and(|product| product.category != Category::Gpu)) {
            return false;
        }
        let is_general = !has_model(self.terms(gpu));
        if hits.is_empty() || is_general {
            return true;
        }
        let cpu = &self.items[cpu].hits;
        !has_kind(cpu, Kind::Gpu) && hits.iter().any(|hit| self.is_integrated(hit, cpu))
    }

    /// Whether some processor like `cpu` holds the chip of `gpu`.
    fn is_integrated(&self, gpu: &Hit, cpu: &[Hit]) -> bool {
        // Intel calls them `HD Graphics 4600` and the like.
        if gpu.product_name().is_some_and(|name| name.contains("Graphics")) {
            return true;
        }
        let has_core =
            |apu: &str| cpu.is_empty() || cpu.iter().any(|hit| self.catalog.product_chip(apu, hit.chip.name).is_some());
        let mut holders = self.catalog.holders(gpu.chip.name).filter_map(|row| self.catalog.product(row.product));
        holders.any(|product| product.category == Category::Apu && has_core(product.name))
    }

    /// An id settles the chip whatever stands beside it, and a GPU's die does beside a model that is new or is no model.
    fn outranks(&self, strong: usize, weak: usize) -> bool {
        let hits = &self.items[strong].hits;
        let is_vague = self.items[weak].hits.is_empty() || !has_model(self.terms(weak));
        match Sort::of(hits) {
            Sort::Id => Sort::of(&self.items[weak].hits) != Sort::Id && self.may_be(weak, hits[0].kind),
            Sort::Target | Sort::Design => is_vague && has_kind(hits, Kind::Gpu) && self.may_be(weak, Kind::Gpu),
            Sort::Product(_) | Sort::Unknown => false,
        }
    }

    /// The first item of the device `next`: that after the strongest gap since the device `last`.
    fn cut(&self, last: usize, next: usize) -> usize {
        let is_next_vendor = |&at: &usize| {
            let vendor = self.text.terms[self.items[at].terms.start].vendor();
            self.items[at].usage == Use::Harmless && vendor.is_some() && vendor != self.vendor(last)
        };
        let start = self.start_of_name(next).max(last + 1);
        let latest = (last + 1..start).find(is_next_vendor).unwrap_or(start);
        let is_count = |&at: &usize| matches!(self.items[at].usage, Use::TrailingCount(_));
        let earliest = (last + 1..latest).rfind(is_count).map_or(last + 1, |at| at + 1);
        let strength = |&at: &usize| (!self.is_in_brackets(at), self.text.gap(self.items[at].terms.start));
        (earliest..=latest).max_by_key(strength).unwrap_or(next)
    }

    /// The bytes that part two devices before the term `at`. The earlier one keeps its modifiers and brackets.
    fn border(&self, at: usize) -> Range<usize> {
        let between = self.text.span_before(at);
        let gap = self.text.gap(at);
        let masked = &self.text.masked[between.clone()];
        let written = &self.text.written[between.clone()];
        let offset = if gap >= Gap::Slash || gap == Gap::With {
            masked.find(|c| Gap::of(c) == gap)
        } else {
            written.find([' ', '(', '[', '{']).or(masked.rfind(['+', '-', '_', ':']))
        };
        let start = between.start + offset.unwrap_or(0);
        let with =
            self.text.masked[start..between.end].bytes().take_while(|&byte| char::from(byte) == super::forms::WITH);
        start..start + with.count()
    }
}

/// What sort of name an item is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    /// A compiler's name: `sm_90`, `9.0`.
    Target,
    /// A die or a core: `Navi 21`.
    Design,
    Product(Category),
    Id,
    Unknown,
}

impl Sort {
    fn of(hits: &[Hit]) -> Sort {
        let Some(first) = hits.first() else { return Sort::Unknown };
        match (first.how, first.product) {
            (MatchedBy::PciId | MatchedBy::CpuId, _) => Sort::Id,
            (_, Some(product)) => Sort::Product(product.category),
            (MatchedBy::CodeName | MatchedBy::PciName, None) => Sort::Design,
            (_, None) => Sort::Target,
        }
    }
}

/// Whether each pair of hits that two names agree in `is_part`.
fn share_only(one: &[Hit], other: &[Hit], is_part: impl Fn(&Hit, &Hit) -> bool) -> bool {
    one.iter().all(|a| other.iter().filter(|b| a.target == b.target).all(|b| is_part(a, b)))
}

/// Whether it is the CPU of a machine that is meant for its GPU.
fn is_host(hit: &Hit) -> bool {
    hit.is_secondary
        && hit.product.is_some_and(|product| matches!(product.category, Category::Instance | Category::System))
}

fn is_model_number(term: &Term) -> bool {
    term.role == Role::Model && term.is_number()
}

fn shares_product(one: &[Hit], other: &[Hit]) -> bool {
    one.iter().filter_map(Hit::product_name).any(|name| other.iter().any(|hit| hit.product_name() == Some(name)))
}
