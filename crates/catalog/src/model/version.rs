//! Toolchain versions, and `name@version`.

use std::fmt;
use std::str::FromStr;

use super::toolchain::Driver;

/// A dotted version of up to four numbers.
///
/// Missing numbers compare as zero, so `12.2` equals `12.2.0`; how many were
/// written still matters to [`Version::covers`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Version {
    parts: [u32; 4],
    /// How many digits each had: Intel writes 23.05.
    widths: [u8; 4],
    len: usize,
}

impl Version {
    /// Whether `other` starts with the numbers written here: `22` covers `22.1.8`.
    pub fn covers(self, other: Version) -> bool {
        self.same_series(other, self.len)
    }

    /// Whether the first `len` numbers are equal.
    pub fn same_series(self, other: Version, len: usize) -> bool {
        (0..self.parts.len()).all(|at| at >= len || self.parts[at] == other.parts[at])
    }

    /// The first `len` numbers.
    pub fn series(self, len: usize) -> Version {
        let len = len.min(self.len).max(1);
        let parts = std::array::from_fn(|i| if i < len { self.parts[i] } else { 0 });
        Version { parts, len, ..self }
    }

    /// The number at position `at`, if it was written.
    pub fn number(self, at: usize) -> Option<u32> {
        self.parts[..self.len].get(at).copied()
    }

    /// As the image holds it.
    #[inline]
    pub(crate) fn pack(self) -> [u64; 3] {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let [a, b, c, d] = self.parts;
        [pair(a, b), pair(c, d), pair(self.len as u32, u32::from_le_bytes(self.widths))]
    }

    #[inline]
    pub(crate) fn unpack([first, second, shape]: [u64; 3]) -> Version {
        Version {
            parts: [(first >> 32) as u32, first as u32, (second >> 32) as u32, second as u32],
            widths: (shape as u32).to_le_bytes(),
            len: (shape >> 32) as usize,
        }
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.parts.cmp(&other.parts)
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fault = || format!("`{text}` is not a version: write up to four numbers, such as 22 or 12.2.0");
        let mut version = Version { parts: [0; 4], widths: [0; 4], len: 0 };
        for part in text.split('.') {
            let slot = version.parts.get_mut(version.len).ok_or_else(fault)?;
            // `parse` would take a leading plus sign.
            if part.starts_with('+') {
                return Err(fault());
            }
            *slot = part.parse().map_err(|_| fault())?;
            version.widths[version.len] = part.len().try_into().map_err(|_| fault())?;
            version.len += 1;
        }
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for at in 0..self.len {
            if at > 0 {
                f.write_str(".")?;
            }
            write!(f, "{:0width$}", self.parts[at], width = usize::from(self.widths[at]))?;
        }
        Ok(())
    }
}

/// A toolchain as a user names it: `clang`, `clang@22` or `gcc@12.2.0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolchainSpec {
    pub name: String,
    pub version: Option<Version>,
}

impl ToolchainSpec {
    /// Like `parse`, for a toolchain as people write it: `clang 18`, `g++-12`, `CUDA 12.8`, `Apple clang 16`.
    ///
    /// `own_name` gives the toolchain that a name or an alias stands for. Such a name is never taken apart, so
    /// `amd-ocl` and an overlay's `gcc-12` are themselves.
    pub fn read<'a>(text: &str, own_name: impl Fn(&str) -> Option<&'a str>) -> Result<ToolchainSpec, String> {
        let known_name = |name: &str| own_name(name).or_else(|| Some(Driver::also_called(name)?.toolchain()));
        let known_name = |name: &str| known_name(name).or_else(|| own_name(&name.replace(' ', "-"))).map(str::to_owned);
        let spec: ToolchainSpec = text.parse()?;
        if let Some(name) = known_name(spec.name.trim_end()) {
            return Ok(ToolchainSpec { name, ..spec });
        }
        if spec.version.is_some() {
            return Ok(spec);
        }

        let (name, version) =
            spec.name.split_at(spec.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len());
        let Ok(version) = version.parse() else { return Ok(spec) };
        let is_separator = |c: char| c.is_whitespace() || "-_/=:".contains(c);
        let name = name.trim_end_matches(is_separator);
        for label in ["", "v", "version"] {
            if let Some(name) =
                name.strip_suffix(label).and_then(|name| known_name(name.trim_end_matches(is_separator)))
            {
                return Ok(ToolchainSpec { name, version: Some(version) });
            }
        }
        // With a space, the number is surely a version, and only the name is not known.
        if !name.is_empty() && spec.name.contains(' ') {
            return Ok(ToolchainSpec { name: name.into(), version: Some(version) });
        }
        Ok(spec)
    }
}

impl FromStr for ToolchainSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (name, version) = match text.split_once('@') {
            Some((name, version)) => (name, Some(version.trim_start().parse()?)),
            None => (text, None),
        };
        if name.is_empty() {
            return Err(format!("`{text}` is not a toolchain: write a name or name@version, such as clang@22"));
        }
        Ok(ToolchainSpec { name: name.to_ascii_lowercase(), version })
    }
}

impl fmt::Display for ToolchainSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version {
            Some(version) => write!(f, "{}@{version}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// The runs of neighbours in `all` that are `included`, as (first, last) pairs.
pub fn runs(all: &[Version], included: impl Fn(Version) -> bool) -> Vec<(Version, Version)> {
    all.chunk_by(|a, b| included(*a) == included(*b))
        .filter(|run| included(run[0]))
        .map(|run| (run[0], run[run.len() - 1]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn v(text: &str) -> Version {
        text.parse().unwrap()
    }

    #[test]
    fn compares_as_numbers_with_missing_parts_zero() {
        assert_eq!(v("12.2"), v("12.2.0"));
        assert_eq!((v("23.05"), v("23.05").to_string()), (v("23.5"), "23.05".into()));
        assert!(v("9.0.1") < v("10"));
        assert!(v("12.10") > v("12.9.86"));
    }

    #[test]
    fn packing_keeps_how_it_was_written() {
        for text in ["22", "23.05", "12.2.0", "4294967295.0.007.1"] {
            assert_eq!(Version::unpack(v(text).pack()).to_string(), text);
        }
    }

    #[test]
    fn covers_only_whole_numbers() {
        assert!(v("22").covers(v("22.1.8")));
        assert!(v("12.2.0").covers(v("12.2")));
        assert!(!v("2").covers(v("22.1.8")));
        assert!(!v("22.0").covers(v("22.1.8")));
    }

    #[test]
    fn refuses_what_is_not_a_plain_version() {
        for text in ["", "1.", ".1", "+1", "19.0.0git", "1.2.3.4.5", "99999999999", "１"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
        for text in ["", "@22", "clang@", "clang@22@1"] {
            assert!(text.parse::<ToolchainSpec>().is_err(), "{text}");
        }
    }

    #[test]
    fn runs_keep_gaps() {
        let all = ["9", "10", "11", "12"].map(v);
        assert_eq!(runs(&all, |x| x != v("11")), [(v("9"), v("10")), (v("12"), v("12"))]);
    }
}
