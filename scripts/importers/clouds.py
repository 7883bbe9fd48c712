"""Imports the instance types of AWS, Azure and Google Cloud, with their CPUs and GPUs.

A size gets every CPU that its series was seen on or is documented with. Run it after the importers of Arm ids, x86 ids
and GPUs, whose tables it reads.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from arm_cores import OPTIONAL, Chips, key
from cloud_docs import GPUS, PAGES, PLATFORMS, SIZES, SOURCES, Page
from common import Import

FOLDERS = {"aws": "aws", "azure": "azure", "google": "gcp"}
WORDS = {"aws": "AWS", "azure": "Azure", "google": "Google"}

# Sizes that are left out: retired or rarely built for. The old ones also moved between CPUs that no source lists.
LEFT_OUT = {
    "aws": r"([cmt]1|m2|u[-7].*)\..*",
    "azure": r".*Promo|Basic.*|Standard_([ADFGL]S?\d+s?|[^HN].*-.*|M.*|[DE]C.*|E\d+i.*)",
    "google": r"(f1|g1)-.*",
}

# Families whose bare name people mean something else by, such as Apple's M3 and Tegra X1. Their sizes are kept.
NOT_FAMILIES = {"aws": r"[cmr]3|[di]2|[fhx]1", "google": r"m\d", "azure": r""}

# x86 features that programs use and that Linux lists whenever the guest has them.
X86_FLAGS = """3dnowprefetch adx aes amx_bf16 amx_int8 amx_tile avx avx2 avx512_bf16 avx512_bitalg avx512_fp16
    avx512_vbmi2 avx512_vnni avx512_vp2intersect avx512_vpopcntdq avx512bw avx512cd avx512dq avx512f avx512ifma
    avx512vbmi avx512vl avx_vnni bmi1 bmi2 cldemote clflushopt clwb clzero f16c fma fsgsbase gfni movbe movdir64b
    movdiri pku rdpid rdpru rdrand rdseed serialize sha_ni sse4a tsxldtrk vaes vpclmulqdq waitpkg xsavec xsaveopt"""


@dataclass
class Size:
    name: str
    vendor: str
    source: str
    gpu_name: str = ""
    gpu_count: int | None = None
    gpu: tuple[str, str] | None = None  # chip and source
    cpus: dict[str, str] = field(default_factory=dict)  # each chip with its source
    lacks: dict[str, set[str]] = field(default_factory=dict)
    has: dict[str, set[str]] = field(default_factory=dict)  # each chip's optional features that captures show

    @property
    def series(self) -> str:
        """The name that sizes on the same hosts share: c7g, HBrs_v3, n2, or a3-highgpu."""
        if self.vendor == "aws":
            return self.name.partition(".")[0]
        if self.vendor == "azure":
            return re.sub(r"^Standard_([A-Z]+)[\d-]+", r"\1", self.name)
        return "-".join(self.name.split("-")[: 2 if re.match(r"a\d|g[24]", self.name) else 1])

    @property
    def page(self) -> Page | None:
        return next((page for page in PAGES[self.vendor] if re.fullmatch(page.series, self.series)), None)

    @property
    def families(self) -> set[str]:
        """The names of the groups that hold this size."""
        if self.vendor == "google":
            return {self.name.split("-")[0], "-".join(self.name.split("-")[:2])} - {self.name}
        if self.page and self.page.family:
            return {self.page.family}
        return {re.sub(r"^([A-Za-z]+)_v", r"\1v", self.series)} if re.search(r"\d", self.series) else set()


class Check:
    """Counts how often two sources agree, and prints where they do not."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.shared = 0
        self.differences: list[str] = []

    def add(self, name: str, agree: bool, detail: object) -> None:
        self.shared += 1
        if not agree:
            self.differences.append(f"  {name}: {detail}")

    def report(self) -> None:
        print(f"{self.title}: {self.shared} shared, {self.shared - len(self.differences)} agree")
        for difference in self.differences:
            print(difference)


def capture(run: Import, size: Size, tool: str) -> str:
    path = run.sources / "SpareCores/sc-inspector-data/data" / FOLDERS[size.vendor] / size.name / tool / "stdout"
    return path.read_text("utf-8") if path.is_file() else ""


def read_sizes(run: Import) -> list[Size]:
    sizes: dict[str, Size] = {}
    for vendor, folder in FOLDERS.items():
        for path in sorted((run.sources / "SpareCores/sc-inspector-data/data" / folder).iterdir()):
            sizes[path.name] = Size(path.name, vendor, "captures")
        for path in sorted((run.sources / "SpareCores/sc-data-dumps/data/server" / folder).glob("*.json")):
            entry = json.loads(path.read_text("utf-8"))
            name = entry["api_reference"]
            sizes[name] = Size(name, vendor, "lists", entry["gpu_model"] or "", int(entry["gpu_count"]) or None)
    check = Check("AWS GPU counts in Karpenter and Spare Cores")
    text = run.read("aws/karpenter-provider-aws/website/content/en/preview/reference/instance-types.md")
    for name, body in re.findall(r"(?s)### `(.+?)`(.*?)#### Resources", text):
        labels = dict(re.findall(r"instance-([\w-]+)\|(.*?)\|", body))
        size = Size(name, "aws", "karpenter", labels.get("gpu-name", ""), int(labels.get("gpu-count", 0)) or None)
        if name in sizes and sizes[name].gpu_count:
            check.add(name, sizes[name].gpu_count == size.gpu_count, (size.gpu_count, sizes[name].gpu_count))
        sizes[name] = size
    check.report()
    for vendor, counts in SIZES.items():
        for name, count in counts.items():
            size = sizes.setdefault(name, Size(name, vendor, ""))
            size.gpu_count = count
            size.source = size.page.source if size.page else size.source
    return [size for size in sizes.values() if not re.fullmatch(LEFT_OUT[size.vendor], size.name)]


class Cpus:
    """Reads the chip, and the features that it is without, from lscpu's JSON."""

    def __init__(self, run: Import) -> None:
        self._chips = Chips(run)
        self._x86_ids = run.table("**/x86_ids.tsv")
        rows = run.table("curated/x86/features/feature_spellings.tsv")
        spellings = {row["spelling"]: row["feature"] for row in rows if row["dialect"] == "cpuinfo"}
        self._x86 = {flag: spellings.get(flag, flag) for flag in X86_FLAGS.split()}

    def _x86_chip(self, fields: dict[str, str]) -> str | None:
        model = (int(fields["Model:"]), int(fields["Stepping:"]))
        for row in self._x86_ids:
            first, last = ((int(row[f"{end}_model"]), int(row[f"{end}_stepping"])) for end in ("first", "last"))
            if (row["vendor_id"], row["family"]) == (fields["Vendor ID:"], fields["CPU family:"]) and (
                first <= model <= last
            ):
                return row["chip"]
        return None

    def watched(self, chip: str) -> set[str]:
        """The chip's features that a capture can show to be hidden."""
        return self._chips.lacks(chip, [], self._x86 | OPTIONAL)

    def options(self, chip: str, text: str) -> set[str]:
        """The chip's optional features that a capture shows."""
        fields = {entry["field"]: entry["data"] for entry in json.loads(text)["lscpu"]}
        return self._chips.has(chip, fields["Flags:"].split(), self._x86 | OPTIONAL)

    def read(self, text: str) -> tuple[str, set[str]]:
        fields = {entry["field"]: entry["data"] for entry in json.loads(text)["lscpu"]}
        x86 = fields["Architecture:"] == "x86_64"
        chip = self._x86_chip(fields) if x86 else self._chips.find(fields["Model name:"])
        if not chip:
            raise SystemExit(f"clouds: no chip for {fields['Model name:']}")
        return chip, self._chips.lacks(chip, fields["Flags:"].split(), self._x86 if x86 else OPTIONAL)


def google_platforms(folder: Path) -> dict[str, list[str]]:
    """The chips of each machine series. `Google Axion` names two designs, so captures alone decide those."""
    platforms = {}
    for path in sorted(folder.glob("*.sql")):
        names = ", ".join(re.findall(r"cpuPlatform *= '(.+?)'", path.read_text("utf-8"))).split(", ")
        platforms[path.stem] = [PLATFORMS[name] for name in names if name in PLATFORMS]
    return platforms


def add_cpus(run: Import, sizes: list[Size]) -> None:
    cpus = Cpus(run)
    captured = {size.name: cpus.read(text) for size in sizes if (text := capture(run, size, "lscpu"))}
    seen: defaultdict[tuple[str, str], dict[str, set[str]]] = defaultdict(dict)
    hidden: defaultdict[str, set[str]] = defaultdict(set)
    shown: defaultdict[str, set[str]] = defaultdict(set)
    for size in sizes:
        if size.name in captured:
            chip, lacks = captured[size.name]
            seen[size.vendor, size.series].setdefault(chip, set()).update(lacks)
            if "metal" not in size.name:
                hidden[size.vendor] |= lacks
                shown[size.vendor] |= cpus.watched(chip) - lacks

    platforms = google_platforms(run.sources / "Cyclenerd/google-cloud-compute-machine-types/instances/series")
    check = Check("Captured CPUs among the documented ones (both are kept)")
    for size in sizes:
        documented = dict.fromkeys(size.page.cpus.split(), size.page.source) if size.page else {}
        # Cyclenerd has all of A3 as Sapphire Rapids, but A3 Ultra was captured on Emerald Rapids.
        if size.vendor == "google" and size.series != "a3-ultragpu":
            documented |= dict.fromkeys(platforms.get(size.name.split("-")[0], []), "cyclenerd")
        measured = seen[size.vendor, size.series]
        size.cpus = documented | dict.fromkeys(measured, "captures")
        if "metal" not in size.name:
            # With no capture of the series on a chip, it lacks what no captured guest of that cloud has.
            never_shown = hidden[size.vendor] - shown[size.vendor]
            size.lacks = {chip: measured.get(chip, cpus.watched(chip) & never_shown) for chip in size.cpus}
        # At AWS what is hidden goes by the size: c5.24xlarge has VNNI, and c5.large on the same CPU has not.
        if size.name in captured and (size.vendor == "aws" or "metal" in size.name):
            size.lacks.update([captured[size.name]])
        if documented and size.name in captured:
            check.add(size.name, captured[size.name][0] in documented, captured[size.name][0])
    check.report()


def add_options(run: Import, sizes: list[Size]) -> None:
    """A size has the optional features that every capture of its series on that chip shows."""
    cpus = Cpus(run)
    shown: dict[tuple[str, str, str], set[str]] = {}
    for size in sizes:
        # A bare-metal size may show what a guest is not given.
        if "metal" not in size.name and (text := capture(run, size, "lscpu")):
            chip, _ = cpus.read(text)
            options = cpus.options(chip, text)
            shown[size.vendor, size.series, chip] = shown.get((size.vendor, size.series, chip), options) & options
    for size in sizes:
        for chip in size.cpus:
            size.has[chip] = shown.get((size.vendor, size.series, chip), set()) - size.lacks.get(chip, set())


def add_gpus(run: Import, sizes: list[Size]) -> None:
    gpus = {row["product"]: row["chip"] for row in run.table("**/product_chips.tsv") if row["chip"] != "grace"}
    pci = {row["device_id"] + row["vendor_id"]: row["chip"] for row in run.table("**/pci_ids.tsv")}
    # Sizes that only the captures list take the GPU of their series.
    names = {(size.vendor, size.series): size for size in sizes if size.gpu_name}
    check = Check("GPU chips and counts against nvidia-smi's PCI ids")
    for size in sizes:
        listed = size if size.gpu_name else names.get((size.vendor, size.series), size)
        name, source = (size.page.gpu, size.page.source) if size.page and size.page.gpu else ("", listed.source)
        size.gpu_name = name or key(listed.gpu_name)
        if size.gpu_name in GPUS:
            size.gpu = (gpus[GPUS[size.gpu_name]], source)
        if ids := re.findall(r"<pci_device_id>(\w+)<", capture(run, size, "nvidia_smi")):
            found, given = (pci.get(ids[0].lower()), len(ids)), (size.gpu and size.gpu[0], size.gpu_count or 1)
            check.add(size.name, found == given, (found, given))
    check.report()


def is_known(size: Size) -> bool:
    """An accelerator with no chip leaves the whole size out, since it would be answered as a CPU."""
    accelerated = size.gpu_name or size.gpu_count or size.name.startswith("Standard_N")
    return bool(size.gpu if accelerated else size.cpus)


def families(sizes: list[Size], chips: Chips) -> list[Size]:
    """Each family as one more size, with all the chips of its members."""
    found: dict[tuple[str, str], Size] = {}
    for size in sizes:
        for name in size.families:
            if re.fullmatch(NOT_FAMILIES[size.vendor], name):
                continue
            family = found.setdefault((size.vendor, name), Size(name, size.vendor, size.source, gpu=size.gpu))
            family.cpus = size.cpus | family.cpus
            for chip, lacks in size.lacks.items():
                family.lacks[chip] = family.lacks.get(chip, set()) | lacks
            for chip, has in size.has.items():
                family.has[chip] = family.has.get(chip, has) & has
            if size.gpu and family.gpu and size.gpu[0] != family.gpu[0]:
                family.source = ""
    uses = Counter(key(name) for _, name in found)
    for family in found.values():
        # "g5", "c3" and "t4g" are also chips, GPUs, or another cloud's families.
        if len(family.name) < 3 or uses[key(family.name)] > 1 or key(family.name) in GPUS or chips.find(family.name):
            family.name = f"{WORDS[family.vendor]} {family.name}"
    return [family for family in found.values() if family.source]


def main() -> None:
    run = Import("clouds", __doc__)
    listed = read_sizes(run)
    add_cpus(run, listed)
    add_options(run, listed)
    add_gpus(run, listed)
    sizes = [size for size in listed if is_known(size)]
    print(f"{len(sizes)} of {len(listed)} sizes are known. Series that are not:")
    print(" ", *sorted({size.series for size in listed if not is_known(size)}))
    used = set()
    for size in sizes + families(sizes, Chips(run)):
        source = f"clouds-{size.source}"
        run.add("products", name=size.name, vendor=size.vendor, category="instance", simulated="false", source=source)
        for chip, origin in size.cpus.items():
            lacks = " ".join(sorted(size.lacks.get(chip, ())))
            run.add("product_chips", product=size.name, chip=chip, lacks=lacks, source=f"clouds-{origin}")
            run.add_features(size.name, chip, size.has.get(chip, ()), "clouds-captures")
        if size.gpu:
            chip, origin = size.gpu
            run.add("product_chips", product=size.name, chip=chip, count=size.gpu_count, source=f"clouds-{origin}")
        used |= {size.source, *size.cpus.values(), *(size.gpu or ())[1:]}
    for name in used:
        title, url, licence = SOURCES[name]
        run.add("sources", name=f"clouds-{name}", title=title, url=url, licence=licence)
    run.write()


if __name__ == "__main__":
    main()
