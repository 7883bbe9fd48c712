//! The driver, toolkits, system, compilers and packages that a text states.

mod versions;

use serde::Serialize;
use versions::{LONGEST_VALUE, Subject, Versions, is_driver, is_number, rocm_release, version};

use super::paste;
use crate::Warning;
use crate::domain::drivers::from_windows_form;
use crate::prose::some_of;
use crate::warning::WarningCode;

/// The most packages, and the most compilers, that are listed.
const MOST_LISTED: usize = 1_000;

/// Kubernetes gives the driver's version in three labels.
const DRIVER_LABELS: [&str; 3] = ["cuda.driver.major", "cuda.driver.minor", "cuda.driver.rev"];

/// What labels the operating system.
const OS_LABELS: [&str; 9] = [
    "os",
    "operating system",
    "os name",
    "os image",
    "pretty name",
    "distro",
    "distribution",
    "system version",
    "os version",
];

/// The software that a text states. A field is null or empty where the text does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Software {
    /// The version of NVIDIA's driver: `550.54.14`.
    pub driver: Option<String>,
    /// The newest CUDA release that the driver takes, which nvidia-smi calls `CUDA Version`.
    pub driver_cuda: Option<String>,
    /// The CUDA toolkit or runtime; where the text has none, `driver_cuda`.
    pub cuda: Option<String>,
    /// The ROCm release.
    pub rocm: Option<String>,
    /// The operating system, as the text writes it.
    pub os: Option<String>,
    /// Python's version.
    pub python: Option<String>,
    /// Each as `name@version`: `gcc@11.4.0`.
    pub compilers: Vec<String>,
    /// Each as `name@version`: `torch@2.6.0+cu124`.
    pub packages: Vec<String>,
}

/// What has been read so far. Of several values, the first counts.
#[derive(Default)]
pub(super) struct Reader {
    software: Software,
    /// A second driver, which shows the text to be of several hosts or times.
    other_driver: Option<String>,
    /// The second version of each package that has several, as `name@version`.
    other_packages: Vec<String>,
    /// What a package was built with, and HIP's own version. They count where nothing else is stated.
    built_cuda: Option<String>,
    hip: Option<String>,
    /// What a version in Windows' form stands for. It is NVIDIA's only if the text has a GPU of theirs.
    windows_driver: Option<String>,
    /// The values of [`DRIVER_LABELS`].
    driver_parts: [Option<String>; 3],
    is_cut_off: bool,
}

impl Reader {
    pub(super) fn read(&mut self, text: &str) {
        let mut versions = Versions::default();
        let mut previous = "";
        // What is said in passing only fills the gaps.
        let mut in_passing: Vec<(Subject, &str)> = Vec::new();
        for (_, line) in paste::texts(text) {
            if self.software.os.is_none() {
                self.software.os = os(line, previous).map(str::to_owned);
            }
            versions.read(line, previous, |subject, found| {
                if is_statement(line) || version(line).is_some() {
                    self.note(subject, found);
                } else if has_room(&in_passing, subject, found) {
                    in_passing.push((subject, found));
                }
            });
            self.read_driver_labels(line);
            self.read_pinned_package(line);
            if let Some(release) = rocm_folder(line) {
                self.note(Subject::Hip, release);
            }
            previous = line;
        }
        for (subject, version) in in_passing {
            self.note(subject, version);
        }
    }

    /// The CUDA release that a package was built with.
    pub(super) fn built_cuda(&self) -> Option<String> {
        self.built_cuda.clone()
    }

    pub(super) fn other_packages(&self) -> Vec<String> {
        self.other_packages.clone()
    }

    pub(super) fn finish(mut self, has_nvidia_gpu: bool) -> (Software, Vec<Warning>) {
        let driver: Vec<&str> = self.driver_parts.iter().map_while(Option::as_deref).collect();
        self.note_driver(&driver.join("."));
        let mut software = self.software;
        if has_nvidia_gpu {
            software.driver = software.driver.or(self.windows_driver);
        }
        software.cuda = software.cuda.or(self.built_cuda).or(software.driver_cuda.clone());
        software.rocm = software.rocm.or(self.hip);

        let mut warnings = Vec::new();
        if let (Some(driver), Some(other)) = (&software.driver, self.other_driver) {
            let message = format!("the text states the drivers {driver} and {other}; `software` has the first");
            warnings.push(Warning::new(WarningCode::ToolsDisagree, message));
        }
        if self.is_cut_off {
            let message = format!("`software` has the first {MOST_LISTED} packages or compilers");
            warnings.push(Warning::new(WarningCode::Truncated, message));
        }
        (software, warnings)
    }

    pub(super) fn note_driver(&mut self, version: &str) {
        if let Some(version) = from_windows_form(version) {
            keep_first(&mut self.windows_driver, &version);
        } else if is_driver(version) {
            let first = self.software.driver.get_or_insert(version.into());
            // NVML gives `535.104` for the driver 535.104.05.
            if !first.starts_with(version) && !version.starts_with(first.as_str()) {
                self.other_driver.get_or_insert(version.into());
            }
        }
    }

    fn note(&mut self, subject: Subject, version: &str) {
        let software = &mut self.software;
        match subject {
            Subject::Driver => self.note_driver(version),
            Subject::DriverCuda => keep_first(&mut software.driver_cuda, version),
            Subject::Cuda => keep_first(&mut software.cuda, version),
            Subject::BuiltCuda => keep_first(&mut self.built_cuda, version),
            Subject::Nvcc => {
                keep_first(&mut software.cuda, version);
                self.add_compiler("nvcc", version);
            }
            Subject::Rocm => keep_first(&mut software.rocm, &rocm_release(version)),
            Subject::Hip => keep_first(&mut self.hip, &rocm_release(version)),
            Subject::Python => keep_first(&mut software.python, version),
            Subject::Package(name) => self.add_package(name, version),
            Subject::Compiler(name) => self.add_compiler(name, version),
        }
    }

    fn read_driver_labels(&mut self, line: &str) {
        if !line.contains("cuda.driver.") {
            return;
        }
        for (label, part) in DRIVER_LABELS.iter().zip(&mut self.driver_parts) {
            let Some((_, rest)) = line.split_once(label) else { continue };
            let value = rest.trim_start_matches(['=', ':', '"', ' ']).split([',', '"', ' ']).next().unwrap_or_default();
            if is_number(value) && value.len() <= 4 {
                keep_first(part, value);
            }
        }
    }

    /// A line of `pip freeze`: `torch==2.6.0`.
    fn read_pinned_package(&mut self, text: &str) {
        let Some((before, after)) = text.split_once("==") else { return };
        let name = before.rsplit(' ').next().unwrap_or_default();
        let is_name = name.starts_with(char::is_alphabetic)
            && name.len() <= LONGEST_VALUE
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if let Some(version) = after.split([' ', '"', '\'', ',', ';']).next().and_then(version)
            && is_name
        {
            self.add_package(&name.to_ascii_lowercase().replace('_', "-"), version);
        }
    }

    fn add_package(&mut self, name: &str, version: &str) {
        let first = version_in(&self.software.packages, name);
        if first.is_some_and(|first| !is_start_of(first, version) && !is_start_of(version, first)) {
            add(&mut self.other_packages, name, version);
        }
        self.is_cut_off |= !add(&mut self.software.packages, name, version);
    }

    fn add_compiler(&mut self, name: &str, version: &str) {
        self.is_cut_off |= !add(&mut self.software.compilers, name, version.split('+').next().unwrap_or(version));
    }
}

/// Says that `packages` leaves out the versions `others`.
pub(super) fn other_versions_warning(others: &[String]) -> Option<Warning> {
    if others.is_empty() {
        return None;
    }
    let named = some_of(&Vec::from_iter(others.iter().map(String::as_str)));
    let message = format!("the text also states {named}; `software` has the first version of each package");
    Some(Warning::new(WarningCode::ToolsDisagree, message))
}

/// Adds `name@version` unless the name is there. False if there is no room.
fn add(list: &mut Vec<String>, name: &str, version: &str) -> bool {
    if list.len() == MOST_LISTED {
        return false;
    }
    if version_in(list, name).is_none() {
        list.push(format!("{name}@{version}"));
    }
    true
}

fn version_in<'a>(list: &'a [String], name: &str) -> Option<&'a str> {
    list.iter().find_map(|known| known.strip_prefix(name)?.strip_prefix('@'))
}

/// `2.1` is the start of `2.1.0+cu121`, and not of `2.10.0`.
fn is_start_of(short: &str, version: &str) -> bool {
    version.strip_prefix(short).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Only a subject's first version counts, and a second one shows that drivers differ.
fn has_room(known: &[(Subject, &str)], subject: Subject, version: &str) -> bool {
    !known.contains(&(subject, version)) && known.iter().filter(|(own, _)| *own == subject).count() < 2
}

/// A field, a heading or a program's banner, unlike `CUDA 11.8 works`.
fn is_statement(line: &str) -> bool {
    line.contains([':', '=', '|', '#']) || ["ersion", "release"].iter().any(|word| line.contains(word))
}

fn keep_first(field: &mut Option<String>, value: &str) {
    if field.is_none() {
        *field = Some(value.into());
    }
}

/// The operating system, after its label in `line` or under its heading.
fn os<'a>(line: &'a str, previous: &str) -> Option<&'a str> {
    let value = match line.trim_start_matches('|').split_once([':', '=', '|']) {
        Some((label, value)) if is_os_label(label) => value,
        None if is_os_label(previous) => line,
        // inxi writes it at the end of a line of fields.
        _ => line.split_once(" Distro: ")?.1,
    };
    let value = value.trim_matches(['*', '"', '|', ' ', '\t']);
    if value.starts_with(char::is_alphabetic) && value.len() <= LONGEST_VALUE { Some(value) } else { None }
}

fn is_os_label(text: &str) -> bool {
    // neofetch draws its logo before the label.
    let label = text.trim_matches(['#', '-', '*', ':', ' ', '\t']).rsplit("  ").next().unwrap_or_default();
    label.len() <= "operating system".len()
        && OS_LABELS.contains(&label.replace('_', " ").to_ascii_lowercase().as_str())
}

/// The `6.3.1` of `/opt/rocm-6.3.1/lib`.
fn rocm_folder(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("/rocm-")?;
    version(rest.split(['/', ' ', ':', '"']).next()?)
}
