//! What sets the names of SoCs apart: they stand among the names of boards, and have a part number besides a brand.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::Term;
use targetdb_catalog::schema::Category;

use crate::domain::names::hit::Hit;

/// The fewest letters of a word that no other product's name is likely to have: `Kirin`, `Snapdragon`.
const DISTINCT_WORD: usize = 5;

/// Whether there are `hits`, and each is a processor or a core that is not x86's.
pub(super) fn are_socs(catalog: &Catalog, hits: &[Hit]) -> bool {
    let is_soc = |hit: &Hit| {
        hit.kind == Kind::Cpu
            && hit.product.is_none_or(|product| product.category == Category::Cpu)
            && catalog.arch(hit.chip.arch).is_some_and(|arch| arch.feature_set != "x86")
    };
    !hits.is_empty() && hits.iter().all(is_soc)
}

/// Like [`are_socs`], but only for cores.
pub(super) fn are_cores(catalog: &Catalog, hits: &[Hit]) -> bool {
    hits.iter().all(|hit| hit.product.is_none()) && are_socs(catalog, hits)
}

/// Whether `terms` start with a part number, whose suffix gives only a grade or a package: `MT7981`, `RK3588`.
pub(super) fn starts_part_number(terms: &[Term]) -> bool {
    let [letters, number, ..] = terms else { return false };
    !letters.is_number() && letters.text().len() >= 2 && number.token.joined && number.text().len() == 4
}

/// Like [`has_part_number`], but also with three digits: `SDM450`.
pub(super) fn has_part_code(terms: &[Term]) -> bool {
    terms.windows(2).any(|pair| {
        let is_code = pair[1].token.joined && pair[1].text().len() > 2;
        is_code && !pair[0].is_number() && pair[0].text().len() > 1
    })
}

pub(super) fn has_part_number(terms: &[Term]) -> bool {
    terms.windows(2).any(starts_part_number)
}

/// Whether an SoC's name is one that nothing else is likely to have: `TH1520`, `Kirin 990`, `STM32MP157`, `Cortex-A53`.
pub(super) fn is_distinct(terms: &[Term], hits: &[Hit]) -> bool {
    let is_product = hits.iter().all(|hit| hit.product.is_some());
    let is_model = |term: &Term| term.is_number() && (term.token.joined || is_product);
    let has_line = terms.iter().any(|term| !term.is_number() && term.text().len() >= DISTINCT_WORD);
    let is_long_code = is_product && terms.iter().filter(|term| term.token.joined).count() >= 2 && terms.len() > 3;
    has_part_number(terms) || is_long_code || (has_line && terms.iter().any(is_model))
}
