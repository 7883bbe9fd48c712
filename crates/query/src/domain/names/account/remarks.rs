//! Beside a model that is surely one, finds what looks like a second device but is more likely a remark on the first.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};

use super::item::{Item, Use};
use super::socs;
use super::text::{Gap, Text};
use crate::domain::names::hit::Hit;
use crate::domain::names::whole;

/// How many items from the model a remark may stand.
const REACH: usize = 32;

pub(super) fn mark(catalog: &Catalog, text: &Text, items: &mut [Item]) {
    let Some(head) = items.iter().position(|item| is_sure_model(catalog, text, item)) else { return };
    for at in head.saturating_sub(REACH)..items.len().min(head + REACH) {
        let (model, item) = (&items[head], &items[at]);
        let is_remark = is_other_vendor(text, model, item)
            || is_refitted_memory(catalog, text, model, item)
            || (at != head && !is_listed(text, items, head, at) && is_remark(text, model, item));
        if is_remark {
            items[at] = Item::new(items[at].terms.clone(), Use::Remark);
        }
    }
}

/// Whether it is a product whose name has a vendor, a brand or a long word.
fn is_sure_model(catalog: &Catalog, text: &Text, item: &Item) -> bool {
    let terms = &text.terms[item.terms.clone()];
    let is_soc = socs::are_socs(catalog, &item.hits) && socs::is_distinct(terms, &item.hits);
    let is_product = item.is_known_device() && item.hits.iter().all(|hit| hit.product.is_some());
    is_product && (is_soc || item.is_board() || terms.iter().any(|term| term.vendor().is_some()))
}

/// Whether `item` is a vendor in a clause of its own, and not the model's: `Tesla T4 (AWS)`.
fn is_other_vendor(text: &Text, head: &Item, item: &Item) -> bool {
    let [word] = &text.terms[item.terms.clone()] else { return false };
    let is_of_head = word.vendor().is_none_or(|vendor| head.hits.iter().any(|hit| hit.is_from(vendor)));
    item.usage == Use::Harmless
        && word.role == Role::Vendor
        && !is_of_head
        && item.terms.start > head.terms.start
        && text.is_clause(&item.terms)
}

/// Whether `item` is twice the memory of a GeForce, as people refit them: `RTX 4090 48GB`. Any other size may be a slip.
fn is_refitted_memory(catalog: &Catalog, text: &Text, head: &Item, item: &Item) -> bool {
    let [size] = &text.terms[item.terms.clone()] else { return false };
    let Role::Memory(mib) = size.role else { return false };
    let is_sold_with = |mib: i64| {
        let size = Term { role: Role::Memory(mib), ..size.clone() };
        !whole::hits(catalog, &[&text.terms[head.terms.clone()], &[size]].concat()).is_empty()
    };
    let is_geforce = |hit: &Hit| hit.product_name().is_some_and(|name| name.starts_with("GeForce"));
    head.hits.iter().all(is_geforce) && !is_sold_with(mib) && is_sold_with(mib / 2)
}

/// Whether a count, a brand of its own, or a word such as `and` shows the item `at` to be a device.
fn is_listed(text: &Text, items: &[Item], head: usize, at: usize) -> bool {
    let item = &items[at];
    let own = if at > 0 && items[at - 1].usage == Use::Harmless { &items[at - 1..=at] } else { &items[at..=at] };
    let has_brand = own.iter().any(|item| text.terms[item.terms.clone()].iter().any(|term| term.vendor().is_some()));
    let neighbours = &items[at.saturating_sub(1)..items.len().min(at + 2)];
    let gap = text.gap_between(&items[head.min(at)].terms, &items[head.max(at)].terms);
    has_brand
        || !item.brands.is_empty()
        || neighbours.iter().any(|other| other.count().is_some())
        || (gap == Gap::List && !text.is_in_brackets(item.terms.start))
}

fn is_remark(text: &Text, head: &Item, item: &Item) -> bool {
    let terms = &text.terms[item.terms.clone()];
    let is_processor = head.hits.iter().all(|hit| hit.is_secondary || hit.kind == Kind::Cpu);
    // A processor has one name in laptops and desktops: `Core i5-10310U (laptop)`.
    if item.usage == Use::Harmless && terms[0].role == Role::Variant {
        return is_processor && text.is_clause(&item.terms);
    }
    if item.usage != Use::Device {
        return false;
    }
    let is_in_brackets = text.is_in_brackets(item.terms.start);
    if item.agrees_with(head) {
        return is_in_brackets && is_relative(text, head, item);
    }
    // `Exynos 2200 (Xclipse 920 GPU)`, `Amlogic S905W (100-1512 MHz)`
    let mut model = terms.iter().filter(|term| term.role == Role::Model);
    let is_short_number = |term: &Term| term.text().len() <= 3 && term.text().bytes().all(|byte| byte.is_ascii_digit());
    if model.next().is_some_and(is_short_number) && model.next().is_none() {
        // Alone in a list of GPUs, it may be one: `RX 580, 599`.
        return is_processor || is_in_brackets || !text.is_clause(&item.terms);
    }
    // `HiFive Unmatched (RV64)`
    let is_code = item.hits.is_empty() && !["gfx", "sm"].contains(&terms[0].text());
    is_code && is_processor && is_in_brackets
}

/// Whether `item` is another model with the chips of `head`: `Allwinner H700 (H616 family)`.
fn is_relative(text: &Text, head: &Item, item: &Item) -> bool {
    let is_like = |hit: &Hit| {
        let mut products = head.hits.iter().filter_map(|own| own.product);
        hit.product.is_some_and(|other| products.all(|own| own.category == other.category && own.name != other.name))
    };
    // An SoC's brand and its part number are often two products, and still one device.
    let has_part_number = [head, item].iter().any(|item| socs::has_part_code(&text.terms[item.terms.clone()]));
    let has_same_chips = head.hits.iter().all(|own| item.bears_out(&[*own]));
    item.hits.iter().all(is_like) && has_same_chips && !has_part_number
}
