//! The chips and aliases that a name spells, by each [`Spelling`].

use targetdb_catalog::cell::words;
use targetdb_catalog::model::name::Sm;
use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term, USUAL_KEY};
use targetdb_catalog::schema::{IndexedName, KokkosArch, WordRole};
use targetdb_catalog::{Catalog, Rows};

use super::hit::{Hit, MatchedBy};
use super::rules::Spelling;
use super::terms::{has_brand_or_variant, is_part_number};

pub(super) fn hits<'a>(catalog: &'a Catalog, asked: &[Term]) -> Vec<Hit<'a>> {
    let mut key = String::with_capacity(USUAL_KEY);
    let mut last_count = 0;
    for &spelling in Spelling::IN_ORDER {
        let mut kept = asked.iter().filter(|term| !leaves_out(spelling, term));
        // Each spelling leaves out what the last did, so the same count is the same key.
        let count = kept.clone().count();
        if count == last_count {
            continue;
        }
        last_count = count;
        key.clear();
        key.extend(kept.clone().map(Term::text));
        // A number after a brand is a model: a GeForce 120 is not sm_120.
        if key.starts_with(|c: char| c.is_ascii_digit()) && has_brand_or_variant(asked) {
            continue;
        }
        let suits_the_rest =
            |hit: &Hit| asked.iter().filter(|term| leaves_out(spelling, term)).all(|term| suits_design(term, hit));
        let rows = rows(catalog, &key, kept.next_back().is_some_and(|term| term.token.has_plus));
        // `domain::levels` reads the spellings of a level. Among other words, `ARMv6` is no device.
        let rows = rows.filter(|row| !catalog.is_isa_level(row.target));
        let hits: Vec<Hit> =
            rows.filter_map(|row| Hit::of_spelling(catalog, row, MatchedBy::Spelling)).filter(suits_the_rest).collect();
        if !hits.is_empty() && (!is_part_number(asked) || Sm::parse(hits[0].target).is_some()) {
            return hits;
        }
    }
    of_kokkos(catalog, asked).unwrap_or_default()
}

fn of_kokkos<'a>(catalog: &'a Catalog, asked: &[Term]) -> Option<Vec<Hit<'a>>> {
    let arch = kokkos_arch(catalog, asked)?;
    let hit = |chip| Some(Hit { name: Some(arch.name), ..Hit::of_chip(catalog, chip, MatchedBy::Spelling)? });
    Some(words(arch.chips).filter_map(hit).collect())
}

/// An option of Kokkos: `AMPERE80`, `Kokkos_ARCH_SKX` or `-DKokkos_ARCH_VEGA906=ON`.
pub(crate) fn kokkos_arch<'a>(catalog: &'a Catalog, asked: &[Term]) -> Option<KokkosArch<'a>> {
    let mut text = String::with_capacity(USUAL_KEY);
    for term in asked {
        if !text.is_empty() && !term.token.joined {
            text.push('_');
        }
        text.push_str(term.text());
    }
    text.make_ascii_uppercase();
    let option = ["KOKKOS_ARCH_", "DKOKKOS_ARCH_", "D_KOKKOS_ARCH_"].iter().find_map(|start| text.strip_prefix(start));
    let name = option.map_or(&*text, |option| option.trim_end_matches("_ON").trim_end_matches("_BOOL"));
    catalog.kokkos_arch(name)
}

/// A plus sign is part of a name where the catalog has one with it: `Cortex-M0+` is cortex-m0plus.
fn rows<'a>(catalog: &'a Catalog, key: &str, has_plus: bool) -> Rows<'a, IndexedName<'a>> {
    if has_plus {
        for suffix in ["+", "plus"] {
            let rows = catalog.indexed_names(&format!("{key}{suffix}"));
            if !rows.is_empty() {
                return rows;
            }
        }
    }
    catalog.indexed_names(key)
}

fn leaves_out(spelling: Spelling, term: &Term) -> bool {
    match spelling {
        Spelling::AllWords => false,
        Spelling::WithoutNoise => term.role == Role::Noise,
        Spelling::WithoutVendor => matches!(term.role, Role::Noise | Role::Vendor),
        Spelling::ModelAlone => term.role != Role::Model,
    }
}

/// Whether `term` may stand beside the name of a design: `Radeon Navi 31`, but no `Pentium Skylake`, which lacks AVX.
pub(super) fn suits_design(term: &Term, hit: &Hit) -> bool {
    match term.role {
        Role::Vendor => term.vendor().is_some_and(|vendor| hit.is_from(vendor)),
        Role::Brand => {
            !term.is(WordRole::Budget)
                && term.vendor().is_none_or(|vendor| hit.is_from(vendor))
                && term.kind() == Some(hit.kind)
        }
        // Mesa says `Haswell Mobile`, but `Vega 10 Mobile` is not the die Vega 10.
        Role::Variant => {
            hit.kind == Kind::Gpu && hit.name.is_some_and(|name| !name.contains(|c: char| c.is_ascii_digit()))
        }
        Role::Model | Role::Memory(_) | Role::Noise => true,
    }
}
