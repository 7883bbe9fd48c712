//! Matches a whole name: the chips that it spells and the names that fit it, by each [`FitRule`] and [`DesignRule`].

use targetdb_catalog::model::name::Sm;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::model::words::plain;
use targetdb_catalog::phrase::{Role, Term};
use targetdb_catalog::schema::{Category, WordRole};
use targetdb_catalog::{Catalog, phrase};

use super::fit::Fit;
use super::hit::{Hit, MatchedBy, has_kind, has_target, set_primary_kind};
use super::rules::{DesignRule, FitRule, prefer};
use super::terms::{LONGEST_PREFIX, has_role, terms};
use super::{fit, spellings};

/// The lengths of a run of letters that may be several words.
const RUN_LENGTHS: std::ops::Range<usize> = 3..40;

/// As it is written, with its last letter in full, less its class, or with its brands parted from what they were run into: `RadeonRX6800`.
pub(super) fn hits<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Hit<'a>> {
    let mut hits = as_written(catalog, asked);
    if hits.is_empty() {
        hits = with_suffix_in_full(catalog, asked);
    }
    if hits.is_empty() {
        hits = without_class(catalog, asked);
    }
    if !hits.is_empty() {
        return hits;
    }
    let parted: Vec<&str> = asked.iter().flat_map(|term| split_run(catalog, term)).collect();
    if parted.len() == asked.len() {
        return Vec::new();
    }
    as_written(catalog, &terms(catalog, &parted.join(" ")))
}

/// `RTX 2070S`, `4070 TiS`, `RTX 3070M`.
fn with_suffix_in_full<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Hit<'a>> {
    let Some(at) = asked.iter().rposition(|term| term.role == Role::Model) else { return Vec::new() };
    let in_full = match asked[at].text() {
        "m" => "mobile",
        "s" => "super",
        "tis" => "ti super",
        _ => return Vec::new(),
    };
    let mut hits = as_written(catalog, &[&asked[..at], &terms(catalog, in_full), &asked[at + 1..]].concat());
    hits.retain(|hit| hit.product.is_some_and(|product| product.category == Category::Gpu));
    hits
}

/// `GT 940MX`: a laptop's GeForce that has no class, with one put before it.
fn without_class<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Hit<'a>> {
    let is_class = |term: &Term| matches!(term.text(), "gt" | "gtx");
    let Some(at) = asked.iter().position(is_class) else { return Vec::new() };
    let mut hits = as_written(catalog, &[&asked[..at], &terms(catalog, "geforce"), &asked[at + 1..]].concat());
    let has_no_class = |name: &str| !terms(catalog, &plain(name)).iter().any(|term| term.implies("geforce"));
    hits.retain(|hit| hit.product_name().is_some_and(|name| name.contains('M') && has_no_class(name)));
    hits
}

/// The designs that `asked` names, then the products.
pub(super) fn as_written<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Hit<'a>> {
    let mut designs = spellings::hits(catalog, asked);
    if is_compute_capability(asked, &designs) {
        return designs;
    }

    let mut fits = fit::all(catalog, asked);
    for rule in FitRule::IN_ORDER {
        match rule {
            FitRule::PartNumber => part_number(&mut fits),
            FitRule::TwoModels => two_models(&mut fits, asked),
            FitRule::SameBrands => same_brands(&mut fits, &mut designs),
            FitRule::OwnVendor => own_vendor(&mut fits, asked),
            FitRule::NoBrand => no_brand(&mut fits),
            FitRule::GpuMemory => gpu_memory(&mut fits),
            FitRule::NoVariant => prefer(&mut fits, |fit| !fit.is_variant),
            FitRule::SameSuffixes => same_suffixes(&mut fits),
            FitRule::CoreCount => core_count(&mut fits, asked),
            FitRule::SameWords => same_words(&mut fits),
        }
    }

    let mut products = Vec::new();
    for fit in fits {
        match fit.product {
            Some(_) => products.extend(fit.hits),
            None => designs.extend(fit.hits),
        }
    }
    for rule in DesignRule::IN_ORDER {
        match rule {
            DesignRule::RealHardware => real_hardware(&mut products, &designs),
            DesignRule::DesignBeforeBrandedCpu => design_before_branded_cpu(catalog, &mut products, &designs, asked),
            DesignRule::CodeNameIsCpu => code_name_is_cpu(&mut designs),
            DesignRule::PartOfProduct => part_of_product(&mut designs, &products),
        }
    }
    designs.extend(products);
    designs
}

fn is_compute_capability(asked: &[Term], spelled: &[Hit]) -> bool {
    asked.first().is_some_and(Term::is_number) && spelled.iter().any(|hit| Sm::parse(hit.target).is_some())
}

fn part_number(fits: &mut Vec<Fit>) {
    if fits.iter().all(|fit| fit.is_run_together) {
        fits.clear();
    }
}

fn two_models(fits: &mut Vec<Fit>, asked: &[Term]) {
    let mut model = asked.iter().filter(|term| term.role == Role::Model);
    let [Some(_), Some(first), Some(letter), Some(second), None] = std::array::from_fn(|_| model.next()) else {
        return;
    };
    if [first, second].iter().all(|term| term.is_number() && term.token.joined) && !letter.token.joined {
        let last_word = format!("{}{}", letter.text(), second.text());
        fits.retain(|fit| fit.hits.iter().filter_map(|hit| hit.name).any(|name| plain(name).contains(&last_word)));
    }
}

fn same_brands(fits: &mut Vec<Fit>, spelled: &mut Vec<Hit>) {
    if !fits.iter().any(|fit| fit.has_same_brands) {
        return;
    }
    fits.retain(|fit| fit.has_same_brands);
    // A chip's own spelling stays only beside a code name of its kind.
    spelled.retain(|hit| fits.iter().any(|fit| fit.product.is_none() && has_kind(&fit.hits, hit.kind)));
}

fn own_vendor(fits: &mut Vec<Fit>, asked: &[Term]) {
    let is_named = |vendor: &str| asked.iter().any(|term| term.role == Role::Vendor && term.vendor() == Some(vendor));
    if fits.iter().any(|fit| fit.product_vendor().is_some_and(is_named)) {
        // An overlay may give another's product a name with this vendor in it.
        fits.retain(|fit| fit.names_vendor || fit.product_vendor().is_none_or(is_named));
    }
}

fn no_brand(fits: &mut Vec<Fit>) {
    let is_gpu = |fit: &Fit| fit.product.is_some_and(|product| product.category == Category::Gpu && !product.simulated);
    let Some(unbranded) = fits.iter().find(|fit| is_gpu(fit) && !fit.has_brand) else { return };
    let vendor = unbranded.product_vendor();
    fits.retain(|fit| !is_gpu(fit) || !fit.has_brand || fit.product_vendor() == vendor);
}

fn gpu_memory(fits: &mut Vec<Fit>) {
    if fits.iter().any(|fit| fit.has_same_memory) {
        fits.retain(|fit| fit.has_same_memory || fit.product.is_none_or(|product| product.category != Category::Cpu));
    }
}

fn same_suffixes(fits: &mut Vec<Fit>) {
    // A GPU's `Pro` says little of its chip, and people leave it out.
    if fits.iter().all(|fit| fit.product.is_some() && !has_kind(&fit.hits, Kind::Gpu)) {
        prefer(fits, |fit| fit.has_same_suffixes);
    }
}

fn core_count(fits: &mut Vec<Fit>, asked: &[Term]) {
    if let Some(count) = asked.iter().find(|term| term.is_number() && term.text().ends_with("cores")) {
        let digits = count.text().trim_end_matches("cores");
        let words = format!(" {digits} Cores");
        prefer(fits, |fit| fit.product.is_some_and(|product| product.name.ends_with(&words)));
    }
}

fn same_words(fits: &mut Vec<Fit>) {
    let same: Vec<Hit> = fits.iter().filter(|fit| fit.has_same_words).flat_map(|fit| &fit.hits).copied().collect();
    let is_one_chip_of_each_kind =
        same.iter().all(|one| same.iter().all(|other| one.kind != other.kind || one.target == other.target));
    if is_one_chip_of_each_kind && fits.iter().flat_map(|fit| &fit.hits).all(|hit| has_target(&same, hit.target)) {
        prefer(fits, |fit| fit.has_same_words);
    }
}

fn real_hardware(products: &mut Vec<Hit>, designs: &[Hit]) {
    let is_real = |hit: &Hit| hit.product.is_none_or(|product| !product.simulated);
    if !designs.is_empty() || products.iter().any(is_real) {
        products.retain(is_real);
    }
}

fn design_before_branded_cpu(catalog: &Catalog, products: &mut Vec<Hit>, designs: &[Hit], asked: &[Term]) {
    if has_role(asked, Role::Brand) {
        return;
    }
    let is_branded = |name: &str| has_role(&terms(catalog, &plain(name)), Role::Brand);
    let repeats_design =
        |hit: &Hit| hit.kind == Kind::Cpu && has_target(designs, hit.target) && hit.name.is_some_and(is_branded);
    products.retain(|hit| !repeats_design(hit));
}

fn code_name_is_cpu(designs: &mut [Hit]) {
    let Some(&first) = designs.first() else { return };
    // Two vendors' designs only happen to share a name.
    if designs.iter().any(|hit| hit.chip.vendor != first.chip.vendor) {
        return;
    }
    // Compilers' spellings stand before code names.
    let kind = if first.how == MatchedBy::Spelling { first.kind } else { Kind::Cpu };
    set_primary_kind(designs, kind);
}

fn part_of_product(designs: &mut Vec<Hit>, products: &[Hit]) {
    designs.retain(|design| !products.iter().any(|hit| hit.is_secondary && hit.target == design.target));
}

/// A run of letters, with the known words at its start and its end apart.
fn split_run<'t>(catalog: &Catalog, term: &'t Term) -> Vec<&'t str> {
    let mut rest = term.text();
    if term.word.is_some() || term.is_number() || !rest.is_ascii() {
        return vec![rest];
    }
    let is_known = |word: &str| catalog.name_word(word).is_some_and(|word| phrase::role(word) != Role::Model);
    // `MLX5680` is a part number, and no Xeon X5680.
    let is_prefix = |word: &str| {
        word.len() <= LONGEST_PREFIX && catalog.name_word(word).is_some_and(|word| word.role == WordRole::Noise)
    };
    let mut words = Vec::new();
    let mut last_words = Vec::new();
    while RUN_LENGTHS.contains(&rest.len()) {
        if let Some(at) = (2..=rest.len()).rev().find(|&at| is_known(&rest[..at]) && !is_prefix(&rest[..at])) {
            words.push(&rest[..at]);
            rest = &rest[at..];
        } else if let Some(at) = (1..rest.len() - 2).find(|&at| is_known(&rest[at..])) {
            last_words.insert(0, &rest[at..]);
            rest = &rest[..at];
        } else {
            break;
        }
    }
    if !rest.is_empty() {
        words.push(rest);
    }
    words.extend(last_words);
    words
}
