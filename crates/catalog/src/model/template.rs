//! The templates from which flags and selectors are made.
//!
//! | Placeholder | For `gfx9-generic`, or `sm_90a` |
//! |---|---|
//! | `{name}` | `gfx9-generic` |
//! | `{chip}` | The same, where the flags take no modes |
//! | `{id}` | `gfx9_generic` |
//! | `{ID}` | `GFX9_GENERIC` |
//! | `{ptx}` | `compute_90a` |
//! | `{sm}` | `90` |

use std::borrow::Cow;

use super::isa::Isa;
use super::name::{Sm, ptx_name};

/// Starts a switch that stands in place of all other flags, as MSVC takes only one `/arch`.
const INSTEAD: &str = "{instead}";

/// Fills in the placeholders for the codegen name `name`.
pub fn fill(template: &str, name: &str) -> String {
    let mut text = String::with_capacity(template.len() + name.len());
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((placeholder, after)) = after.split_once('}')
    {
        text.push_str(before);
        match placeholder {
            "name" | "chip" => text.push_str(name),
            "id" => text.push_str(&identifier(name)),
            "ID" => text.push_str(&identifier(name).to_ascii_uppercase()),
            "ptx" => text.push_str(&ptx_name(name)),
            "sm" => text.extend(Sm::parse(name).map(|sm| sm.number.to_string())),
            other => text.extend(["{", other, "}"]),
        }
        rest = after;
    }
    text + rest
}

/// Whether a GPU's modes may be added to the name in these flags.
pub fn takes_modes(flags: &str) -> bool {
    flags.contains("{name}")
}

/// Whether these flags have the name only as that of its PTX.
pub fn names_only_ptx(flags: &str) -> bool {
    flags.contains("{ptx}") && !flags.contains("{name}")
}

/// Whether this switch stands in place of all other flags.
pub fn replaces_flags(switch: &str) -> bool {
    switch.starts_with(INSTEAD)
}

/// A name as compilers write it inside a macro.
pub fn identifier(name: &str) -> String {
    name.replace(['-', '.'], "_")
}

/// Makes argv from space-separated `flags` and the `switches` of some modifiers.
///
/// A switch that starts with `{name}` lengthens the name (`{name}:xnack+`), and one
/// that starts with `{isa}` adds an extension to RISC-V's `-march=`. One that
/// repeats an earlier switch's `-option=` joins it after a comma. Any other is one word or several.
/// One that starts with `{instead}` is the only flag.
pub fn argv(flags: &str, name: &str, switches: &[&str]) -> Vec<String> {
    if let Some(only) = switches.last().and_then(|switch| switch.strip_prefix(INSTEAD)) {
        return vec![only.to_owned()];
    }
    let mut name = Cow::Borrowed(name);
    for suffix in switches.iter().filter_map(|switch| switch.strip_prefix("{name}")) {
        name += suffix;
    }
    let mut words: Vec<String> = flags.split_ascii_whitespace().map(|word| fill(word, &name)).collect();
    let fixed = words.len();
    let extensions: Vec<&str> = switches.iter().filter_map(|switch| switch.strip_prefix("{isa}")).collect();
    if !extensions.is_empty() {
        for word in &mut words {
            extend_isa(word, &extensions);
        }
    }
    for switch in switches.iter().filter(|switch| !switch.starts_with("{name}") && !switch.starts_with("{isa}")) {
        if let Some(at) = switch.find('=')
            && let Some(earlier) = words[fixed..].iter_mut().find(|word| word.starts_with(&switch[..=at]))
        {
            earlier.push(',');
            earlier.push_str(&switch[at + 1..]);
        } else {
            words.extend(switch.split(' ').map(str::to_owned));
        }
    }
    words
}

fn extend_isa(word: &mut String, extensions: &[&str]) {
    if let Some(mut isa) = word.strip_prefix("-march=").and_then(Isa::parse) {
        for extension in extensions {
            isa.add(extension);
        }
        *word = format!("-march={isa}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn switches_lengthen_the_name_or_follow_it() {
        assert_eq!(
            argv("-mcpu={name} -x", "gfx906", &["{name}:sramecc+", "{name}:xnack-"]),
            ["-mcpu=gfx906:sramecc+:xnack-", "-x"]
        );
        assert_eq!(
            argv("-mcpu={name}", "gfx906", &["-mattr=+sramecc", "-mattr=-xnack"]),
            ["-mcpu=gfx906", "-mattr=+sramecc,-xnack"]
        );
        assert_eq!(
            argv("-march={name}", "znver3", &["-mno-pku", "-mno-sha"]),
            ["-march=znver3", "-mno-pku", "-mno-sha"]
        );
        assert_eq!(
            argv("-march={name}", "znver3", &["-X -pku", "-X -sha"]),
            ["-march=znver3", "-X", "-pku", "-X", "-sha"]
        );
    }

    #[test]
    fn extensions_join_the_isa_string() {
        assert_eq!(
            argv("-march=rv64imac_zbb -mabi=lp64", "x", &["{isa}zba", "{isa}v"]),
            ["-march=rv64imacv_zba_zbb", "-mabi=lp64"]
        );
    }

    #[test]
    fn fills_each_placeholder() {
        assert_eq!(fill("defined(__{id}__)", "gfx10-1-generic"), "defined(__gfx10_1_generic__)");
        assert_eq!(fill("arch={ptx},code={name}", "sm_90a"), "arch=compute_90a,code=sm_90a");
    }
}
