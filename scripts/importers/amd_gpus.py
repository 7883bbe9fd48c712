"""Imports AMD's GPUs from R600 on: products, PCI ids, code names and families.

A PCI id gets its chip from the id tables of the kernel, ROCR and device_info; failing those, from a product or
a die that its name shares with other entries. A product gets every chip that a source gives it.
"""

import re
from collections import defaultdict

import amd_gpus_readers as read
import pci_ids
from amd_gpus_facts import Facts, cross_check
from amd_gpus_names import GENERIC, board_model, dies, key, models, tidy
from amd_gpus_sources import (
    DRM,
    INFO,
    LINUX,
    LLVM,
    MESA,
    MXGPU,
    PCI,
    ROCR,
    SOURCES,
    SPECS,
    THEROCK,
)
from common import Import

NOT_A_GPU = re.compile(r"Audio|USB|Bridge|Port\b|Controller|Coprocessor|Dummy", re.IGNORECASE)
# Where pci.ids has the GPUs from R600 on. The Radeon X1000 series is at 7100 to 72ff, and chipsets are between.
MODERN_ID = re.compile(r"1[1-9]|6[6-9a-f]|7[3-5]|9[4-9]")

# Names that a source has for a device, and that other sources contradict.
WRONG_NAMES = {
    ("66a7", "Radeon Pro Vega 20"): "it names the die; pci.ids and device_info have this product at 69af, a Vega 12",
    ("73ce", "Radeon V520 MxGPU"): "a Navi 22; LLVM, TheRock and libdrm have the V520 as Navi 12",
    ("74a1", "Instinct MI300A"): "libdrm and pci.ids have it at 74a0",
    ("75a0", "Instinct MI355X"): "libdrm and pci.ids call 75a0 MI350X",
    ("1435", "AMD Custom GPU 0405"): "libdrm calls 1435 Custom GPU 0932",
    ("6738", "Radeon HD 8670"): "one subsystem of the HD 6870, with two digits swapped; the HD 8670 is at 6610",
    ("", "Radeon Pro 5600 XT"): "only LLVM has it; the drivers have an RX 5600 XT and a Pro 5600M",
}
# Mesa hands Renoir to LLVM as gfx909. The kernel, ROCR, device_info and LLVM's own table say gfx90c.
WRONG_IN_MESA = {"RENOIR"}
# Mesa builds for this die as for the r600, whose code it runs. LLVM has a processor of its very name.
OWN_PROCESSOR = {"RV670": "rv670"}
# Names of one source for what another calls something else: the kernel's families, and device_info's targets.
SYNONYMS = {"TOPAZ": "ICELAND", "gfx804": "polaris11"}
# LLVM took these out again. Its table and ROCm's have every MI300 as gfx942.
WITHDRAWN = {"gfx940", "gfx941"}


class Importer:
    def __init__(self, run: Import) -> None:
        self.run = run
        everything = {device: read.listed_device(entry) for device, entry in pci_ids.devices(run, "1002").items()}
        self.other_functions = {device for device, entry in everything.items() if NOT_A_GPU.search(entry.die)}
        self.listed = {
            device: entry
            for device, entry in everything.items()
            if MODERN_ID.match(device) and device not in self.other_functions
        }
        self.drivers = {
            INFO: read.device_info(run.read("GPUOpen-Tools/device_info/DeviceInfo.cpp")),
            DRM: read.amdgpu_ids(run.read("mesa/libdrm/data/amdgpu.ids")),
            THEROCK: read.amdgpu_ids(run.read("ROCm/TheRock/third-party/sysdeps/linux/libdrm/patch_source.sh")),
            MXGPU: read.mxgpu_ids(run.read("amd/MxGPU-Virtualization/libgv/core/amdgv_marketing_name.c")),
        }
        self.processors, self.examples = read.llvm_processors(run.read("llvm/llvm-project/llvm/docs/AMDGPUUsage.rst"))
        self.codes, self.products, self.ids = Facts(), Facts(), Facts()
        self.revision_chips: dict[tuple[str, str], str] = {}
        self.sold_as: defaultdict[str, defaultdict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        """Device, revision (empty for any) and product, with the source."""
        self.spelt: defaultdict[str, dict[str, tuple[str, str, str]]] = defaultdict(dict)
        """The key of a spelling and its product, with the spelling, its kind and the source."""

    def linux(self, path: str) -> str:
        return self.run.read(f"stable/linux/{path}")

    def curated(self, table: str) -> list[dict[str, str]]:
        return self.run.table(f"curated/products/amd_gpus/{table}.tsv")

    def read_code_names(self) -> None:
        tables = "".join(self.linux(f"Documentation/gpu/amdgpu/{kind}-asic-info-table.csv") for kind in ("apu", "dgpu"))
        for name, chip in read.kernel_code_names(self.linux("drivers/gpu/drm/amd/amdkfd/kfd_device.c"), tables):
            self.codes.add(name, chip, LINUX)
        for path in ("amd/common/amd_family.c", "gallium/drivers/r600/r600_pipe_common.c"):
            for family, processor in read.mesa_processors(self.run.read(f"mesa/mesa/src/{path}")).items():
                if family in OWN_PROCESSOR:
                    self.codes.add(family, self.processors[OWN_PROCESSOR[family]], LLVM)
                elif family not in WRONG_IN_MESA and not family.startswith(("GFX", "MI100")):
                    self.codes.add(family, self.processors[processor], MESA)

    def read_named_products(self) -> None:
        """The sources that give a product's chip and no id."""
        sizes: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for name, chip, memory, units in read.rocm_specs(self.run.read("ROCm/ROCm/docs/reference/gpu-arch-specs.rst")):
            self.products.add(name, chip, SPECS)
            sizes[name, "memory"].add(memory << 30)
            sizes[name, "compute_units"].add(units)
        for (name, capability), (value, *others) in sizes.items():
            if not others:
                self.run.add(
                    "capability_values",
                    subject_kind="product",
                    subject=name,
                    capability=capability,
                    value=value,
                    source=SPECS,
                )
        for row in self.curated("product_chips"):
            self.products.add(row["product"], row["chip"], row["source"])
        therock = read.therock_products(self.run.read("ROCm/TheRock/RELEASES.md"))
        for source, rows in ((THEROCK, therock), (LLVM, self.examples)):
            for text, chip in rows:
                for name in models(text):
                    if ("", name) not in WRONG_NAMES:
                        name = self.products.add(name, chip, source)
                        if text.startswith("Radeon Instinct"):
                            self.spell(text, name, "shop", source)

    def family_chip(self, family: str) -> str | None:
        """The chip of a driver's name for a family, if LLVM, the kernel or Mesa knows that name."""
        family = SYNONYMS.get(family, family)
        return next(iter(self.codes.of(family)), None) or self.processors.get(family.lower())

    def read_id_tables(self) -> None:
        for path in ("drivers/gpu/drm/amd/amdgpu/amdgpu_drv.c", "include/drm/drm_pciids.h"):
            for device, family in read.kernel_ids(self.linux(path)).items():
                if chip := self.family_chip(family):
                    self.ids.add(device, chip, LINUX)
        for device, chip in read.rocr_ids(self.run.read("ROCm/ROCR-Runtime/libhsakmt/src/topology.c")).items():
            self.ids.add(device, chip, ROCR)
        for entry in self.drivers[INFO]:
            if entry.device in self.other_functions:
                print(f"{entry.device}: left out; a GPU in device_info, another function in pci.ids")
            elif chip := self.family_chip(entry.target):
                self.ids.add(entry.device, chip, INFO)
                self.revision_chips[entry.device, entry.revision] = chip

    def infer_ids(self) -> None:
        """Gives chips to the ids that no id table has, by the die or else by a product's name."""
        self.read_dies()
        for device, listed in self.listed.items():
            self.infer(device, {chip for die in dies(listed.die) for chip in self.codes.of(die)}, PCI)
        names = [(entry.device, entry.name, source) for source, rows in self.drivers.items() for entry in rows]
        for device, text, source in names + [(device, listed.label, PCI) for device, listed in self.listed.items()]:
            for name in models(text):
                # A virtual function, or the HF board, has the chip of the product that it is named after.
                self.infer(device, set(self.products.of(re.sub(r" [HV]F$", "", name))), source)
        self.read_dies()

    def infer(self, device: str, chips: set[str], source: str) -> None:
        if len(chips) == 1 and not self.ids.of(device) and device not in self.other_functions:
            self.ids.add(device, min(chips), source)

    def read_dies(self) -> None:
        for device, listed in self.listed.items():
            for die in dies(listed.die):
                for chip in self.chips_at(device, ""):
                    self.codes.add(die, chip, PCI)

    def chips_at(self, device: str, revision: str) -> list[str]:
        """The chips of a revision, or else of the id in the table that is trusted most."""
        chips = self.ids.of(device)
        if len(chips) > 1 and (device, revision) in self.revision_chips:
            return [self.revision_chips[device, revision]]
        first = next(iter(chips.values()), None)
        return [chip for chip, source in chips.items() if source == first]

    def spell(self, spelling: str, product: str, kind: str, source: str) -> None:
        if key(spelling) != key(product):
            self.spelt[key(spelling)].setdefault(product, (tidy(spelling), kind, source))

    def sell(self, device: str, revision: str, name: str, source: str) -> str | None:
        """Notes that an id is sold under a name, and gives the product if there is one."""
        product = None
        if (device, name) not in WRONG_NAMES and device not in self.other_functions:
            for chip in self.chips_at(device, revision):
                product = self.products.add(name, chip, source)
                self.sold_as[device][revision].setdefault(product, source)
        return product

    def read_id_names(self) -> None:
        for source, rows in self.drivers.items():
            for entry in rows:
                if entry.target and not entry.target.startswith("gfx"):
                    for chip in self.chips_at(entry.device, entry.revision):
                        self.codes.add(entry.target, chip, source)
                for name in models(entry.name):
                    product = self.sell(entry.device, entry.revision, name, source)
                    # `Radeon 7800M` would take the place of the RX 7800M.
                    if product and not re.search(r"Radeon 7\d00M", entry.name):
                        self.spell(entry.name, product, "driver", source)
        for device, listed in self.listed.items():
            for name, spelling in models(listed.label).items():
                if product := self.sell(device, "", name, PCI):
                    self.spell(spelling, product, "shop", PCI)
        for device, listed in self.listed.items():
            for board in listed.boards:
                self.read_board(device, board)

    def read_board(self, device: str, board: str) -> None:
        """Subsystem names have the models and dies that were made for one maker of computers."""
        name = board_model(board)
        die = re.match(r"([A-Z][a-z]+(?: \d\d)?(?: [A-Z]+\d?)?) \[Radeon", board)
        for chip in self.chips_at(device, ""):
            if name and (device, name) not in WRONG_NAMES:
                self.products.add(name, chip, PCI)
            if die and self.codes.of(dies(die[1])[0]).keys() <= {chip}:
                for code in dies(die[1]):
                    self.codes.add(code, chip, PCI)

    def widen_series(self) -> None:
        """pci.ids calls one rebranded Cypress `HD 6800 Series`. That name also fits every other HD 68xx."""
        for entry in self.listed.values():
            for name in models(entry.label) if entry.label.endswith("Series") else ():
                series = re.fullmatch(r"(Radeon HD \d[1-9]?)0+(M?)", name)
                if series and {*self.products.of(name).values()} == {PCI}:
                    for member in list(self.products.chips):
                        if re.fullmatch(rf"{series[1]}\d+{series[2]}( .*)?", member):
                            for chip in list(self.products.of(member)):
                                self.products.add(name, chip, PCI)

    def widen_generic(self) -> None:
        """libdrm gives the generic name to any device that its list lacks, so an old libdrm gives it to a new GPU."""
        for chips in self.ids.chips.values():
            for chip in chips:
                if chip.startswith("gfx"):
                    self.products.add(GENERIC, chip, DRM)

    def write_ids(self) -> None:
        for device in self.listed.keys() | self.ids.chips.keys():
            chips, sold = self.ids.of(device), self.sold_as[device]
            products = {product: source for names in sold.values() for product, source in names.items()}
            revisions = {revision for known, revision in self.revision_chips if known == device}
            if len({self.revision_chips[device, revision] for revision in revisions}) > 1:
                for revision in revisions | sold.keys() - {""}:
                    self.write_id(device, revision, self.chips_at(device, revision), sold.get(revision, {}))
                continue
            if len(chips) > 1:
                # The tables disagree, and no revision decides.
                self.write_id(device, "", [], {})
                continue
            if sold.get("") and GENERIC not in sold[""]:
                products.pop(GENERIC, None)
            self.write_id(device, "", list(chips), products)
            for revision, names in sold.items():
                if revision and names.keys() != products.keys():
                    self.write_id(device, revision, list(chips), names)

    def write_id(self, device: str, revision: str, chips: list[str], products: dict[str, str]) -> None:
        fallback = PCI if device in self.listed else INFO
        if len(products) > 1 and revision:
            products = {product: source for product, source in products.items() if product != GENERIC}
        for chip in chips or [""]:
            for product, source in (products or {"": self.ids.of(device).get(chip, fallback)}).items():
                reported = f"AMD {GENERIC}" if product == GENERIC else None
                self.run.add(
                    "pci_ids",
                    vendor_id="1002",
                    device_id=device,
                    revision=revision,
                    product=product,
                    chip=chip,
                    reported_name=reported,
                    source=source,
                )

    def write_products(self) -> None:
        curated = {row["name"] for row in self.curated("products")}
        curated_chips = {(row["product"], row["chip"]) for row in self.curated("product_chips")}
        for name, chips in self.products.chips.items():
            if name not in curated:
                first = next(iter(chips.values()))
                self.run.add("products", name=name, vendor="amd", category="gpu", simulated="false", source=first)
            for chip, source in chips.items():
                if (name, chip) not in curated_chips:
                    self.run.add("product_chips", product=name, chip=chip, source=source)
        for products in self.spelt.values():
            # `R9 200 / HD 7900 Series` is only as ambiguous as the narrower of its two parts.
            fewest = min(len(self.products.of(product)) for product in products)
            for product, (spelling, kind, source) in products.items():
                if len(self.products.of(product)) == fewest:
                    self.run.add("product_names", name=spelling, product=product, kind=kind, source=source)

    def write_code_names(self) -> None:
        chips = [row for row in self.run.table("curated/amd/chips.tsv") if "generic" not in row["name"]]
        for family in self.run.table("curated/amd/families.tsv"):
            title = re.sub(r"GCN GFX\d \((.*)\)| \(.*", r"\1", family["title"])
            # `RDNA` alone is the first generation to some, and any of them to others.
            for name in {title, *re.findall("^[RC]DNA", title)} - {"R600", "GFX12.5"}:
                for chip in chips:
                    if chip["family"] == family["name"] and chip["name"] not in WITHDRAWN:
                        self.codes.add(name, chip["name"], family["source"])
        for name, found in self.codes.chips.items():
            # The kernel and Mesa write names as constants: SIENNA_CICHLID.
            if re.fullmatch(r"[A-Z_ ]{4,}\d*", name) and "DNA" not in name:
                name = re.sub(r"(?<=[a-z])(?=\d\d)", " ", name.replace("_", " ").title())
            for chip_name, source in found.items():
                self.run.add("chip_names", name=name, chip=chip_name, kind="code", source=source)

    def report(self) -> None:
        cross_check("chips of ids", {source: self.ids.claims[source] for source in (LINUX, ROCR, INFO)})
        cross_check("chips of code names", self.codes.claims)
        cross_check(
            "chips of products", {source: of for source, of in self.products.claims.items() if source in SOURCES}
        )
        for (device, name), reason in WRONG_NAMES.items():
            print(f"left out: {name}{device and ' at '}{device}: {reason}")
        unknown = sorted(device for device in self.listed if not self.ids.of(device))
        known = len(self.listed) - len(unknown)
        print(f"pci.ids: {known} of {len(self.listed)} GPUs resolve ({known / len(self.listed):.1%}). Unknown:")
        print("  " + ", ".join(f"{device} {self.listed[device].die}" for device in unknown))


def main() -> None:
    run = Import("amd_gpus", __doc__)
    importer = Importer(run)
    importer.read_code_names()
    importer.read_named_products()
    importer.read_id_tables()
    importer.infer_ids()
    importer.read_id_names()
    importer.report()
    importer.widen_series()
    importer.widen_generic()
    importer.write_ids()
    importer.write_products()
    importer.write_code_names()
    for name, (title, url, licence) in SOURCES.items():
        run.add("sources", name=name, title=title, url=url, licence=licence)
    run.write()


if __name__ == "__main__":
    main()
