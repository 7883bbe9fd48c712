//! Accounts for every word of a text that the catalog does not hold whole.
//!
//! ```text
//! respell.rs   other scripts and forms
//! text.rs      the terms, and what stands between them
//! forms.rs     ids, modifiers and the like, which are not words
//! items.rs     a known name, a count, a harmless word, or one in doubt
//! details.rs   which of those only describe the device before them
//! weigh.rs     which of those count as a device, known or not
//! remarks.rs   which of those devices are only remarks on another
//! groups.rs    which describe the same device, and where the text is cut
//! reduce.rs    a title without the words that cannot be its model's
//! socs.rs      what is particular to the names of SoCs
//! unread.rs    the words that an answer does not rest on
//! ```
//!
//! The account says only how many devices there are, and what was not read. Each device's name is then matched as any is.

mod counts;
mod details;
mod forms;
mod groups;
mod item;
mod items;
mod reduce;
mod remarks;
mod respell;
mod socs;
mod text;
mod unread;
mod weigh;

use std::collections::HashMap;
use std::ops::Range;

pub(super) use forms::modifier_spans;
use targetdb_catalog::Catalog;
use targetdb_catalog::model::name::normalize;
use targetdb_catalog::model::pci::Line;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::phrase::Term;
use targetdb_catalog::schema::WordRole;
pub(crate) use unread::unread_warning;

use self::groups::Group;
use self::item::{Item, Use};
use self::text::{Gap, Text};
use super::hit::{Hit, MatchedBy, has_kind, has_target};
use super::near::suggestions;
use super::reading::read;
use super::rules::prefer;
use super::slips;
use super::terms::has_model;
use crate::Problem;
use crate::prose::{did_you_mean, listing};

/// The longest text that is read as a list, in bytes. A longer one is taken for one name, which is too long.
const LONGEST_LIST: usize = 16 << 10;

/// The most devices that a message names.
const MOST_NAMED: usize = 8;

/// A device that a text names, known or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counted {
    pub name: String,
    pub count: usize,
}

/// The devices that `text` lists, in order, each name once. An ordinary name gives one, as it was written.
pub(crate) fn several(catalog: &Catalog, text: &str) -> Vec<Counted> {
    let text = text.trim();
    if text.len() > LONGEST_LIST {
        return vec![Counted { name: text.into(), count: 1 }];
    }
    Account::new(catalog, text).devices()
}

/// Whether `name` may list devices or a count although its words, taken together, are a name: `RX 6800, Radeon Graphics`.
pub(super) fn may_be_list(name: &str) -> bool {
    let has_separator = name.contains([',', ';', '&', '|', '/', '+', '*', '×', ':', '=', '\n', '\r', '\t']);
    has_separator || name.ends_with("16")
}

/// What each word of a text is.
pub(super) struct Account<'a, 't> {
    catalog: &'a Catalog,
    given: &'t str,
    text: Text<'a>,
    items: Vec<Item<'a>>,
    /// One for each time that a device is listed; at least one.
    groups: Vec<Group>,
}

impl<'a, 't> Account<'a, 't> {
    pub(super) fn new(catalog: &'a Catalog, given: &'t str) -> Self {
        let text = Text::new(catalog, given);
        // What lspci says of a bridge may well name CPUs.
        let is_other_class = !given.contains('\n') && Line::parse(given).is_some_and(|line| !line.is_gpu());
        let mut items = if is_other_class { Vec::new() } else { items::read(catalog, &text) };
        details::set_aside(catalog, &text, &mut items);
        weigh::settle(catalog, &text, &mut items);
        let groups = groups::find(catalog, &text, &items);
        Account { catalog, given, text, items, groups }
    }

    fn terms_of(&self, item: &Item) -> &[Term<'a>] {
        &self.text.terms[item.terms.clone()]
    }

    pub(super) fn has_count(&self) -> bool {
        self.items.iter().any(|item| item.count().is_some())
    }

    /// Whether every name for a device of its kind may be `hit`: of Turing's chips, `Turing T4` is the T4's.
    pub(super) fn fits_each_name(&self, hit: &Hit) -> bool {
        let has_alternatives = self.text.masked.contains('/');
        let mut names = self.items.iter().filter(|item| item.usage == Use::Device && has_kind(&item.hits, hit.kind));
        names.all(|item| {
            let mut dies =
                item.hits.iter().filter(|own| own.how == MatchedBy::CodeName && own.kind == hit.kind).peekable();
            if dies.peek().is_none() {
                // Models are alternatives to each other, but a die is none to a model: `Vega 8 / Renoir`.
                return has_alternatives || has_target(&item.hits, hit.target);
            }
            // Mesa's `(vega20)` is the die, and no Radeon Pro Vega 20.
            let is_one_word = item.terms.end == self.text.end_of_run(item.terms.start, Gap::Joined);
            if is_one_word && self.text.is_in_brackets(item.terms.start) {
                return dies.any(|die| die.target == hit.target);
            }
            has_target(&item.hits, hit.target)
        })
    }

    /// What the text's names also hold, of a kind that `hits` lack: the CPU of `12900K (UHD Graphics 770)`.
    pub(super) fn other_kind(&self, hits: &[Hit]) -> Vec<Hit<'a>> {
        let names: Vec<&Item> = self.items.iter().filter(|item| item.is_known_device()).collect();
        let mut others = Vec::new();
        for item in names.iter().filter(|item| names.len() > 1 && has_model(self.terms_of(item))) {
            // The Xeon 3060 is no part of `3060 (GA106)`.
            let is_settled = item.hits.iter().any(|own| !own.is_secondary && has_target(hits, own.target));
            let parts = item.hits.iter().filter(|own| !has_kind(hits, own.kind) && (own.is_secondary || !is_settled));
            others.extend(parts.map(|&own| Hit { is_secondary: true, ..own }));
        }
        others
    }

    /// The kinds of core of one processor, if that is all that the text names: `4x 2.2GHz Cortex-A73 + 4x Cortex-A53`.
    pub(super) fn cores(&self) -> Option<Vec<Hit<'a>>> {
        let devices = || self.items.iter().filter(|item| item.usage == Use::Device);
        let is_core = |item: &Item| socs::are_cores(self.catalog, &item.hits);
        let is_figure = |term: &Term| ["core", "cores", "hz"].iter().any(|unit| term.text().ends_with(unit));
        let is_one_processor = self.text.masked.contains(['+', forms::AND]) && self.text.terms.iter().any(is_figure);
        if self.groups.len() == 1 || !is_one_processor || !devices().all(is_core) {
            return None;
        }
        Some(devices().flat_map(|item| item.hits.iter().copied()).collect())
    }

    /// The cores of the one microcontroller that stands among other words: `Seeed XIAO nRF52840 Sense`.
    pub(super) fn microcontroller(&self) -> Option<Vec<Hit<'a>>> {
        let part = self.items.iter().find(|item| item.hits.iter().any(Hit::is_microcontroller))?;
        if self.groups.len() > 1 {
            return None;
        }
        let mut hits = part.hits.clone();
        prefer(&mut hits, |hit| self.fits_each_name(hit));
        Some(hits)
    }

    /// Whether it is one name of a bridge or the like, which may well list the CPUs that have it.
    pub(super) fn is_board_function(&self) -> bool {
        let is_list = (1..self.text.terms.len()).any(|at| self.text.gap(at) >= Gap::Comma);
        let is_aside = |at| self.items.iter().any(|item| item.usage == Use::Aside && item.terms.contains(&at));
        !is_list && self.text.terms.iter().enumerate().any(|(at, term)| term.is(WordRole::Part) && !is_aside(at))
    }

    /// Whether a word that is left out points to the vendor of `hit`: `Mac mini M4` is no Tesla M4.
    pub(super) fn has_aside_of_vendor(&self, hit: &Hit) -> bool {
        let asides = self.items.iter().filter(|item| item.usage == Use::Aside);
        asides.filter_map(|item| self.terms_of(item)[0].vendor()).any(|vendor| hit.is_from(vendor))
    }

    /// Whether a word that is left out is a graphics driver's: `AMD RENOIR (LLVM 14.0.6)` is no CPU.
    pub(super) fn has_aside_of_gpu(&self) -> bool {
        self.items.iter().any(|item| item.usage == Use::Aside && self.terms_of(item)[0].kind() == Some(Kind::Gpu))
    }

    /// Each name once, in order.
    pub(super) fn devices(&self) -> Vec<Counted> {
        if self.groups.len() == 1 && !self.has_count() && self.text.resource_prefixes.is_empty() {
            return vec![Counted { name: self.given.into(), count: 1 }];
        }
        let mut devices: Vec<Counted> = Vec::new();
        let mut positions = HashMap::new();
        for group in &self.groups {
            let name = self.name(group, Vec::new());
            let counts = self.items[group.items.clone()].iter().filter_map(Item::count);
            let count = counts.fold(1, usize::saturating_mul);
            let position = *positions.entry(normalize(&name)).or_insert(devices.len());
            match devices.get_mut(position) {
                Some(known) => known.count = known.count.saturating_add(count),
                None => devices.push(Counted { name, count }),
            }
        }
        devices
    }

    /// A group's part of the text, without its count and the spans `left_out`.
    fn name(&self, group: &Group, mut left_out: Vec<Range<usize>>) -> String {
        let items = &self.items[group.items.clone()];
        left_out.extend(items.iter().filter(|item| item.count().is_some()).map(|item| self.text.span(&item.terms)));
        left_out.extend(self.text.resource_prefixes.iter().cloned());
        let brands = items.iter().find(|item| item.usage == Use::Device).map_or("", |item| &item.brands);
        format!("{brands}{}", self.text.excerpt(group.span.clone(), left_out))
    }

    /// The first device's name without its count and its asides, if that is not the whole text.
    pub(super) fn bare_name(&self) -> Option<String> {
        let is_left_out = |item: &&Item| matches!(item.usage, Use::Aside | Use::Remark);
        let asides = self.items.iter().filter(is_left_out).map(|item| self.text.span(&item.terms));
        let asides: Vec<_> = asides.chain(self.text.asides.iter().cloned()).collect();
        let is_as_given = asides.is_empty() && self.text.resource_prefixes.is_empty() && !self.is_respelled();
        if is_as_given && self.groups.len() == 1 && !self.has_count() {
            return None;
        }
        Some(self.name(&self.groups[0], asides))
    }

    fn is_respelled(&self) -> bool {
        self.text.written != self.given && plain(&self.text.written) != plain(self.given)
    }

    /// Refuses a text that lists more than one device, and names them.
    pub(super) fn several_devices(&self) -> Option<Problem> {
        let devices = self.devices();
        if devices.len() == 1 {
            return None;
        }
        if self.is_mistyped_name() || !devices.iter().take(MOST_NAMED).any(|device| self.is_known(&device.name)) {
            return Some(Problem::unknown("device", self.given, suggestions(self.catalog, self.given)));
        }
        let named = &devices[..devices.len().min(MOST_NAMED)];
        let mut names: Vec<String> = named.iter().map(|device| format!("`{}`", device.name)).collect();
        if devices.len() > named.len() {
            names.push("more".into());
        }
        let given = self.given.replace(char::is_control, " ");
        let mut detail = format!("`{given}` names {} devices, {}: give one", devices.len(), listing(names, "and"));
        if let Some(Counted { name, .. }) = named.iter().find(|device| !self.is_known(&device.name)) {
            detail += &format!(". `{name}` is not known{}", did_you_mean(&suggestions(self.catalog, name)));
        }
        Some(Problem::invalid(detail))
    }

    /// Whether it is one slip from a name, which the slip broke in two: `Core pi5-1145G7`.
    fn is_mistyped_name(&self) -> bool {
        let has_separator = self.text.end_of_run(0, Gap::Space) < self.text.terms.len() || may_be_list(self.given);
        let is_whole_name = |item: &Item| item.is_known_device() && self.text.gap(item.terms.start) >= Gap::Space;
        let is_list = has_separator || self.items.iter().all(is_whole_name);
        !is_list && !slips::nearest(self.catalog, self.given, &self.text.terms).is_empty()
    }

    fn is_known(&self, name: &str) -> bool {
        let account = Account::new(self.catalog, name);
        account.items.iter().any(Item::is_known_device)
            || super::part_numbers::hits(self.catalog, name).is_some_and(|hits| hits.is_ok())
            || read(self.catalog, &plain(name), None).is_ok_and(|hits| !hits.is_empty())
    }
}
