//! The spelling of names.

/// Whether `text` is safe as a name: names end up in other people's command lines.
pub fn is_valid(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"._+-".contains(&b))
}

/// The form in which names are compared: no case, spaces, hyphens or underscores.
///
/// Dots stay, so that `12.1` is never `1.21`.
pub fn normalize(name: &str) -> String {
    let mut key = name.to_ascii_lowercase();
    if !key.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        key.retain(|c| !c.is_whitespace() && !matches!(c, '-' | '_'));
    }
    key
}

/// NVIDIA's name for a target, taken apart: `sm_90a` is 90 and `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sm<'a> {
    pub number: u32,
    pub suffix: &'a str,
}

impl<'a> Sm<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let rest = name.strip_prefix("sm_")?;
        let (number, suffix) = rest.split_at(rest.trim_end_matches(['a', 'f']).len());
        Some(Sm { number: number.parse().ok()?, suffix })
    }

    /// `sm_90`
    pub fn plain(self) -> String {
        format!("sm_{}", self.number)
    }

    /// `compute_90a`
    pub fn ptx(self) -> String {
        format!("compute_{}{}", self.number, self.suffix)
    }

    /// `9.0a`
    pub fn dotted(self) -> String {
        format!("{}.{}{}", self.number / 10, self.number % 10, self.suffix)
    }
}

/// The name of a target's PTX: `compute_90` for `sm_90`.
pub fn ptx_name(name: &str) -> String {
    match Sm::parse(name) {
        Some(sm) => sm.ptx(),
        None => name.to_owned(),
    }
}

/// Whether this is one of AMD's generic targets, which stand for several processors and are none themselves.
pub fn is_generic(name: &str) -> bool {
    name.starts_with("gfx") && name.ends_with("-generic")
}
