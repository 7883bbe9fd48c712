"""Imports x86-64 processor models, their series and their code names.

A model's chip comes from the CPUID signature in a capture of it. A model that is only in a vendor's list takes
the chip of the captured models in its group (Intel's code name; AMD's series, socket and process), if they agree.
Its sources are listed in data/curated/products/x86_cpus/sources.tsv.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from common import Import
from x86_captures import Capture, read_captures, read_claims
from x86_catalogs import Group, Listing, read_listings
from x86_chips import Chips
from x86_designs import GRAPHICS, GRAPHICS_OF_MODELS, IntelGraphics, add_code_names
from x86_names import brand, identity, shop_name, spelling, ultra_line

VENDORS = {"GenuineIntel": "intel", "AuthenticAMD": "amd", "HygonGenuine": "hygon"}
CUT_DOWN = ("Pentium", "Celeron", "Atom", "Core i3", "Sempron")
VIRTUAL = r"AMD (EPYC-\w+) Processor|Intel (Core|Xeon) Processor \((\w+).*"

# Names in CoreFreq's table that are wrong.
MISNAMED = {
    "Ryzen Z2": "filed under Rembrandt; it is a Hawk Point, and is in the curated products",
    "Ryzen 9 7840HX": "AMD lists a Ryzen 7",
    "Ryzen 9 4900U": "in no list and no capture",
    **dict.fromkeys((f"Ryzen Threadripper 29{digit}0" for digit in "2579"), "only the start of a name"),
}

# What one machine's firmware hid: the captures of every sibling have it.
HIDDEN = {"Xeon E5472": {"cx16", "sse4.1"}, "AMD A8-7680": {"rdrnd"}}


@dataclass
class Model:
    vendor: str
    name: str
    captures: list[tuple[str, Capture]] = field(default_factory=list)  # With the chip of each.
    listings: list[Listing] = field(default_factory=list)
    chips: dict[str, str] = field(default_factory=dict)  # With the source of each.
    lacks: dict[str, set[str]] = field(default_factory=dict)  # By chip. Missing where nothing says.
    has: dict[str, set[str]] = field(default_factory=dict)  # By chip: its optional features that are there.
    graphics: dict[str, str] = field(default_factory=dict)

    @property
    def has_aes(self) -> bool | None:
        return self.listings[0].has_aes if self.listings else None

    @property
    def has_graphics(self) -> bool:
        if self.listings:
            return bool(self.listings[0].has_graphics)
        return any(re.search(r"(?i)Radeon|APU|^AMD [ACE]\d*-", capture.model_name) for _, capture in self.captures)


def gather(captures: list[Capture], claims: list[Capture], listings: list[Listing], chips: Chips) -> list[Model]:
    """Joins captures and listings by name. A list's spelling of the name is preferred."""
    models: dict[str, Model] = {}
    for listing in listings:
        models.setdefault(identity(listing.name), Model(listing.vendor, listing.name)).listings.append(listing)
    shared: dict[str, bool] = {}
    for index, capture in enumerate(captures + claims):
        vendor = VENDORS.get(capture.vendor_id, "via" if "VIA" in capture.model_name else "zhaoxin")
        chip = chips.by_signature(capture.vendor_id, capture.signature)
        name = shop_name(vendor, capture.model_name)
        if not chip or not name or name in MISNAMED:
            continue
        model = models.setdefault(identity(name), Model(vendor, name))
        if index >= len(captures) and model.captures:
            if model.captures[0][1] not in claims:
                shared[name] = chip in model.chips
        else:
            model.captures.append((chip, capture))
            model.chips.setdefault(chip, capture.source)
    differing = [name for name, agrees in shared.items() if not agrees]
    print(f"CoreFreq and libcpuid: {len(shared)} models are also captured, {len(differing)} differ", *differing)
    return list(models.values())


def observe(model: Model, chips: Chips) -> None:
    """A model lacks what half of the captures of any one stepping lack; fewer may be firmware's doing."""
    steppings = defaultdict(list)
    for chip, capture in model.captures:
        if capture.absent:
            steppings[chip, capture.signature].append(capture)
    for (chip, _), captures in steppings.items():
        votes = Counter(feature for capture in captures for feature in capture.absent)
        votes.subtract(feature for capture in captures for feature in capture.present)
        absent = {feature for feature, lead in votes.items() if lead >= 0} - HIDDEN.get(model.name, set())
        if model.has_aes and not model.name.startswith(CUT_DOWN):
            absent -= {"aes", "pclmul"}  # Firmware has a switch for them.
        model.lacks.setdefault(chip, set()).update(chips.lacks(chip, absent))


def settle_graphics(models: list[Model]) -> None:
    """An AMD model that nothing describes has its die's graphics if every listed one does, F models aside."""
    dies = [
        (model, capture.signature[:2])
        for model in models
        for _, capture in model.captures
        if capture.vendor_id == "AuthenticAMD" and not re.search(r"EPYC|F$", model.name)
    ]
    mixed = {die for model, die in dies if model.listings and not model.has_graphics}
    for model, die in dies:
        is_usual = die not in mixed and not model.listings and re.match(r"Ryzen (?!Embedded)", model.name)
        if model.has_graphics or is_usual:
            named = (gpu for pattern, gpu in GRAPHICS_OF_MODELS.items() if re.fullmatch(pattern, model.name))
            model.graphics |= next(named, GRAPHICS.get(die, {}))


def agreed(model: Model, groups: dict[Group, list[Model]], facts: Callable[[Model], dict[str, str]]) -> dict[str, str]:
    """What the other captured models say, in the narrowest group that has any. Nothing if they differ."""
    for listing in model.listings:
        for group in listing.groups:
            if answers := [facts(other) for other in groups.get(group, []) if other is not model and facts(other)]:
                if all(answer.keys() == answers[0].keys() for answer in answers):
                    return answers[0]
                break
    return {}


def settle_chips(models: list[Model], code_names: list[dict[str, str]]) -> None:
    groups = defaultdict(list)
    for model in models:
        if len(model.chips) == 1:
            for group in {group for listing in model.listings for group in listing.groups}:
                groups[group].append(model)
    shared = agreeing = 0
    for model in models:
        found = agreed(model, groups, lambda other: other.chips)
        if not model.captures:
            listing = model.listings[0]
            named = [row["chip"] for row in code_names if row["name"] == listing.code_name]
            model.chips = dict.fromkeys(found or (named if len(named) == 1 else []), listing.source)
            if model.vendor == "amd" and model.has_graphics:
                model.graphics = agreed(model, groups, lambda other: other.graphics)
        elif found:
            shared += 1
            agreeing += found.keys() == model.chips.keys()
            if found.keys() != model.chips.keys():
                print(f"  {model.name}: captured as {' '.join(model.chips)}, but its group is {' '.join(found)}")
    print(f"lists: {shared} models are also captured; the rest of the group gives the same chip for {agreeing}")


def settle_lacks(models: list[Model], chips: Chips) -> None:
    """Fills in what uncaptured models lack. A cut-down one with no captured sibling loses its chip."""

    def kinds(model: Model, chip: str) -> list[Group]:
        line = ultra_line(model.name) or brand(model.name)
        code_name = model.listings[0].code_name if model.listings else ""
        budget = "budget" if line in CUT_DOWN[:2] else line
        aes = str(model.has_aes)
        return [(chip, line, code_name, aes), (chip, line, code_name), (chip, budget, code_name), (chip, line)]

    siblings = defaultdict(list)
    for model in models:
        for chip, lacks in model.lacks.items():
            for kind in set(kinds(model, chip)):
                siblings[kind].append(frozenset(lacks))
    for model in models:
        for chip in model.chips.keys() - model.lacks.keys():
            found = next((siblings[kind] for kind in kinds(model, chip) if kind in siblings), [])
            votes = Counter(feature for lacks in found for feature in lacks)
            is_cut_down = model.name.startswith(CUT_DOWN)
            model.lacks[chip] = {feature for feature, count in votes.items() if is_cut_down or 2 * count >= len(found)}
            if model.has_aes:
                model.lacks[chip].discard("aes")
            if not found and model.name.startswith(CUT_DOWN[:2]):
                del model.chips[chip]
        for chip in model.chips:
            if model.has_aes is False and not any("aes" in capture.present for _, capture in model.captures):
                model.lacks[chip] |= chips.lacks(chip, {"aes", "pclmul"} if chip == "westmere" else {"aes"})


def settle_options(models: list[Model], chips: Chips) -> None:
    """A model has an optional feature that it does not lack, if a capture shows it or Intel's table lists it."""
    for model in models:
        for chip in model.chips:
            shown = {feature for its, capture in model.captures if its == chip for feature in capture.present}
            if model.has_aes:
                shown.add("aes")
            model.has[chip] = (shown & chips.optional[chip]) - model.lacks[chip]


def check_lacks(models: list[Model]) -> None:
    """Compares AVX in captures with Intel's column of instruction set extensions."""
    shared = [
        (model, "AVX" in model.listings[0].extensions, any("avx" in capture.present for _, capture in model.captures))
        for model in models
        if model.listings and model.listings[0].extensions and any(capture.absent for _, capture in model.captures)
    ]
    differing = [f"{model.name} (listed {listed})" for model, listed, seen in shared if listed != seen]
    print(
        f"AVX: {len(shared)} models shared, {len(shared) - len(differing)} agree; captures win for",
        *differing,
        sep="\n  ",
    )


def is_64_bit(model: Model, chips: Chips) -> bool:
    return all(chip in chips.is_64_bit and "64bit" not in model.lacks[chip] for chip in model.chips)


def is_known_32_bit(model: Model, chips: Chips) -> bool:
    """Whether it was captured, and lacks nothing else where it lacks a 64-bit chip's long mode."""
    cut_down = [lacks for lacks in model.lacks.values() if "64bit" in lacks]
    return bool(model.captures) and not is_64_bit(model, chips) and all(lacks == {"64bit"} for lacks in cut_down)


def add_model(run: Import, model: Model) -> None:
    source = model.listings[0].source if model.listings else next(iter(model.chips.values()))
    category = "apu" if model.graphics else "cpu"
    run.add("products", name=model.name, vendor=model.vendor, category=category, simulated="false", source=source)
    for chip, source in (model.chips | model.graphics).items():
        lacks = " ".join(sorted(model.lacks.get(chip, ())))
        run.add("product_chips", product=model.name, chip=chip, lacks=lacks, source=source)
        run.add_features(model.name, chip, model.has.get(chip, ()), source)
    # People, and AMD's own list, leave out the count of cores.
    if found := re.fullmatch(r"((?:Athlon|Phenom) II) X\d (\w+)", model.name):
        run.add("product_names", name=f"{found[1]} {found[2]}", product=model.name, kind="shop", source=source)
    # The first Phenoms were sold with theirs.
    if found := re.fullmatch(r"Phenom ([89])(\d{3}\w?)", model.name):
        name = f"Phenom X{3 if found[1] == '8' else 4} {found[1]}{found[2]}"
        run.add("product_names", name=name, product=model.name, kind="shop", source=source)
    if model.vendor == "zhaoxin":
        run.add("product_names", name=model.name.split()[1], product=model.name, kind="shop", source=source)
    known = {spelling(model.name)}
    for _, capture in model.captures:
        if spelling(capture.model_name) not in known and "686-class" not in capture.model_name:
            known.add(spelling(capture.model_name))
            run.add("product_names", name=capture.model_name, product=model.name, kind="driver", source=capture.source)


def series_of(models: list[Model]) -> list[Model]:
    """Brands and AMD's series. Each has every chip of its models, and lacks what any of them lacks."""
    members = defaultdict(list)
    for model in models:
        line = brand(model.name)
        names = {line, line.split()[0], *(listing.series for listing in model.listings)}
        if "Threadripper" in line:
            names.add("Ryzen Threadripper")
        if line.startswith("Core Ultra"):
            names.add("Core Ultra")
        for name in names:
            if re.match(r"Ryzen(?! Z)|EPYC|Xeon|Core (i|Ultra|2)|(Pentium|Celeron|Atom|Opteron)( \d+)?$", name):
                members[name].append(model)
    series = []
    for name, group in members.items():
        if len(group) > 2:
            whole = Model(group[0].vendor, name)
            for model in group:
                whole.chips = model.chips | whole.chips
                for chip in model.chips:
                    whole.lacks.setdefault(chip, set()).update(model.lacks[chip])
                    has = model.has.get(chip, set())
                    whole.has[chip] = whole.has.get(chip, has) & has
            series.append(whole)
    return series


def virtual_models(captures: list[Capture], chips: Chips) -> list[Model]:
    """QEMU's named models, which guests report in place of the real one."""
    models: dict[str, Model] = {}
    for capture in captures:
        chip = chips.by_signature(capture.vendor_id, capture.signature)
        if chip and (found := re.fullmatch(VIRTUAL, capture.model_name)):
            name = found[1] or f"{found[2]} ({found[3]})"
            model = models.setdefault(name, Model(VENDORS[capture.vendor_id], name))
            model.captures.append((chip, capture))
            model.chips.setdefault(chip, capture.source)
    return list(models.values())


def main() -> None:
    run = Import("x86_cpus", __doc__)
    chips = Chips(run)
    chips.check(run)
    spellings = defaultdict(list)
    for row in run.table("curated/x86/features/feature_spellings.tsv"):
        if row["dialect"] == "cpuinfo":
            spellings[row["spelling"]].append(row["feature"])
    captures = list(read_captures(run.sources, spellings))
    models = gather(captures, list(read_claims(run.sources)), read_listings(run.sources), chips)
    for model in models:
        observe(model, chips)
    settle_graphics(models)
    settle_chips(models, run.table("curated/products/x86_cpus/chip_names.tsv"))
    settle_lacks(models, chips)
    settle_options(models, chips)
    intel_graphics = IntelGraphics(run)
    for model in models:
        if model.vendor == "intel" and model.listings:
            model.graphics = intel_graphics.of(model.listings[0])
    check_lacks(models)

    curated = {identity(row["name"]) for row in run.table("curated/products/x86_cpus/products.tsv")}
    models = [model for model in models if identity(model.name) not in curated]
    print("left out, unsettled:", ", ".join(sorted(model.name for model in models if not model.chips)))
    for lacks in (lacks for model in models for lacks in model.lacks.values() if "64bit" in lacks):
        lacks.discard("cx16")  # It exists only in 64-bit mode.
    older = [model for model in models if model.chips and is_known_32_bit(model, chips)]
    models = [model for model in models if model.chips and is_64_bit(model, chips)]
    for model in models + older + series_of(models) + virtual_models(captures, chips):
        add_model(run, model)
    add_code_names(run, chips, [(model.listings[0], model.chips) for model in models if model.listings])
    run.write()


if __name__ == "__main__":
    main()
