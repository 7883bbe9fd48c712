//! A device's name, read with the vocabulary of `name_words`. The index and the matcher read names alike.

use crate::model::toolchain::Kind;
use crate::model::words;
use crate::model::words::Token;
use crate::schema::{NameWord, WordRole};

/// The most tokens that make one word, as in `gddr6x`.
const LONGEST_WORD: usize = 3;

/// Room for the key of most names, in bytes.
pub const USUAL_KEY: usize = 24;

/// What a term does in a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Says which model this is, so that it must be given, and given right.
    Model,
    /// May be left out, but must fit when given.
    Vendor,
    /// May be left out, but must fit when given.
    Brand,
    /// Like a brand, but a name without it is preferred when it is left out.
    Variant,
    /// A memory size, in MiB.
    Memory(i64),
    /// Says nothing of the model.
    Noise,
}

/// A word of the vocabulary, a figure with its unit, or any other token.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub token: Token,
    pub role: Role,
    pub word: Option<NameWord<'a>>,
}

impl<'a> Term<'a> {
    pub fn text(&self) -> &str {
        &self.token.text
    }

    pub fn is_number(&self) -> bool {
        self.token.is_number()
    }

    /// The usual word for the same thing.
    pub fn meaning(&self) -> &str {
        self.word.and_then(|word| word.means).unwrap_or(&self.token.text)
    }

    /// Whether the vocabulary gives it this role.
    pub fn is(&self, role: WordRole) -> bool {
        self.word.is_some_and(|word| word.role == role)
    }

    /// Whether a name with this term also has `brand`, as one with `GTX` has `GeForce`.
    pub fn implies(&self, brand: &str) -> bool {
        let implied = self.word.and_then(|word| word.implies).unwrap_or_default();
        implied.split_whitespace().any(|word| word == brand)
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.role, Role::Memory(_))
    }

    pub fn is_brand_or_variant(&self) -> bool {
        matches!(self.role, Role::Brand | Role::Variant)
    }

    pub fn vendor(&self) -> Option<&'a str> {
        self.word?.vendor
    }

    pub fn kind(&self) -> Option<Kind> {
        self.word?.kind
    }
}

/// How many tokens make the next term, and what it is.
struct Span<'a> {
    length: usize,
    role: Role,
    word: Option<NameWord<'a>>,
}

impl Span<'_> {
    fn new(length: usize, role: Role) -> Self {
        Span { length, role, word: None }
    }
}

/// Reads a [`words::plain`] text.
pub fn read<'a>(text: &str, vocabulary: impl Fn(&str) -> Option<NameWord<'a>>) -> Vec<Term<'a>> {
    let mut tokens = words::tokens(text);
    let mut terms = Vec::with_capacity(tokens.len());
    let mut buffer = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(first) = tokens.get(at) {
        let (before, rest) = tokens.split_at(at);
        let figure = if !first.joined || ends_with_suffix(before, &terms) { figure(rest) } else { None };
        let span = figure.or_else(|| known_word(rest, &vocabulary, &mut buffer));
        let Span { length, role, word } = span.unwrap_or(Span::new(1, Role::Model));
        let (joined, last) = (first.joined, &rest[length - 1]);
        let (has_plus, span) = (last.has_plus, first.span.start..last.span.end);
        let mut text = std::mem::take(&mut tokens[at].text);
        text.extend(tokens[at + 1..at + length].iter().map(|token| &*token.text));
        terms.push(Term { token: Token { text, joined, has_plus, span }, role, word });
        at += length;
    }
    terms
}

/// Whether what was read so far ends with a model and its suffix, which a figure may be joined to: `6750GRE` in
/// `6750GRE12G`, but not the `A` of `A10G`.
fn ends_with_suffix(tokens: &[Token], terms: &[Term]) -> bool {
    let [.., model, suffix] = terms else { return false };
    model.role == Role::Model && suffix.role == Role::Model && tokens.last().is_some_and(|last| last.span.len() > 1)
}

/// The longest word of the vocabulary at the start of `tokens`. `buffer` saves an allocation for each try.
fn known_word<'a>(
    tokens: &[Token],
    vocabulary: impl Fn(&str) -> Option<NameWord<'a>>,
    buffer: &mut String,
) -> Option<Span<'a>> {
    let first = tokens.first()?;
    // The X of `9950X 16-Core` starts no `x16`.
    let ends_word = first.joined && tokens.get(1).is_some_and(|next| !next.joined);
    let longest = if first.is_number() || ends_word { 1 } else { LONGEST_WORD.min(tokens.len()) };
    for length in (1..=longest).rev() {
        // Nor does the x of `2 x T4` start an `xt`.
        let ends_inside_next_word =
            length > 1 && !tokens[length - 1].joined && tokens.get(length).is_some_and(|next| next.joined);
        if ends_inside_next_word {
            continue;
        }
        buffer.clear();
        buffer.extend(tokens[..length].iter().map(|token| &*token.text));
        if let Some(word) = vocabulary(buffer) {
            return Some(Span { length, role: role(word), word: Some(word) });
        }
    }
    None
}

pub fn role(word: NameWord) -> Role {
    match word.role {
        WordRole::Vendor => Role::Vendor,
        WordRole::Brand | WordRole::Budget => Role::Brand,
        WordRole::Variant => Role::Variant,
        WordRole::Noise => Role::Noise,
        WordRole::Maker
        | WordRole::Model
        | WordRole::Homonym
        | WordRole::Part
        | WordRole::Aside
        | WordRole::Label
        | WordRole::Unit => Role::Model,
    }
}

/// A figure with its unit at the start of `tokens`: `24GB`, `16-Core`, `11th Gen`, `rev a1`, `PCIe 4.0`.
fn figure<'a>(tokens: &[Token]) -> Option<Span<'a>> {
    let [first, second, rest @ ..] = tokens else { return None };
    if first.text == "rev" || (first.text == "pcie" && second.text.ends_with(".0")) {
        let value = &tokens[1..2 + rest.iter().take_while(|token| token.joined).count()];
        let is_model = value.iter().any(|token| token.text.len() > 2 && !token.text.contains('.'));
        return if is_model { None } else { Some(Span::new(1 + value.len(), Role::Noise)) };
    }
    if let Some(length) = standard_with_figure(tokens) {
        return Some(Span::new(length, Role::Noise));
    }
    if !first.is_number() {
        return None;
    }
    if let Some(length) = mig_profile(tokens) {
        return Some(Span::new(length, Role::Noise));
    }
    let number: f64 = first.text.parse().ok()?;
    // GB200 is a chip.
    let starts_model = rest.first().is_some_and(|next| next.joined && next.is_number());
    let is_generation = rest.first().is_some_and(|next| matches!(&*next.text, "gen" | "generation"));
    // The 480 of `RX 480 Core i7` counts no cores.
    let starts_brand = rest.first().is_some_and(|next| matches!(&*next.text, "i" | "ultra"));
    // `M1 Max 32-core GPU` still names the processor.
    let is_of_gpu = rest.first().is_some_and(|next| next.text == "gpu");
    Some(match &*second.text {
        "gb" | "gib" | "gig" | "go" | "гб" | "ГБ" if number <= 1024.0 && !starts_model => {
            Span::new(2, Role::Memory((number * 1024.0) as i64))
        }
        "g" if number <= 96.0 && !starts_model && second.joined => Span::new(2, Role::Memory(number as i64 * 1024)),
        // A board maker's code for the size and the type: `4GD5`.
        "gd" | "gbd" if number <= 96.0 && second.joined => {
            Span::new(2 + rest.iter().take_while(|token| token.joined).count(), Role::Memory(number as i64 * 1024))
        }
        "mb" | "mib" | "mbyte" => Span::new(2, Role::Memory(number as i64)),
        // `Radeon HD 7970 GHz Edition` has no clock in it.
        "ghz" | "ГГц" | "ггц" if number < 100.0 => Span::new(2, Role::Noise),
        "mhz" | "bit" => Span::new(2, Role::Noise),
        "core" | "cores" if number <= 512.0 && !starts_brand => Span::new(if is_of_gpu { 3 } else { 2 }, Role::Noise),
        "st" | "nd" | "rd" | "th" if is_generation => Span::new(3, Role::Noise),
        "th" if starts_brand => Span::new(2, Role::Noise),
        _ => return None,
    })
}

/// How many of `tokens` are a standard and its speed or version: `DDR4-3200`, `PCI Express 4.0`.
fn standard_with_figure(tokens: &[Token]) -> Option<usize> {
    let [first, second, figure, rest @ ..] = tokens else { return None };
    let is_standard = match (&*first.text, &*second.text) {
        ("ddr" | "lpddr", "2" | "3" | "4" | "5") => figure.is_number() && figure.text.len() == 4,
        ("pci", "express" | "e") => figure.is_number() && figure.text.ends_with(".0"),
        _ => false,
    };
    if is_standard && rest.first().is_none_or(|next| !next.joined) { Some(3) } else { None }
}

/// How many of `tokens` name a slice of an NVIDIA GPU, which has the GPU's chip: `3g.20gb`, `1c.3g.20gb`, `1g.5gb+me`.
fn mig_profile(tokens: &[Token]) -> Option<usize> {
    let has_unit = |at: usize, unit: &str| match tokens.get(at..at + 2) {
        Some([number, suffix]) => number.is_number() && suffix.joined && suffix.text == unit,
        _ => false,
    };
    let start = if has_unit(0, "c") { 2 } else { 0 };
    if !has_unit(start, "g") || tokens[start].text.len() > 1 || !has_unit(start + 2, "gb") {
        return None;
    }
    let has_media_engine = tokens.get(start + 4).is_some_and(|token| token.text == "me");
    Some(start + 4 + usize::from(has_media_engine))
}

/// What a name is filed under: its model; failing that its brands; failing that all of it.
pub fn key(terms: &[Term]) -> String {
    let is_model = |term: &Term| term.role == Role::Model;
    if terms.iter().any(is_model) {
        join(terms.iter().filter(|term| is_model(term)).map(Term::meaning))
    } else if terms.iter().any(Term::is_brand_or_variant) {
        join(terms.iter().filter(|term| term.is_brand_or_variant()).map(Term::meaning))
    } else {
        join(terms.iter().map(Term::meaning))
    }
}

/// What an instance type is filed under. It has no brands: the `r7` of `r7g.large` is no Radeon.
pub fn literal_key(terms: &[Term]) -> String {
    join(terms.iter().filter(|term| !matches!(term.role, Role::Vendor | Role::Noise)).map(Term::text))
}

/// Spacing counts only between digits.
fn join<'t>(words: impl Iterator<Item = &'t str>) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut key = String::with_capacity(USUAL_KEY);
    for word in words {
        if key.ends_with(is_digit) && word.starts_with(is_digit) {
            key.push('.');
        }
        key.push_str(word);
    }
    key
}
