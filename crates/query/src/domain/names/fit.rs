//! The catalog's names that fit a whole name: its model exactly, and whatever else it gives as far as it gives it.

use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::{IndexedWords, Product, SubjectKind, WordRole};
use targetdb_catalog::{Catalog, phrase};

use super::hit::{Hit, MatchedBy};
use super::spellings::suits_design;
use super::terms::{has_role, is_part_number, terms};

/// A product's name or a code name that fits.
pub(super) struct Fit<'a> {
    /// Each of the product's chips, or the code name's one.
    pub hits: Vec<Hit<'a>>,
    /// None for a code name.
    pub product: Option<Product<'a>>,
    /// Whether the brands asked for are all of its brands, so that it is not merely a longer name that fits.
    pub has_same_brands: bool,
    /// Whether it, or its product's main name, has a brand.
    pub has_brand: bool,
    /// Whether a memory size was asked for, and it is known to have that.
    pub has_same_memory: bool,
    /// Whether it has, or implies, a vendor that was asked for.
    pub names_vendor: bool,
    /// Whether it names a variant that was not asked for.
    pub is_variant: bool,
    /// Whether the brands after its model, and any plus sign, are those that were asked for.
    pub has_same_suffixes: bool,
    /// Whether it is a CPU whose letter and number were asked for as one word, with no brand.
    pub is_run_together: bool,
    /// Whether it is the very name that was asked for, apart from the vendor.
    pub has_same_words: bool,
}

impl<'a> Fit<'a> {
    pub(super) fn product_vendor(&self) -> Option<&'a str> {
        self.product?.vendor
    }
}

pub(super) fn all<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Fit<'a>> {
    let is_homonym = asked.iter().any(|term| term.is(WordRole::Homonym)) && !has_role(asked, Role::Brand);
    if is_homonym || is_part_number(asked) {
        return Vec::new();
    }
    let key = phrase::key(asked);
    let literal_key = phrase::literal_key(asked);
    let is_filed_so = |row: &IndexedWords| row.key == if row.is_literal { &literal_key } else { &key };
    let fits_under =
        |key: &str| catalog.indexed_words(key).filter(is_filed_so).filter_map(|row| fit(catalog, asked, row));

    let mut fits: Vec<Fit> = fits_under(&key).collect();
    if literal_key != key {
        fits.extend(fits_under(&literal_key));
    }
    // One letter is no name without the words around it: `Xeon D`, `NVL-S`.
    if key.len() == 1 && !has_role(asked, Role::Brand) {
        fits.retain(|fit| fit.has_same_words);
    }
    fits
}

fn fit<'a>(catalog: &'a Catalog, asked: &[Term], row: IndexedWords<'a>) -> Option<Fit<'a>> {
    let product = row.product.and_then(|name| catalog.product(name));
    let hits = match product {
        Some(product) => Hit::of_product(catalog, product, row.name),
        None => vec![Hit { name: Some(row.name), ..Hit::of_chip(catalog, row.chip?, MatchedBy::CodeName)? }],
    };
    let first = hits.first()?;
    let first_gpu = hits.iter().find(|hit| hit.kind == Kind::Gpu).unwrap_or(first);
    let own = terms(catalog, &plain(row.name));
    // The brand is part of a code name such as `tegra210`, and a name for several series is no model's.
    let needs_brands = product.is_none() || row.name.contains('/');
    if needs_brands && !is_subset(brands(&own), brands(asked)) {
        return None;
    }

    // A product's other name has the vendor and brands of its main name too.
    let main_name = match row.product {
        Some(name) if name != row.name => terms(catalog, &plain(name)),
        _ => Vec::new(),
    };
    let is_known = |term: &Term| has_word(&own, &main_name, term.meaning());
    let is_variant = has_role(&own, Role::Variant) && !has_role(asked, Role::Variant);
    let term_fits = |term: &Term| match term.role {
        Role::Model | Role::Noise => true,
        Role::Memory(size) => match memory(catalog, &own, product) {
            Some(own_size) => is_within_a_tenth(size, own_size),
            // A variant's memory must be known to fit, or any size would pass for a laptop's.
            None => !is_variant,
        },
        Role::Vendor => is_known(term) || hits.iter().any(|hit| suits_design(term, hit)),
        Role::Brand if term.text() == "plus" && row.name.contains('+') => true,
        // `RTX 5090 Blackwell`
        Role::Brand if first_gpu.chip.family == Some(term.text()) => true,
        // Intel's graphics have one name in laptops and desktops.
        Role::Variant if first.chip.vendor == Some("intel") && row.name.contains("HD Graphics") => true,
        Role::Brand | Role::Variant => is_known(term) || (product.is_none() && suits_design(term, first)),
    };
    if !asked.iter().all(term_fits) || (first.kind == Kind::Cpu && is_hundred_series(asked) && !is_hundred_series(&own))
    {
        return None;
    }

    // Two names without any brand are alike only if both name a vendor.
    let is_branded = has_role(asked, Role::Brand) || (has_role(asked, Role::Vendor) && has_role(&own, Role::Vendor));
    Some(Fit {
        has_same_brands: is_branded && is_same_set(brands(asked), brands(&own)),
        has_brand: has_role(&own, Role::Brand) || has_role(&main_name, Role::Brand),
        has_same_memory: asked.iter().any(Term::is_memory) && memory(catalog, &own, product).is_some(),
        has_same_suffixes: is_same_set(suffixes(asked), suffixes(&own)),
        is_run_together: first.kind == Kind::Cpu && joins_what_is_apart(asked, &own),
        has_same_words: words(asked).eq(words(&own)),
        names_vendor: asked.iter().any(|term| term.role == Role::Vendor && is_known(term)),
        is_variant,
        product,
        hits,
    })
}

/// Whether `asked` is only a letter and a number that stand apart in `name`.
fn joins_what_is_apart(asked: &[Term], name: &[Term]) -> bool {
    let [letter, number] = asked else { return false };
    let is_part_number = letter.text().len() == 1 && number.is_number() && number.token.joined;
    is_part_number
        && has_role(name, Role::Brand)
        && name.iter().any(|term| term.text() == number.text() && !term.token.joined)
}

/// Whether a name, or its product's `main_name`, has or implies the vendor or brand `word`.
fn has_word(name: &[Term], main_name: &[Term], word: &str) -> bool {
    let gives = |term: &Term| term.role != Role::Model && (term.meaning() == word || term.implies(word));
    name.iter().any(|term| gives(term) || term.implies(word)) || main_name.iter().any(gives)
}

fn words<'t>(terms: &'t [Term]) -> impl Iterator<Item = &'t str> {
    terms.iter().filter(|term| term.role != Role::Vendor).map(Term::text)
}

fn brands<'t>(terms: &'t [Term]) -> impl Words<'t> {
    terms.iter().filter(|term| term.is_brand_or_variant()).map(Term::meaning)
}

/// The `Plus` of `Orange Pi Zero Plus`, and of `Snapdragon 7+ Gen 3`.
fn suffixes<'t>(terms: &'t [Term]) -> impl Words<'t> {
    let after_model = terms.iter().rev().take_while(|term| term.role != Role::Model);
    let has_plus = terms.iter().any(|term| term.token.has_plus || term.text() == "plus");
    after_model.filter(|term| term.role == Role::Brand).map(Term::meaning).chain(has_plus.then_some("plus"))
}

/// A name's few words of one sort. Comparing each with each is quicker than making sets of them.
trait Words<'t>: Iterator<Item = &'t str> + Clone {}

impl<'t, I: Iterator<Item = &'t str> + Clone> Words<'t> for I {}

fn is_subset<'t>(mut some: impl Words<'t>, all: impl Words<'t>) -> bool {
    some.all(|word| all.clone().any(|other| other == word))
}

fn is_same_set<'t>(one: impl Words<'t>, other: impl Words<'t>) -> bool {
    is_subset(one.clone(), other.clone()) && is_subset(other, one)
}

/// `Snapdragon 800 series` is not the Snapdragon 800.
fn is_hundred_series(terms: &[Term]) -> bool {
    let [.., number, word] = terms else { return false };
    word.text() == "series" && number.text().len() == 3 && number.text().ends_with("00")
}

/// In MiB: what the name says, or else what is known of the product.
fn memory(catalog: &Catalog, name: &[Term], product: Option<Product>) -> Option<i64> {
    for term in name {
        if let Role::Memory(size) = term.role {
            return Some(size);
        }
    }
    let row = catalog.capability_value(SubjectKind::Product, product?.name, "memory")?;
    let bytes: i64 = row.value?.parse().ok()?;
    Some(bytes >> 20)
}

fn is_within_a_tenth(size: i64, of: i64) -> bool {
    of.abs_diff(size) <= of.unsigned_abs() / 10
}
