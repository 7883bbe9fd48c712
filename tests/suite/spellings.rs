//! `lookup` on the spellings of `tests/fixtures/spellings.tsv`, alone and with a second device.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use targetdb_query::ask::lookup::{Lookup, LookupOptions, lookup};
use targetdb_query::{Code, Problem};

const SPELLINGS: &str = include_str!("../fixtures/spellings.tsv");

/// What people put between two devices. A bracket is closed after the second.
const JOINERS: [&str; 22] = [
    ", ", ",", " ", " and ", " or ", " + ", "+", "/", " / ", ";", "; ", " & ", " | ", "\n", "\t", " with ", " vs ",
    " - ", " plus ", ": ", " (", " [",
];

#[derive(Clone, Debug)]
struct Case {
    expected: &'static str,
    name: &'static str,
    note: &'static str,
}

fn cases() -> Vec<Case> {
    let mut rows = SPELLINGS.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(rows.next(), Some("expected\tname\tnote"));
    let case = |row: &'static str| match row.split('\t').collect::<Vec<_>>()[..] {
        [expected, name] => Case { expected, name, note: "" },
        [expected, name, note] => Case { expected, name, note },
        _ => panic!("not two or three cells: {row}"),
    };
    rows.map(case).collect()
}

fn look_up(name: &str) -> Result<Lookup, Problem> {
    lookup(targetdb_data::builtin(), name, &LookupOptions::default())
}

fn has_unread_words(found: &Lookup) -> bool {
    found.warnings.iter().any(|warning| warning.code == "ignored")
}

fn is_as_expected(case: &Case, answer: &Result<Lookup, Problem>) -> bool {
    let problem = match answer {
        Ok(found) => {
            let note = if has_unread_words(found) { "unread" } else { "" };
            return found.chip == case.expected && note == case.note;
        }
        Err(problem) => problem,
    };
    match case.expected {
        _ if case.note == "miss" => true,
        "unknown" => matches!(problem.code(), Code::Unknown | Code::Invalid),
        "unsupported" => problem.code() == Code::Unsupported,
        "several" => problem.code() == Code::Invalid && problem.to_string().contains("give one"),
        chips => {
            let is_candidate = |chip: &&str| problem.candidates().iter().any(|one| one.chip.as_deref() == Some(chip));
            chips.split(',').filter(is_candidate).count() > 1
        }
    }
}

#[test]
fn each_spelling_is_read_with_no_needless_warning_and_no_look_alike_is() {
    let cases = cases();
    assert!(cases.len() > 1400, "only {} names were read", cases.len());
    let mut faults = Vec::new();
    for case in &cases {
        let answer = look_up(case.name);
        if !is_as_expected(case, &answer) {
            let got = answer.map(|found| (found.chip, found.warnings)).map_err(|problem| problem.to_string());
            faults.push(format!("{case:?} gave {got:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Pairs that the properties below found only in many more cases than they run by default.
#[test]
fn names_that_share_a_part_do_not_hide_each_other() {
    for name in [
        "TM4C123 B900",
        "STM32F407 (Vermeer)",
        "CC1352P/8.9",
        "Pro 6000 Blackwell RTX 6000 Ada",
        "A10 - Tesla M10",
        "Core i9-13900K (12900k)",
        "Ryzen 7 4700G (g5.xlarge)",
        "p3.2xlarge (Intel Core Processor (Broadwell, IBRS))",
        "g6e.xlarge dual-socket EPYC 7763",
        "12900k (Intel UHD Graphics 770)",
        "Radeon 890M/AMD Ryzen AI 9 HX PRO 370",
        "E5-2680 v3 Mac mini M4",
        "MSP432P401R M4 Pro",
        "Intel Core 2 Quad Q6600 @ 2.4 5060",
        "NVIDIA RTX 6000 Ada Generation 2x3090",
        "RTX 5880 Ada with 2x3090",
    ] {
        if let Ok(found) = look_up(name) {
            assert!(!found.warnings.is_empty(), "`{name}` is {} alone", found.chip);
        }
    }
}

/// The spellings of one chip each.
fn devices() -> Vec<Case> {
    let is_device =
        |case: &Case| !matches!(case.expected, "unknown" | "unsupported" | "several") && !case.expected.contains(',');
    cases().into_iter().filter(|case| is_device(case) && case.note.is_empty()).collect()
}

fn joined(first: &str, joiner: &str, second: &str) -> String {
    let end = match joiner {
        " (" => ")",
        " [" => "]",
        _ => "",
    };
    format!("{first}{joiner}{second}{end}")
}

/// The same cases in every run. `PROPTEST_CASES` asks for more.
fn config() -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = default.cases.max(1000);
    ProptestConfig {
        cases,
        max_global_rejects: cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_second_device_is_never_dropped_in_silence(
        first in select(devices()),
        joiner in select(&JOINERS[..]),
        second in select(devices()),
    ) {
        prop_assume!(first.expected != second.expected);
        let text = joined(first.name, joiner, second.name);
        if let Ok(found) = look_up(&text) {
            prop_assert!(!found.warnings.is_empty(), "`{text}` is {} alone", found.chip);
        }
    }

    #[test]
    fn an_unknown_model_is_never_dropped_in_silence(
        known in select(devices()),
        joiner in select(&JOINERS[..]),
        unknown in select(&["B900", "RTX 9090", "gfx9999", "sm_999", "MI999X", "Xeon Gold 9999", "Gaudi 3"][..]),
        is_known_first in any::<bool>(),
    ) {
        let text = if is_known_first { joined(known.name, joiner, unknown) } else { joined(unknown, joiner, known.name) };
        if let Ok(found) = look_up(&text) {
            prop_assert!(has_unread_words(&found), "`{text}` is {} alone", found.chip);
        }
    }

    #[test]
    fn no_mix_of_words_and_signs_panics(
        pieces in prop::collection::vec(
            select(&[
                "A100", "RTX", "4090", "gfx90a", ":xnack+", "gpu:", "4", "x", "×", "s", "two", "NVIDIA Corporation", "é",
                "01:00.0 ", "3D controller: ", "Device ", "10de:2684", "family 6", "(", ")", "[", "]", " ", ",", "/", "-",
                ".", " w/", ") @", "™", "ASUS", "24GB", "\n", "...",
            ][..]),
            0..12,
        ),
    ) {
        if let Ok(found) = look_up(&pieces.concat()) {
            prop_assert!(targetdb_data::builtin().chip(&found.chip).is_some());
        }
    }
}
