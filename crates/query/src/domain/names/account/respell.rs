//! Writes a text as the matcher reads it: in ASCII's forms, with Latin words for brands, and with usual figures and ids.

use targetdb_catalog::Catalog;
use targetdb_catalog::model::pci;
use targetdb_catalog::model::words::ascii_form;

use super::forms;

/// The most characters in a word of Chinese, Japanese or Korean that the vocabulary has.
const LONGEST_WORD: usize = 6;

/// The vendors of GPUs, as Windows' tools start an id.
const PCI_VENDORS: [&str; 4] = ["1002-", "10de-", "10DE-", "8086-"];

pub(super) fn respell(catalog: &Catalog, given: &str) -> String {
    let mut text: String = given.chars().map(written_form).collect();
    if text.contains(is_east_asian) {
        text = in_latin_words(catalog, &text);
    }
    if text.contains('&') {
        text = text.replace("&nbsp;", " ");
    }
    if text.contains(',') {
        text = without_commas_in_figures(&text);
    }
    // `8086-3E98`
    for vendor in PCI_VENDORS {
        let Some(start) = text.find(vendor) else { continue };
        let end = start + vendor.len();
        let device = text[end..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        if pci::hex(device, 4).is_some() {
            text.replace_range(end - 1..end, ":");
        }
    }
    text
}

/// `16,384 MiB`, `3,4 GHz`
fn without_commas_in_figures(text: &str) -> String {
    let mut pieces = text.split(',');
    let mut whole = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let after = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let unit = after.trim_start().get(..2).unwrap_or_default().to_ascii_lowercase();
        let before = whole.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_figure = (1..=2).contains(&(whole.len() - before.len())) && before.ends_with([' ', '(', '@']);
        whole += match (piece.len() - after.len(), &*unit) {
            (3, "mi" | "mb" | "mh") if is_figure => "",
            (1 | 2, "gh") if is_figure => ".",
            _ => ",",
        };
        whole += piece;
    }
    whole
}

fn written_form(c: char) -> char {
    match c {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => c,
        '×' | '✕' => forms::TIMES,
        '、' | '•' | '·' => ',',
        '“' | '”' => '"',
        _ => ascii_form(c),
    }
}

fn is_east_asian(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}

/// These scripts put no space between words, or before a model: `英特尔酷睿i5` is `intel core i5`.
fn in_latin_words(catalog: &Catalog, text: &str) -> String {
    let mut spaced = String::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let letters = rest.char_indices().take(LONGEST_WORD).take_while(|&(_, c)| is_east_asian(c));
        let known = letters.filter_map(|(at, c)| catalog.name_word(&rest[..at + c.len_utf8()])).last();
        if let Some(word) = known {
            spaced.extend([" ", word.means.unwrap_or(word.word), " "]);
            rest = &rest[word.word.len()..];
            continue;
        }
        let changes_script = |last: char| last.is_alphanumeric() && is_east_asian(last) != is_east_asian(c);
        if c.is_alphanumeric() && spaced.ends_with(changes_script) {
            spaced.push(' ');
        }
        spaced.push(c);
        rest = &rest[c.len_utf8()..];
    }
    spaced
}
