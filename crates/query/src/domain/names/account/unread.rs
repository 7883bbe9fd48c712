//! The words of a text that its answer does not rest on.

use std::ops::Range;

use targetdb_catalog::model::toolchain::Kind;
use targetdb_catalog::phrase::{Role, Term};

use super::Account;
use super::item::{Item, Use};
use crate::Warning;
use crate::domain::names::hit::{Hit, has_kind, has_target};
use crate::prose::listing;
use crate::warning::WarningCode;

/// Says which words an answer does not rest on.
pub(crate) fn unread_warning(unread: &[String]) -> Option<Warning> {
    let verb = match unread {
        [] => return None,
        [_] => "was",
        _ => "were",
    };
    let words = listing(unread.iter().map(|words| format!("`{words}`")), "and");
    Some(Warning::new(WarningCode::Ignored, format!("{words} in the name {verb} not read")))
}

impl Account<'_, '_> {
    /// The runs of words that are not harmless, and that do not bear out `answer`.
    pub(in crate::domain::names) fn unread(&self, answer: &[Hit]) -> Vec<String> {
        let devices = self.items.iter().filter(|item| item.usage == Use::Device);
        let is_named = devices.clone().any(|item| item.bears_out(answer));
        let named: Vec<Hit> = devices.flat_map(|item| &item.hits).chain(answer).copied().collect();
        // A design such as Ampere has more chips than the answer's, and bears out none of the others.
        let other_kinds = named.iter().filter(|hit| !has_kind(answer, hit.kind));
        let parts: Vec<Hit> = other_kinds.chain(answer).copied().collect();
        let is_unread = |item: &Item| match item.usage {
            Use::Device if !item.hits.is_empty() => {
                // A processor's graphics are no part of the answer.
                let is_its_graphics = is_named && !has_kind(answer, Kind::Gpu) && !has_kind(&item.hits, Kind::Cpu);
                !is_its_graphics && !item.bears_out(answer)
            }
            Use::Doubt if self.is_vendor_of(item, answer) => false,
            Use::Device | Use::Doubt => !item.hits.iter().any(|hit| has_target(&parts, hit.target)),
            Use::Remark => true,
            Use::Harmless => {
                let vendor = self.text.terms[item.terms.start].vendor();
                vendor.is_some_and(|vendor| !named.iter().any(|hit| hit.is_from(vendor)))
            }
            Use::Aside | Use::LeadingCount(_) | Use::TrailingCount(_) => false,
        };

        let mut runs: Vec<Range<usize>> = Vec::new();
        for Item { terms, .. } in self.items.iter().filter(|item| is_unread(item)) {
            match runs.last_mut() {
                Some(run) if run.end == terms.start && !self.text.starts_clause(terms.start) => run.end = terms.end,
                _ => runs.push(terms.clone()),
            }
        }
        runs.iter().map(|run| self.text.excerpt(self.text.span(run), Vec::new())).collect()
    }

    /// Whether `item` is a vendor of `hits` that the vocabulary lacks, as most makers of SoCs are.
    pub(super) fn is_vendor_of(&self, item: &Item, hits: &[Hit]) -> bool {
        let [word] = self.terms_of(item) else { return false };
        item.usage == Use::Doubt && hits.iter().any(|hit| hit.is_from(word.meaning()))
    }

    /// Whether `answer` rests only on what any text may hold, among words that are not known: the code name of
    /// `3c905B 100BaseTX [Cyclone]`, or the number of `ADATA LEGEND 970 NVMe`.
    pub(in crate::domain::names) fn is_by_chance(&self, answer: &[Hit]) -> bool {
        let mut vendors = self.text.terms.iter().filter_map(Term::vendor);
        if vendors.any(|vendor| answer.iter().any(|hit| hit.is_from(vendor))) {
            return false;
        }
        let mut support = self.items.iter().filter(|item| item.bears_out(answer));
        support.all(|item| self.is_weak(item)) && !self.unread(answer).is_empty()
    }

    fn is_weak(&self, item: &Item) -> bool {
        let model: Vec<&Term> = self.terms_of(item).iter().filter(|term| term.role == Role::Model).collect();
        if let [number] = model[..]
            && number.is_number()
        {
            return number.text().len() <= 3 && !number.text().contains('.');
        }
        !model.iter().any(|term| term.is_number()) && self.text.is_in_brackets(item.terms.start)
    }
}
