//! A device's name, cut into runs of letters and runs of digits.

use std::ops::Range;

/// Trade marks, in lower case; also as HTML writes them, and as UTF-8 that was read as Windows-1252.
pub const MARKS: [&str; 10] = ["(tm)", "(r)", "(c)", "&reg;", "&trade;", "â„¢", "Â®", "™", "®", "(firegl v)"];

/// Drivers' ways of writing `with`.
const SHORT_FOR_WITH: [(&str, &str); 2] = [(" w/", " with "), ("apu+", "apu with ")];

/// `rtx`, `4090` or `2.60`, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub text: String,
    /// Whether it follows the one before with nothing between them.
    pub joined: bool,
    /// Whether a plus sign follows at once, as in `M0+`.
    pub has_plus: bool,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

impl Token {
    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// `text` in lower case, without trade marks, and with full-width forms and typographic dashes as ASCII.
pub fn plain(text: &str) -> String {
    let mut text = if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        text.to_ascii_lowercase()
    } else {
        text.chars().map(|c| ascii_form(c).to_ascii_lowercase()).collect()
    };
    // Most names have nothing to replace.
    if text.bytes().all(|byte| byte.is_ascii() && !b"(/+".contains(&byte)) {
        return text;
    }
    for (from, to) in MARKS.map(|mark| (mark, " ")).into_iter().chain(SHORT_FOR_WITH) {
        if text.contains(from) {
            text = text.replace(from, to);
        }
    }
    text
}

/// A full-width form, a typographic dash or any space as ASCII has it.
pub fn ascii_form(c: char) -> char {
    match c {
        // The full-width forms are in the order of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The tokens of a [`plain`] text. A dot stays only between digits.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(8);
    let mut end = 0;
    while let Some(gap) = text[end..].find(char::is_alphanumeric) {
        let start = end + gap;
        end = start + token_length(&text[start..]);
        tokens.push(Token {
            text: text[start..end].into(),
            joined: gap == 0 && !tokens.is_empty(),
            has_plus: text[end..].starts_with('+'),
            span: start..end,
        });
    }
    tokens
}

/// That of the number or the run of letters at the start of `text`, in bytes.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    if !is_digit(0) {
        return text.find(|c: char| c.is_ascii_digit() || !c.is_alphanumeric()).unwrap_or(text.len());
    }
    (0..bytes.len()).take_while(|&at| is_digit(at) || (bytes[at] == b'.' && is_digit(at + 1))).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_where_letters_meet_digits() {
        let tokens = tokens(&plain("Core(TM) i7\u{2011}8700Ｋ @ 3.70GHz."));
        let marked: Vec<_> = tokens.iter().map(|t| format!("{}{}", if t.joined { "+" } else { "" }, t.text)).collect();
        assert_eq!(marked, ["core", "i", "+7", "8700", "+k", "3.70", "+ghz"]);
    }
}
