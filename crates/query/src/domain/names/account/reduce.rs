//! Reduces a title to the words that name its device, where what is dropped cannot make the model another.

use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::WordRole;

use super::item::{Item, Use};
use super::text::Gap;
use super::{Account, socs};
use crate::domain::names::hit::has_kind;
use crate::domain::names::terms::has_maker;
use crate::domain::names::{cut_off, titles};

/// The fewest characters in a model that is distinct with no brand: `MI300X`.
const DISTINCT_LENGTH: usize = 6;

/// The fewest digits in a row in a code to order by: `BX80684I59400F`.
const ORDER_CODE: usize = 5;

impl Account<'_, '_> {
    /// `Radeon RX 570, 4GB` for `Asus Expedition Radeon RX 570 Black / Silver (4GB)`, and `Volta, V100` for `Volta V100`.
    pub(in crate::domain::names) fn reduced_name(&self) -> Option<String> {
        let items = &self.items[self.groups[0].items.clone()];
        if cut_off::start(&self.text.masked).is_some() || !self.may_reduce(items) {
            return None;
        }
        let mut name = String::new();
        let mut previous: Option<&Item> = None;
        for (at, item) in items.iter().enumerate() {
            if !self.is_kept(items, at) {
                continue;
            }
            if let Some(previous) = previous {
                name += self.separator(previous, item);
            }
            name += self.text.written(&item.terms);
            previous = Some(item);
        }
        Some(name)
    }

    fn may_reduce(&self, items: &[Item]) -> bool {
        let known: Vec<&Item> = items.iter().filter(|item| item.is_known_device()).collect();
        let distinct: Vec<&Item> = known.iter().copied().filter(|item| self.is_distinct(item)).collect();
        let has_makers_aside = |item: &Item| item.hits.iter().all(|hit| self.has_aside_of_vendor(hit));
        let is_branded = known.iter().any(|item| self.is_branded(item) || has_makers_aside(item));
        let is_vendor = |item: &Item| known.iter().any(|device| self.is_vendor_of(item, &device.hits));
        if known.len() < 2 && !is_branded && distinct.is_empty() && !items.iter().any(is_vendor) {
            return false;
        }
        let is_apart = |item| !distinct.is_empty() && distinct.iter().all(|device| self.is_apart_from(device, item));
        let mut doubts = (0..items.len()).filter(|&at| items[at].usage == Use::Doubt && !is_vendor(&items[at]));
        doubts.all(|at| is_apart(&items[at]) || (is_branded && self.may_drop(items, at)))
    }

    /// Whether it needs no brand to be told from other products: an SoC, `Orange Pi 5`, `7950X3D`.
    fn is_distinct(&self, item: &Item) -> bool {
        let terms = self.terms_of(item);
        if socs::are_socs(self.catalog, &item.hits) {
            return socs::is_distinct(terms, &item.hits);
        }
        let is_one_word = self.text.end_of_run(item.terms.start, Gap::Joined) == item.terms.end;
        let is_long = terms.len() > 2 && self.text.written(&item.terms).len() >= DISTINCT_LENGTH;
        is_long && (is_one_word || item.is_board()) && item.hits.iter().all(|hit| hit.product.is_some())
    }

    /// Whether `other` cannot make `device` another: the board's name in `Radxa NIO12L / MT8395`, or an SoC's grade
    /// in `S928X-K` and `MT7622BV`.
    fn is_apart_from(&self, device: &Item, other: &Item) -> bool {
        if other.terms.start < device.terms.start {
            return self.text.gap(device.terms.start) >= Gap::Space;
        }
        let gap = self.text.gap_between(&device.terms, &other.terms);
        if gap >= Gap::Bracket || !socs::are_socs(self.catalog, &device.hits) {
            return gap >= Gap::Bracket;
        }
        let own = self.terms_of(device);
        let terms = self.terms_of(other);
        if socs::has_part_number(own) {
            let is_other_part = matches!(terms, [_, number] if number.is_number() && number.text().len() > 2);
            return !is_other_part;
        }
        let is_code = device.hits[0].product.is_some() && own.iter().any(|term| term.token.joined);
        let is_grade = is_code && gap == Gap::Hyphen && self.text.written(&other.terms).len() == 1;
        is_grade || titles::may_follow_model(self.catalog, terms, false)
    }

    /// Whether its own words show it to be a model: `RTX 4090` and `NVIDIA A100`, but not `Intel 750`.
    fn is_branded(&self, item: &Item) -> bool {
        let terms = self.terms_of(item);
        // NVIDIA's die NV6 is not Azure's NV6, but nothing else is called `c7g.4xlarge`.
        if item.hits.iter().any(titles::is_instance) {
            let model_terms = terms.iter().filter(|term| term.role == Role::Model).count();
            return model_terms > 2 && self.text.written(&item.terms).contains(['.', '-', '_']);
        }
        let has_brand = terms.iter().any(|term| term.role == Role::Brand && term.vendor().is_some());
        let has_vendor = terms.iter().any(|term| term.role == Role::Vendor);
        let is_word = |term: &Term| term.role == Role::Model && !term.is_number() && term.text().len() > 4;
        let is_gpu = item.hits.iter().all(|hit| hit.product.is_some() && hit.kind == Kind::Gpu);
        has_brand || (has_vendor && terms.iter().any(|term| term.token.joined || (is_gpu && is_word(term))))
    }

    /// Whether the item `at`, which is in doubt, is surely no part of the model.
    fn may_drop(&self, items: &[Item], at: usize) -> bool {
        let terms = self.terms_of(&items[at]);
        let is_long_number = |term: &Term| term.is_number() && term.text().len() >= ORDER_CODE;
        if self.text.gap(items[at].terms.start) >= Gap::Space && terms.len() > 1 && terms.iter().any(is_long_number) {
            return true;
        }
        let is_board = has_maker(&self.text.terms);
        let is_like_suffix = self.text.written(&items[at].terms).len() <= 2;
        let follows_model = at > 0
            && items[at - 1].usage == Use::Device
            && !self.text.starts_clause(items[at].terms.start)
            && (is_like_suffix || !self.is_after_figure(&items[at - 1], &items[at]));
        if follows_model && !titles::may_follow_model(self.catalog, terms, is_board) {
            return false;
        }
        let is_beside_model =
            items.iter().any(|device| device.usage == Use::Device && self.is_beside(device, &items[at]));
        let may_change_model = |term: &Term| {
            if term.is_number() {
                return !is_board && is_beside_model;
            }
            let is_slip = term.word.is_none() && term.text().len() > 2 && titles::is_slip(self.catalog, term.text());
            is_slip || term.is(WordRole::Model) || term.is(WordRole::Part) || term.role == Role::Variant
        };
        !terms.iter().any(may_change_model)
    }

    /// Whether `other` stands where a word of the name `device` could: in its clause, and not after its figures.
    fn is_beside(&self, device: &Item, other: &Item) -> bool {
        if other.terms.start < device.terms.start {
            return self.text.gap_between(&other.terms, &device.terms) < Gap::Bracket;
        }
        self.text.gap_between(&device.terms, &other.terms) < Gap::Bracket && !self.is_after_figure(device, other)
    }

    /// Whether a clock or a memory size has ended the model of `device` before `other`: `i3-10100 @ 3.60GHz WSL2 VM`.
    fn is_after_figure(&self, device: &Item, other: &Item) -> bool {
        let before = self.text.terms[device.terms.start..other.terms.start].iter();
        let mut after_model = before.skip_while(|term| term.role != Role::Model);
        after_model.any(|term| term.is_number() && term.role != Role::Model)
    }

    fn is_kept(&self, items: &[Item], at: usize) -> bool {
        let first = &self.terms_of(&items[at])[0];
        match items[at].usage {
            Use::Device => true,
            Use::Harmless if first.role == Role::Brand && first.vendor().is_none() => self.may_be_brand(items, at),
            Use::Harmless => first.role != Role::Model,
            Use::Doubt | Use::Aside | Use::Remark | Use::LeadingCount(_) | Use::TrailingCount(_) => false,
        }
    }

    /// Whether a word such as `Pro` or `Silver` stands beside a device whose brand it could be.
    fn may_be_brand(&self, items: &[Item], at: usize) -> bool {
        let is_for_cpus = self.terms_of(&items[at])[0].kind() == Some(Kind::Cpu);
        let neighbours = &items[at.saturating_sub(1)..items.len().min(at + 2)];
        // None stands before an SoC or a vendor's own brand: `quad Cortex-A53`, `AMP Extreme GeForce GTX 1080`.
        let is_before_name = items.get(at + 1).is_some_and(|next| {
            socs::are_socs(self.catalog, &next.hits)
                || (next.is_known_device() && self.terms_of(next)[0].kind() == Some(Kind::Gpu))
        });
        let fits = |item: &Item| item.usage == Use::Device && (!is_for_cpus || has_kind(&item.hits, Kind::Cpu));
        let is_after_clock = at > 0 && self.text.terms[items[at].terms.start - 1].text().ends_with("hz");
        !is_before_name && !is_after_clock && neighbours.iter().any(fits)
    }

    /// Commas part the names of one device, so that each is matched alone.
    fn separator(&self, earlier: &Item, later: &Item) -> &'static str {
        let are_devices = earlier.usage == Use::Device && later.usage == Use::Device;
        match self.text.gap_between(&earlier.terms, &later.terms) {
            Gap::With => " with ",
            // Models of one kind are alternatives, but a board and its SoC are one device.
            Gap::Slash if are_devices && earlier.is_board() == later.is_board() => "/",
            gap if are_devices || gap >= Gap::Bracket => ", ",
            _ => " ",
        }
    }
}
