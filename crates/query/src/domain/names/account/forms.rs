//! Finds what is not made of words: ids, modifiers, bus addresses, and the signs that join a list.

use std::ops::Range;

use targetdb_catalog::Catalog;
use targetdb_catalog::model::pci;
use targetdb_catalog::model::words::MARKS;

use super::socs;
use crate::domain::names::hit::Hit;
use crate::domain::names::terms::terms;
use crate::domain::names::words::pocl_prefix;
use crate::domain::names::{cpu_ids, pci_ids, whole};

/// What stands for `with`, for a multiplication sign, and for a word or sign that joins a list.
pub(super) const WITH: char = '~';
pub(super) const TIMES: char = '*';
pub(super) const AND: char = '&';

/// What stands for a dash, or for a colon after a label.
const BREAK: char = '"';

/// What an id is masked with, so that it is one term and fits no name.
const ID: char = 'q';

/// The bytes of each pattern, less its first and last, are masked with its character.
const JOINERS: [(&str, char); 12] = [
    (" with ", WITH),
    (" w/ ", WITH),
    (" and ", AND),
    (" or ", AND),
    (" vs ", AND),
    (" vs. ", AND),
    (" versus ", AND),
    (" and/or ", AND),
    (" + ", AND),
    (" & ", AND),
    (" - ", BREAK),
    (" -- ", BREAK),
];

/// What Slurm, Ray and Oracle's cloud put before a GPU's type, and AWS's services before an instance type.
const RESOURCE_PREFIXES: [&str; 12] = [
    "--gres=gpu:",
    "gres=gpu:",
    "gres/gpu:",
    "gres:gpu:",
    "--gpus=",
    "gpu:",
    "accelerator_type:",
    "bm.gpu.",
    "vm.gpu.",
    "cache.",
    "db.",
    "kafka.",
];

/// The words that the classes of lspci's GPUs start with.
const CLASS_STARTS: [&str; 4] = ["vga", "3d", "display", "processing"];

/// The most bytes in the brackets before `-class`.
const LONGEST_CPU_CLASS: usize = 24;

/// A PCI id or a CPU's.
pub(super) struct Id<'a> {
    pub span: Range<usize>,
    pub hits: Vec<Hit<'a>>,
    /// Whether it says who made the device. Without that, it may be any number.
    pub has_vendor: bool,
}

/// A text in lower case, in which each form is overwritten byte for byte.
pub(super) struct Masked<'a> {
    pub text: String,
    pub ids: Vec<Id<'a>>,
    pub asides: Vec<Range<usize>>,
    pub resource_prefixes: Vec<Range<usize>>,
}

pub(super) fn mask<'a>(catalog: &'a Catalog, written: &str) -> Masked<'a> {
    let text = written.to_ascii_lowercase();
    let mut masked = Masked { text, ids: Vec::new(), asides: Vec::new(), resource_prefixes: Vec::new() };
    masked.clock_ranges();
    masked.text = masked.text.replace(WITH, " ");
    if !masked.text.is_ascii() || masked.text.contains(['(', '&']) {
        for mark in MARKS {
            masked.text = masked.text.replace(mark, &" ".repeat(mark.len()));
        }
    }
    masked.fill(0..pocl_prefix(&masked.text).len(), ' ');
    masked.lspci_classes();
    masked.isa_triples();
    for span in modifier_spans(&masked.text) {
        masked.fill(span, ' ');
    }
    masked.thread_counts();
    masked.bare_clocks();
    masked.custom_sizes();
    masked.cpu_classes();
    masked.ibm_machine_types();
    masked.apple_models();
    masked.joiners();
    masked.labelled_ids(catalog);
    for span in runs(&masked.text, |c| !c.is_whitespace() && !",;|()[]{}\"'`/+~".contains(c)) {
        masked.chunk(catalog, span.clone());
        masked.plural(catalog, span, written);
    }
    masked.text = masked.text.replace(": ", &format!("{BREAK} "));
    masked.ids.sort_by_key(|id| id.span.start);
    masked
}

/// Each `:xnack+` in `text`.
pub(in crate::domain::names) fn modifier_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (start, _) in text.match_indices(':') {
        let rest = &text[start + 1..];
        let word =
            &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !"._-+".contains(c)).unwrap_or(rest.len())];
        // Nothing but another device follows a plus sign.
        let word = word.find('+').map_or(word, |at| &word[..=at]);
        if word.len() > 1 && word.ends_with(['+', '-']) && word.contains(|c: char| c.is_ascii_alphabetic()) {
            spans.push(start..start + 1 + word.len());
        }
    }
    spans
}

/// The spans of the longest runs of characters that are `inside`.
fn runs(text: &str, inside: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| inside(c)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs
}

impl<'a> Masked<'a> {
    fn fill(&mut self, span: Range<usize>, with: char) {
        let filling = with.to_string().repeat(span.len());
        self.text.replace_range(span, &filling);
    }

    fn set_aside(&mut self, span: Range<usize>) {
        self.fill(span.clone(), ' ');
        self.asides.push(span);
    }

    fn add_id(&mut self, span: Range<usize>, hits: Vec<Hit<'a>>, has_vendor: bool) {
        self.fill(span.clone(), ID);
        self.ids.push(Id { span, hits, has_vendor });
    }

    fn positions(&self, pattern: &str) -> Vec<usize> {
        self.text.match_indices(pattern).map(|(at, _)| at).collect()
    }

    /// The start of a line of lspci, `01:00.0 3D controller [0302]: `, and what follows its device.
    fn lspci_classes(&mut self) {
        for span in runs(&self.text, |c| c != '\n') {
            let line = &self.text[span.clone()];
            let Some(pci::Line { class, .. }) = pci::Line::parse(line).filter(pci::Line::is_gpu) else { continue };
            let class_end = line.find(&class).map_or(0, |at| at + class.len());
            let interface = line.find("(prog-if ").and_then(|at| Some(at..at + line[at..].find(')')? + 1));
            // Another device may stand before it.
            let starts_line = |word: &str| pci::Address::parse(word).is_some() || CLASS_STARTS.contains(&word);
            let mut words = runs(&line[..class_end], |c| c.is_ascii_alphanumeric() || c == ':' || c == '.').into_iter();
            let start = words.find(|word| starts_line(&line[word.clone()])).map_or(0, |word| word.start);
            self.fill(span.start + start..span.start + class_end, ' ');
            if let Some(interface) = interface {
                self.fill(span.start + interface.start..span.start + interface.end, ' ');
            }
        }
    }

    /// What stands before the processor in `hipv4-amdgcn-amd-amdhsa--gfx908`.
    fn isa_triples(&mut self) {
        const ARCH: &str = "amdgcn-amd-";
        for start in self.positions(ARCH) {
            let rest = &self.text[start + ARCH.len()..];
            let others = &rest[..rest.find(|c: char| !c.is_ascii_alphabetic() && c != '-').unwrap_or(rest.len())];
            let Some(length) = others.find("gfx") else { continue };
            let kind = ["hip-", "hipv4-", "openmp-"].into_iter().find(|kind| self.text[..start].ends_with(kind));
            self.set_aside(start - kind.map_or(0, str::len)..start + ARCH.len() + length);
        }
    }

    /// A CPU's threads, as neofetch, envinfo and screenFetch give them: `(32) @`, `(10) arm64`, `@ 4x`.
    fn thread_counts(&mut self) {
        for pattern in [") @", ") arm64 ", ") x64 "] {
            for end in self.positions(pattern) {
                let before = self.text[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '+');
                if before.ends_with('(') && end - before.len() <= "16+16".len() {
                    self.set_aside(before.len() - 1..end + pattern.trim_end_matches(['@', ' ']).len());
                }
            }
        }
        for start in self.positions("@ ") {
            if let Some((count, _)) = self.text[start + 2..].split_once("x ")
                && is_count(count)
            {
                self.set_aside(start + 2..start + 2 + count.len() + 1);
            }
        }
    }

    /// A clock with no unit, at the end of a clause: `@ 2.4`.
    fn bare_clocks(&mut self) {
        for start in self.positions("@") {
            let rest = &self.text[start + 1..];
            let after = rest.trim_start_matches(' ').trim_start_matches(is_of_figure).trim_start_matches(' ');
            let is_decimal = rest[..rest.len() - after.len()].contains('.');
            if is_decimal && (after.is_empty() || after.starts_with([',', ')', '('])) {
                self.set_aside(start..self.text.len() - after.len());
            }
        }
    }

    /// A range of clocks: `1.6-3.4 GHz`, `2.0 ~ 2.9 Turbo GHz`.
    fn clock_ranges(&mut self) {
        for unit in self.positions("ghz") {
            let with_upper = self.text[..unit].trim_end().trim_end_matches("turbo").trim_end();
            let before_upper = with_upper.trim_end_matches(is_of_figure);
            let Some(with_lower) = before_upper.trim_end().strip_suffix(['-', '~']).map(str::trim_end) else {
                continue;
            };
            let start = with_lower.trim_end_matches(is_of_figure).len();
            // Without a dot it may be a model: `i5-6500-3.2GHz`.
            if matches!(with_lower.as_bytes()[start..], [_, b'.', ..]) && before_upper.len() < with_upper.len() {
                self.set_aside(start..unit + "ghz".len());
            }
        }
    }

    /// All but the family of Google's `n2-custom-8-16384`.
    fn custom_sizes(&mut self) {
        const CUSTOM: &str = "-custom-";
        for start in self.positions(CUSTOM) {
            let size = start + CUSTOM.len();
            let after = self.text[size..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
            self.set_aside(start..self.text.len() - after.len());
        }
    }

    /// The machine's type and model, as AIX and cpuinfo give it beside the CPU: `IBM,9009-42G`.
    fn ibm_machine_types(&mut self) {
        const MAKER: &str = "ibm,";
        for start in self.positions(MAKER) {
            let rest = &self.text[start + MAKER.len()..];
            let word = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(rest.len())];
            if word
                .split_once('-')
                .is_some_and(|(kind, model)| kind.parse::<u16>().is_ok() && (kind.len(), model.len()) == (4, 3))
            {
                self.set_aside(start..start + MAKER.len() + word.len());
            }
        }
    }

    /// The numbers of a computer's identifier: `Mac16,12`, `MacBookPro18,3`.
    fn apple_models(&mut self) {
        for comma in self.positions(",") {
            let name = self.text[..comma].trim_end_matches(|c: char| c.is_ascii_digit());
            let word = name.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            let after = self.text[comma + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
            let end = self.text.len() - after.len();
            let is_apples = ["mac", "imac", "ipad", "iphone"].iter().any(|line| word.starts_with(line));
            if is_apples && name.len() < comma && (2..=3).contains(&(end - comma)) {
                self.set_aside(name.len()..end);
            }
        }
    }

    /// What the BSDs add to a CPU's name: `(2294.74-MHz K8-class CPU)`, `("GenuineIntel" 686-class)`.
    fn cpu_classes(&mut self) {
        for end in ["-class cpu)", "-class)"] {
            for at in self.positions(end) {
                let before = &self.text.as_bytes()[at.saturating_sub(LONGEST_CPU_CLASS)..at];
                if let Some(length) = before.iter().rev().position(|&byte| byte == b'(') {
                    self.set_aside(at - length - 1..at + end.len());
                }
            }
        }
    }

    /// The small `s` of `two A100s` and `RTX 3090s`. Where the catalog has a model with an S, it is that.
    fn plural(&mut self, catalog: &Catalog, span: Range<usize>, written: &str) {
        let word = &self.text[span.clone()];
        let Some(singular) = word.strip_suffix('s') else { return };
        if !singular.ends_with(|c: char| c.is_ascii_digit()) || !written[..span.end].ends_with('s') {
            return;
        }
        // An S makes another chip of AMD's and Intel's models, also of those that the catalog lacks.
        let hits = whole::hits(catalog, &terms(catalog, singular));
        let is_nvidias = hits.iter().any(|hit| hit.product.is_some() && hit.chip.vendor == Some("nvidia"));
        if is_nvidias && whole::hits(catalog, &terms(catalog, word)).is_empty() {
            self.set_aside(span.end - 1..span.end);
        }
    }

    fn joiners(&mut self) {
        for (joiner, sign) in JOINERS {
            for start in self.positions(joiner) {
                self.fill(start + 1..start + joiner.len() - 1, sign);
            }
        }
        self.text = self.text.replace(" w/", &format!(" {WITH}{WITH}")).replace(" +", &format!(" {AND}"));
    }

    /// Numbers after their labels: `family 25 model 1`, `implementer 0x41 part 0xd0c`, `Device 2684`.
    fn labelled_ids(&mut self, catalog: &'a Catalog) {
        let mut words = runs(&self.text, |c| c.is_ascii_alphanumeric());
        words.retain(|word| &self.text[word.clone()] != "cpu");
        let mut at = 0;
        while at + 1 < words.len() {
            let pairs = cpu_ids::labelled_pairs(words[at..].iter().map(|word| &self.text[word.clone()]));
            let span = words[at].start..words[at + 2 * pairs.max(1) - 1].end;
            let label = &self.text[words[at].clone()];
            // In `Device [1002:7550]` the id has its vendor.
            let has_vendor = self.text[span.end..].starts_with(':');
            let is_device =
                label == "device" && !has_vendor && pci::hex(&self.text[words[at + 1].clone()], 4).is_some();
            if pairs >= 2 {
                self.add_id(span.clone(), cpu_ids::hits(catalog, &self.text[span]), true);
                at += 2 * pairs;
            } else if is_device && let Some(id) = pci::Id::find(&self.text[span.clone()]) {
                self.add_id(span, pci_ids::of_id(catalog, id), false);
                at += 2;
            } else {
                at += 1;
            }
        }
    }

    /// A run of characters with no space or separator in it.
    fn chunk(&mut self, catalog: &'a Catalog, span: Range<usize>) {
        let chunk = self.text[span.clone()].trim_end_matches(':');
        if pci::Address::parse(chunk).is_some() || is_kernel_release(chunk) || is_uuid(chunk) || is_arm_revision(chunk)
        {
            return self.set_aside(span);
        }
        if chunk.contains("ven_")
            && let Some(id) = pci::Id::find(chunk)
        {
            return self.add_id(span, pci_ids::of_id(catalog, id), true);
        }
        for word in runs(chunk, |c| c.is_ascii_alphanumeric() || c == ':') {
            let word = span.start + word.start..span.start + word.end;
            if let Some(id) = pci::Id::find(&self.text[word.clone()]) {
                self.add_id(word, pci_ids::of_id(catalog, id), id.vendor.is_some());
            }
        }
        self.resource(span.clone());
        self.joined_count(catalog, span);
    }

    /// `gpu:a100:4(S:0-1)`, `A100:4` or `BM.GPU.H100.8`.
    fn resource(&mut self, span: Range<usize>) {
        if self.text[span.end..].starts_with("(s:")
            && let Some(length) = self.text[span.end..].find(')')
        {
            self.fill(span.end..span.end + length + 1, ' ');
            self.resource_prefixes.push(span.end..span.end + length + 1);
        }
        let chunk = &self.text[span.clone()];
        let before_count: &[char] = if chunk.contains(".gpu.") { &['.'] } else { &[':', '='] };
        if let Some((name, count)) = chunk.rsplit_once(before_count)
            && is_count(count)
            && (name.contains(|c: char| c.is_ascii_digit()) || name.contains(':'))
        {
            self.fill(span.start + name.len()..span.start + name.len() + 1, TIMES);
        }
        // The slash of `gres/gpu:` ended the chunk before this one.
        let start = if self.text[..span.start].ends_with("gres/") { span.start - "gres/".len() } else { span.start };
        let chunk = &self.text[start..span.end];
        if let Some(prefix) = RESOURCE_PREFIXES.into_iter().find(|prefix| chunk.starts_with(prefix))
            && chunk.len() > prefix.len()
            && !is_count(&chunk[prefix.len()..])
        {
            self.fill(start..start + prefix.len(), ' ');
            self.resource_prefixes.push(start..start + prefix.len());
        }
    }

    /// The `x` of `4xA100` and of `A100x4`, but not of `7900xt` or `295x2`.
    fn joined_count(&mut self, catalog: &Catalog, span: Range<usize>) {
        let chunk = &self.text[span.clone()];
        let is_known = |name: &str| !whole::hits(catalog, &terms(catalog, name)).is_empty();
        let starts_name = |name: &str| {
            let is_branded = terms(catalog, name).first().is_some_and(|term| term.vendor().is_some());
            name.len() > 1 && (is_branded || (is_known(name) && !name.starts_with(|c: char| c.is_ascii_digit())))
        };
        let is_model = |name: &str| name.len() > 1 && name.contains(|c: char| c.is_ascii_digit()) && is_known(name);
        // Amlogic's S905X6 is not six of the S905.
        let is_soc = |name: &str| socs::are_socs(catalog, &whole::hits(catalog, &terms(catalog, name)));
        let leading = chunk.split_once('x').filter(|(count, name)| {
            is_count(count) && (starts_name(name) || (count.len() <= 2 && name.len() > 3 && is_model(name)))
        });
        let trailing = chunk
            .rsplit_once('x')
            .filter(|(name, count)| count.len() <= 2 && is_count(count) && is_model(name) && !is_soc(name));
        if let Some((before, _)) = leading.or(trailing)
            && !is_known(chunk)
        {
            self.fill(span.start + before.len()..span.start + before.len() + 1, TIMES);
        }
    }
}

fn is_of_figure(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

fn is_count(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `6.17.12-300.fc43.x86_64`
fn is_kernel_release(chunk: &str) -> bool {
    let Some((version, _)) = chunk.split_once('-') else { return false };
    version.split('.').count() == 3 && version.split('.').all(is_count)
}

/// `r0p3`
fn is_arm_revision(chunk: &str) -> bool {
    matches!(chunk.as_bytes(), [b'r', b'0'..=b'9', b'p', b'0'..=b'9'])
}

/// `GPU-5c89852c-d268-c3f3-1b07-005d5ae1dc3f`
fn is_uuid(chunk: &str) -> bool {
    let groups = chunk.trim_start_matches("gpu-").trim_start_matches("mig-").split('-');
    groups.clone().map(str::len).eq([8, 4, 4, 4, 12])
        && groups.flat_map(str::bytes).all(|byte| byte.is_ascii_hexdigit())
}
