"""Boards and their SoCs, from Linux's device trees and Armbian's board files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arm_cores import Chips

# Cores whose `compatible` is not the vendor's word and a chip's name.
CORES = {
    "sifive,u54-mc": "sifive-u54",
    "sifive,u74-mc": "sifive-u74",
    "sifive,bullet0": "sifive-u74",
}
# Small cores that watch over a SoC, and run no user's programs.
MONITORS = {"sifive,e51", "sifive,s7", "ti,am3352-wkup-m3"}

# A SoC's `compatible`, its vendor, and the word before its number.
SOCS = [
    (r"rockchip,(rk\d{4}\w*|px30|rv11\d\d)", "rockchip", ""),
    (r"brcm,(bcm2[78]\d\d|bcm23550|bcm47189|bcm53573|bcm63178|bcm68[47][68]|bcm6855)", "broadcom", ""),
    (r"airoha,(en75\d\d)", "airoha", ""),
    (r"microchip,(sam9x60|sama7g5|sama7d65)", "microchip", ""),
    (r"renesas,(r8a77[49]\w{1,2}|r9a0[89]g\d{3}|r9a07g0[45]4)", "renesas", ""),
    (r"aspeed,(ast2400)", "aspeed", ""),
    # Allwinner's A10 and A100 are left out: almost everyone who writes those means NVIDIA's.
    (r"allwinner,sun\d+i-(h\d+|a13|a2[03]|a31s?|a33|a64|a83t|[at]52\d|r40|v3s?|t113s)", "allwinner", "Allwinner "),
    (r"amlogic,(s[89]\d\d\w*|a311d2?)", "amlogic", "Amlogic "),
    (r"fsl,i(mx[2-9]\w*)", "nxp", "i."),
    (r"fsl,(l[sx]\d{4}a)", "nxp", ""),
    (r"ti,(am33xx|am[345]\d{3}|am6\d\d|am62[adpl]\d|dra7\d\d|omap\d{4})", "ti", ""),
    (r"mediatek,(mt\d{4}[a-d]?)", "mediatek", ""),
    (r"qcom,((?:msm|apq|ipq)\d{4})", "qualcomm", ""),
    # The tree of the Exynos 5410 has only its big cores.
    (r"samsung,exynos(?!5410)(\d{3,4})", "samsung", "Exynos "),
    (r"xlnx,zynq-(7000)", "xilinx", "Zynq-"),
    (r"realtek,(rtd\d{4}\w?)", "realtek", ""),
    (r"sprd,(sc\d{4}\w?|ums\d{3})", "unisoc", ""),
    (r"st,(stm32mp\d+)", "st", ""),
    (r"starfive,(jh71\d0s?)", "starfive", ""),
    (r"sifive,(fu\d40)", "sifive", ""),
    (r"eswin,(eic77\d\d)", "eswin", ""),
    (r"spacemit,(k\d)", "spacemit", "SpacemiT "),
]
# Families that device trees name in place of the SoC.
SOC_NAMES = {"amlogic,meson-gxbb": "amlogic,s905"}

# The part of a board's name from its brand on, its vendor, and the usual spelling of that brand.
BRANDS = [
    (r"odroid[- ]", "hardkernel", "ODROID-"),
    (r"orange ?pi ", "xunlong", "Orange Pi "),
    (r"banana ?pi[- ](?:bpi-)?(?=[fmpr]\d)", "sinovoip", "Banana Pi BPI-"),
    (r"nanopi[- ]", "friendlyelec", "NanoPi "),
    (r"nanopc[- ]", "friendlyelec", "NanoPC-"),
    (r"rock ?pi[- ]", "radxa", "ROCK Pi "),
    (r"^(?:radxa )?rock[- ](?=[2-5])", "radxa", "ROCK "),
    (r"^radxa (?=zero|e\d|cubie|nio|orion|dragon)", "radxa", "Radxa "),
    (r"^pine64 (?=rock|quartz|star|pine)", "pine64", ""),
    (r"^khadas ", "khadas", "Khadas "),
    (r"(?=beagle(?:bone|play|y-|v[- ]|board[- ]x))|(?=pocketbeagle)", "beagleboard", ""),
    (r"(?=visionfive)", "starfive", ""),
    (r"(?=hifive)", "sifive", ""),
    (r"^milk-v ", "milk-v", "Milk-V "),
    (r"(?=tinker board)", "asus", ""),
    (r"(?=cubie(?:board|truck))", "cubietech", ""),
    (r"^libre computer (?:board )?", "libre-computer", ""),
    (r"^firefly (?=roc-|station|itx)", "firefly", ""),
    (r"(?=espressobin|macchiatobin)", "marvell", ""),
    (r"(?=hikey9)", "hisilicon", ""),
    (r"^turing (?:machines )?", "turing", "Turing "),
    (r"(?=lichee ?pi )", "sipeed", ""),
    (r"(?=zedboard)", "avnet", ""),
]
# What follows a board's name: its revision, its carrier or a remark.
TAIL = r"(?i) (\(.*|v\d\.\d.*|rev .*|a00|on .*|(ddr4 )?board\b.*|beta$|emmc$|with dock$|/ .*)|/.*"
# The properties of a device tree that are read, besides a core's `compatible`.
PROPERTY = r'\t(model|compatible|\t*riscv,isa-extensions) = "'


@dataclass(frozen=True)
class Tree:
    """What a device tree says of its machine."""

    model: str
    socs: tuple[tuple[str, str], ...]  # (name, vendor), the most exact first
    chips: frozenset[str]
    extensions: frozenset[str] = frozenset()  # RISC-V's, of all the cores that run programs


@cache
def expand(path: Path, linux: Path) -> str:
    """The lines of a device tree and its includes that name the machine or a core."""
    lines = []
    in_cpu = False
    for line in path.read_text("utf-8", errors="replace").splitlines():
        if match := re.match(r'(?:#include|/include/) ["<](.+\.dtsi?)[">]', line):
            arch, _, rest = match[1].partition("/")
            places = (path.parent / match[1], linux / "arch" / arch / "boot/dts" / rest)
            lines += [expand(place, linux) for place in places if place.is_file()][:1]
        elif re.search(r"\bcpu@\w+ \{", line):
            in_cpu = True
        elif in_cpu and (match := re.search(r'compatible = "(.+?)"', line)):
            lines.append(f"core {match[1]}")
            in_cpu = False
        elif "};" in line:
            in_cpu = False
        elif re.match(PROPERTY, line) or (lines and lines[-1].endswith('",')):
            lines.append(lines.pop() + line if lines and lines[-1].endswith('",') else line)
    return "\n".join(lines)


def soc(compatible: str) -> tuple[str, str] | None:
    for pattern, vendor, word in SOCS:
        if match := re.fullmatch(pattern, SOC_NAMES.get(compatible, compatible)):
            return word + match[1].upper().replace("33XX", "335x"), vendor
    return None


def trees(linux: Path, chips: Chips) -> Iterator[Tree]:
    """Every device tree whose cores are all known chips."""
    for path in sorted(linux.glob("arch/*/boot/dts/*/**/*.dts")):
        text = expand(path, linux)
        models = re.findall(r'(?m)^\tmodel = "(.+?)"', text)
        compatibles = re.findall(r"(?m)^\tcompatible = (.+)", text)
        cores = set(re.findall(r"(?m)^core (.+)", text)) - MONITORS
        found = {CORES.get(core) or chips.find(core.removeprefix("arm,")) or "" for core in cores}
        if models and compatibles and found and "" not in found:
            socs = [soc(name) for name in re.findall(r'"(.+?)"', compatibles[-1])]
            yield Tree(models[-1], tuple(dict.fromkeys(filter(None, socs))), frozenset(found), extensions(text))


def extensions(text: str) -> frozenset[str]:
    """The RISC-V extensions of every core with an FPU. One without is a monitor."""
    lists = [frozenset(re.findall(r'"(\w+)"', names)) for names in re.findall(r"riscv,isa-extensions = (.+)", text)]
    of_programs = [names for names in lists if "d" in names]
    return frozenset.intersection(*of_programs) if of_programs else frozenset()


def captured_flags(folder: Path) -> dict[str, set[str]]:
    """The flags that all of sbc-bench's results show for each SoC. A guess between several SoCs counts for none."""
    flags: dict[str, set[str]] = {}
    for path in sorted(folder.glob("**/*.txt")):
        text = path.read_text("utf-8", errors="replace")
        guess = re.search(r"(?m)^SoC guess: (?:Rockchip |Amlogic Meson[^(]*\()?(\w[\w ]*?)(?:\)| \(|$)", text)
        lists = [set(names.split()) for names in re.findall(r"(?m)^ *Flags: +(.+)", text)]
        if guess and lists:
            name = f"Amlogic {guess[1]}" if "Amlogic Meson" in guess[0] else guess[1]
            flags[name] = set.intersection(flags.get(name, lists[0]), *lists)
    return flags


def board(model: str) -> tuple[str, str] | None:
    """The shop name and the vendor of a board of a well-known brand."""
    if re.search(r"(?i)baseboard|carrier|io board|mezzanine|evaluation|sancloud|developer|adopter|braveheart", model):
        return None
    for pattern, vendor, brand in BRANDS:
        if match := re.search(pattern, model, re.IGNORECASE):
            name = brand + model[match.end() :]
            return name if name.startswith("Tinker Board") else re.sub(TAIL, "", name), vendor
    return None


def armbian_boards(folder: Path) -> Iterator[tuple[str, str]]:
    """Each board's name, and its SoC: Rockchip's as the boot loader is told it, others from the opening comment."""
    for path in sorted(folder.iterdir()):
        text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
        name = re.search(r'BOARD_NAME="(.+?)"', text)
        chip = re.search(r'BOOT_SOC="(rk\w+)"', text) or re.match(r"# *(?:Rockchip )?(RK\w+|A\w+ [AHRST]\d\w*)", text)
        if name and chip:
            yield name[1], chip[1]
