//! A text as terms, with what stands between them.

use std::ops::Range;

use targetdb_catalog::Catalog;
use targetdb_catalog::phrase::Term;

use super::forms;
use super::forms::{Id, Masked};
use super::respell::respell;
use crate::domain::names::terms::terms;

/// What stands between two terms, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// Nothing: `A100`.
    Joined,
    /// A hyphen, an underscore or a dot, and no space.
    Hyphen,
    Space,
    /// `with`
    With,
    /// A multiplication sign, or the colon of `A100:4`.
    Times,
    /// A bracket, a quote, a dash, or a colon and a space.
    Bracket,
    Slash,
    /// Parts a list, or a name from its description.
    Comma,
    /// Parts only a list: a semicolon, a line break, ` + `, `and`, `or`.
    List,
}

impl Gap {
    /// What a character of a [`Masked`] text is.
    pub(super) fn of(c: char) -> Gap {
        match c {
            '-' | '_' | '.' => Gap::Hyphen,
            forms::WITH => Gap::With,
            forms::TIMES => Gap::Times,
            '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '"' | '\'' | '`' => Gap::Bracket,
            '/' | '\\' => Gap::Slash,
            ',' | '|' | '\t' => Gap::Comma,
            ';' | '&' | '\n' => Gap::List,
            _ => Gap::Space,
        }
    }
}

pub(super) struct Text<'a> {
    /// As it was given, but see [`respell`].
    pub written: String,
    /// See [`Masked`]. Its bytes stand where those of `written` do.
    pub masked: String,
    /// Their spans are in the whole text. An id is one term.
    pub terms: Vec<Term<'a>>,
    /// The gap before each term.
    gaps: Vec<Gap>,
    /// For each term, whether it stands in brackets that follow other words.
    in_brackets: Vec<bool>,
    pub ids: Vec<Id<'a>>,
    /// What says nothing of the device, and has no terms.
    pub asides: Vec<Range<usize>>,
    /// Each `gpu:` of Slurm's resources.
    pub resource_prefixes: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    pub(super) fn new(catalog: &'a Catalog, given: &str) -> Self {
        let written = respell(catalog, given);
        let Masked { text: masked, ids, asides, resource_prefixes } = forms::mask(catalog, &written);
        let terms = terms_by_clause(catalog, &masked);

        let mut gaps = Vec::new();
        let mut in_brackets = Vec::new();
        let mut depth: usize = 0;
        let mut start = 0;
        for term in &terms {
            let between = &masked[start..term.token.span.start];
            gaps.push(if gaps.is_empty() {
                Gap::List
            } else {
                between.chars().map(Gap::of).max().unwrap_or(Gap::Joined)
            });
            for c in between.chars() {
                match c {
                    // Brackets around the whole text are a list's.
                    '(' | '[' | '{' if start > 0 => depth += 1,
                    ')' | ']' | '}' => depth = depth.saturating_sub(1),
                    '\n' => depth = 0,
                    _ => {}
                }
            }
            in_brackets.push(depth > 0);
            start = term.token.span.end;
        }
        Text { written, masked, terms, gaps, in_brackets, ids, asides, resource_prefixes }
    }

    /// The gap before the term `at`. The text starts and ends with the strongest.
    pub(super) fn gap(&self, at: usize) -> Gap {
        self.gaps.get(at).copied().unwrap_or(Gap::List)
    }

    /// The strongest gap from the end of one run of terms to the start of a later one.
    pub(super) fn gap_between(&self, earlier: &Range<usize>, later: &Range<usize>) -> Gap {
        (earlier.end..=later.start).map(|at| self.gap(at)).max().unwrap_or(Gap::Joined)
    }

    pub(super) fn starts_clause(&self, at: usize) -> bool {
        self.gap(at) >= Gap::Bracket
    }

    /// Whether nothing else stands in the clause of these terms.
    pub(super) fn is_clause(&self, terms: &Range<usize>) -> bool {
        self.starts_clause(terms.start) && self.starts_clause(terms.end)
    }

    pub(super) fn is_in_brackets(&self, at: usize) -> bool {
        self.in_brackets[at]
    }

    /// Where the run of terms from `at` ends that has no gap stronger than `gap`.
    pub(super) fn end_of_run(&self, at: usize, gap: Gap) -> usize {
        (at + 1..self.terms.len()).find(|&next| self.gap(next) > gap).unwrap_or(self.terms.len())
    }

    /// The bytes of some terms, which are at least one.
    pub(super) fn span(&self, terms: &Range<usize>) -> Range<usize> {
        self.terms[terms.start].token.span.start..self.terms[terms.end - 1].token.span.end
    }

    pub(super) fn written(&self, terms: &Range<usize>) -> &str {
        &self.written[self.span(terms)]
    }

    /// The bytes between the term `at` and the one before it.
    pub(super) fn span_before(&self, at: usize) -> Range<usize> {
        let start = at.checked_sub(1).map_or(0, |before| self.terms[before].token.span.end);
        start..self.terms[at].token.span.start
    }

    /// The text of `span` as a name: on one line, without the spans `left_out` and the signs that joined it to others.
    pub(super) fn excerpt(&self, span: Range<usize>, left_out: Vec<Range<usize>>) -> String {
        let mut is_kept = vec![true; span.len()];
        for part in left_out {
            for at in part.start.max(span.start)..part.end.min(span.end) {
                is_kept[at - span.start] = false;
            }
        }
        let masked = &self.masked.as_bytes()[span.clone()];
        let mut name = String::new();
        for (at, c) in self.written[span].char_indices() {
            let is_joiner = matches!(char::from(masked[at]), forms::TIMES | forms::AND);
            name.push(if is_kept[at] && !is_joiner { c } else { ' ' });
        }
        tidy(&name)
    }
}

/// Reads each clause apart, so that no word of the vocabulary reaches over a comma.
fn terms_by_clause<'a>(catalog: &'a Catalog, masked: &str) -> Vec<Term<'a>> {
    let mut all = Vec::new();
    let mut start = 0;
    for clause in masked.split_inclusive(|c| Gap::of(c) > Gap::Space) {
        for mut term in terms(catalog, clause) {
            term.token.span = start + term.token.span.start..start + term.token.span.end;
            all.push(term);
        }
        start += clause.len();
    }
    all
}

/// Drops extra spaces, brackets that are empty or lack their partner, and separators at either end.
fn tidy(text: &str) -> String {
    let mut kept: Vec<char> = Vec::new();
    let mut open = Vec::new();
    for c in text.chars() {
        match c {
            '(' | '[' | '{' => {
                open.push(kept.len());
                kept.push(c);
            }
            ')' | ']' | '}' => match open.pop() {
                Some(start) if kept[start..].iter().any(|c| c.is_alphanumeric()) => kept.push(c),
                Some(start) => kept.truncate(start),
                None => kept.push(' '),
            },
            _ => kept.push(c),
        }
    }
    for start in open {
        kept[start] = ' ';
    }
    let text = String::from_iter(kept).split_whitespace().collect::<Vec<_>>().join(" ");
    let is_separator = |c: char| " ,;|/\\&\"'`<>=:".contains(c);
    let text = text.trim_start_matches(|c| is_separator(c) || "-_.+".contains(c)).trim_end_matches(is_separator);
    text.trim_end_matches(" -").into()
}
