"""What the clouds' own pages say of series that nobody has measured, or that run on several CPUs. Model-transcribed."""

from dataclasses import dataclass

AZURE = "https://github.com/MicrosoftDocs/azure-compute-docs/blob/{}/articles/virtual-machines/sizes/{}/includes/{}.md"

# The clouds' GPU names, and the product that the GPU importers know by each. The chip is taken from there.
GPUS = {
    "a10": "NVIDIA A10",
    "a100": "NVIDIA A100",
    "a10g": "NVIDIA A10G",
    "b200": "NVIDIA B200",
    "b300": "NVIDIA B300",
    "gb200": "NVIDIA GB200",
    "gb300": "NVIDIA GB300",
    "h100": "NVIDIA H100",
    "h200": "NVIDIA H200",
    "k80": "Tesla K80",
    "l4": "NVIDIA L4",
    "l40s": "NVIDIA L40S",
    "m60": "Tesla M60",
    "mi25": "Instinct MI25",
    "mi300x": "Instinct MI300X",
    "p100": "Tesla P100",
    "p40": "Tesla P40",
    "radeonprov520": "Radeon Pro V520",
    "rtxpro4500": "RTX PRO 4500 Blackwell Server Edition",
    "rtxpro6000": "RTX PRO 6000 Blackwell Server Edition",
    "rtxproserver6000": "RTX PRO 6000 Blackwell Server Edition",
    "t4": "Tesla T4",
    "t4g": "NVIDIA T4G",
    "v100": "Tesla V100",
    "v520": "Radeon Pro V520",
    "v620": "Radeon PRO V620",
    "v710": "Radeon PRO V710",
}

# Google's CPU platforms. Its Skylake and Ice Lake are the Xeons.
PLATFORMS = {
    "Sandy Bridge": "sandybridge",
    "Ivy Bridge": "ivybridge",
    "Haswell": "haswell",
    "Broadwell": "broadwell",
    "Skylake": "skylake-avx512",
    "Cascade Lake": "cascadelake",
    "Ice Lake": "icelake-server",
    "Sapphire Rapids": "sapphirerapids",
    "Emerald Rapids": "emeraldrapids",
    "Granite Rapids": "graniterapids",
    "Rome": "znver2",
    "Milan": "znver3",
    "Genoa": "znver4",
    "Turin": "znver5",
    "Ampere Altra": "neoverse-n1",
}


@dataclass(frozen=True)
class Page:
    """The CPUs and the GPU of the series whose names match `series`."""

    source: str
    series: str
    cpus: str
    gpu: str = ""
    family: str = ""  # the page's name for the series, where it is not made from a size's name


GPU, HPC = "gpu-accelerated", "high-performance-compute"
GENERAL, COMPUTE = "general-purpose", "compute-optimized"
V2 = "haswell broadwell skylake-avx512 cascadelake icelake-server"
V5 = "icelake-server sapphirerapids emeraldrapids"

# Azure: folder, commit, page. A series is a size's name without "Standard_" and its number of vCPUs. A general page
# also stands for the series of its generation that differ in disks and memory, which only ever adds candidates.
AZURE_PAGES = [
    (GPU, "999b8d0d06f8", Page("nc", "NCr?", "haswell", "k80", "Azure NC")),
    (GPU, "93d36e44cbf6", Page("ncv2", "NCr?s_v2", "broadwell", "p100", "NCv2")),
    (GPU, "93d36e44cbf6", Page("ncv3", "NCr?s_v3", "broadwell", "v100", "NCv3")),
    (GPU, "2bc777fdc35c", Page("ncast4v3", "NCas_T4_v3", "znver2", "t4", "NCasT4_v3")),
    (GPU, "1dc6d3b8a934", Page("ncadsh100v5", "NCadi?s_H100_v5", "znver4", "h100", "NCads_H100_v5")),
    (GPU, "2bc777fdc35c", Page("nccadsh100v5", "NCCads_H100_v5", "znver4", "h100", "NCCads_H100_v5")),
    (GPU, "1835fae7fc1e", Page("nc-rtxpro6000-bse-v6", "NC.*6000BSE_v6", "graniterapids", "rtxpro6000")),
    (GPU, "93d36e44cbf6", Page("nd", "NDr?s", "broadwell", "p40", "Azure ND")),
    (GPU, "2ec768f91bf9", Page("ndv2", "NDrs_v2", "skylake-avx512", "v100", "NDv2")),
    (GPU, "93d36e44cbf6", Page("ndasra100v4", "NDasr_v4", "znver2", "a100", "ND_A100_v4")),
    (GPU, "93d36e44cbf6", Page("ndma100v4", "NDamsr_A100_v4", "znver2", "a100", "NDm_A100_v4")),
    (GPU, "2bc777fdc35c", Page("ndh100v5", "NDisr?_H100_v5", "sapphirerapids", "h100", "ND_H100_v5")),
    (GPU, "48af4dd82234", Page("nd-h200-v5", "NDisr_H200_v5", "sapphirerapids", "h200", "ND_H200_v5")),
    (GPU, "0f864c9fb268", Page("ndmi300xv5", "NDisr?_MI300X_v5", "sapphirerapids", "mi300x", "ND_MI300X_v5")),
    (GPU, "1dc6d3b8a934", Page("nd-gb200-v6", "NDisr_NDR_GB200_v6", "grace", "gb200", "ND_GB200_v6")),
    (GPU, "4e09f7994b14", Page("nd-gb300-v6", "NDisr_GB300_v6", "grace", "gb300", "ND_GB300_v6")),
    (GPU, "0f864c9fb268", Page("ngadsv620", "NGadm?s_V620_v1", "znver3", "v620", "NGads_V620")),
    (GPU, "0f864c9fb268", Page("nv", "NV", "haswell", "m60", "Azure NV")),
    (GPU, "48af4dd82234", Page("nvv3", "NVs_v3", "broadwell", "m60", "NVv3")),
    (GPU, "93d36e44cbf6", Page("nvv4", "NVas_v4", "znver2", "mi25", "NVv4")),
    (GPU, "1a043fb3a20b", Page("nvadsa10v5", "NVadm?s_A10_v5", "znver3", "a10", "NVadsA10_v5")),
    (GPU, "1dc6d3b8a934", Page("nvadsv710-v5", "NVadm?s_V710_v5", "znver4", "v710", "NVads_V710_v5")),
    (HPC, "7047ed396a10", Page("hbv2", "HBrs_v2", "znver2", family="HBv2")),
    (HPC, "6cbc3082a8e9", Page("hbv3", "HBrs_v3", "znver3", family="HBv3")),
    (HPC, "6cbc3082a8e9", Page("hbv4", "HBr?s_v4", "znver4", family="HBv4")),
    (HPC, "29b40ebcf660", Page("hbv5", "HBrs_v5", "znver4", family="HBv5")),
    (HPC, "6cbc3082a8e9", Page("hx", "HXr?s", "znver4", family="Azure HX")),
    (GENERAL, "0f864c9fb268", Page("av2", "Am?_v2", V2, family="Av2")),
    (GENERAL, "1502ca28c5fd", Page("bv1", "B[lm]?s", V2, family="Bv1")),
    (GENERAL, "0f864c9fb268", Page("bsv2", "B[lt]?s_v2", "icelake-server sapphirerapids")),
    (GENERAL, "02773904e1bc", Page("dsv2", "DS?_v2", f"{V2} emeraldrapids")),
    (GENERAL, "1f02b8770ccb", Page("dsv3", "[DE]s?_v3", f"{V2} emeraldrapids")),
    (GENERAL, "0f864c9fb268", Page("ddsv4", "[DE]d?s?_v4", "cascadelake icelake-server")),
    (GENERAL, "1f02b8770ccb", Page("dsv5", "[DE][bl]?d?s?_v5", V5)),
    # The page calls the EPYC 7763 Genoa. The captures of it are Milan's.
    (GENERAL, "1a043fb3a20b", Page("dasv4", "[DE]as?_v4", "znver2 znver3")),
    (GENERAL, "1502ca28c5fd", Page("dasv5", "[DE]ad?s_v5", "znver3 znver4")),
    (COMPUTE, "02773904e1bc", Page("fsv2", "Fs_v2", "skylake-avx512 cascadelake icelake-server emeraldrapids")),
    (COMPUTE, "0eeb1929a473", Page("fx", "FXmds", "cascadelake")),
]
# Series whose CPU is in the summary of their page.
AZURE_SUMMARIES = {"hbv5"}

PAGES = {
    "azure": [page for _, _, page in AZURE_PAGES] + [Page("captures", "HCrs", "", family="Azure HC")],
    "aws": [
        Page("aws-accelerated", "p5", "znver3"),
        Page("aws-accelerated", "p5en", "sapphirerapids"),
        Page("aws-accelerated", "p6-b[23]00", "emeraldrapids"),
        Page("aws-accelerated", "p6e-gb200", "grace", "b200"),
        Page("aws-accelerated", "g7", "graniterapids"),
        Page("aws-guide", "t3|[mr]5d?|i3en", "skylake-avx512 cascadelake"),
        Page("aws-guide", "p4de", "cascadelake"),
        Page("aws-guide", "mac2", "apple-m1"),
        Page("boavizta", "m3", "sandybridge ivybridge"),
    ],
    "google": [
        Page("cluster-toolkit", "a4x-highgpu", "", "gb200"),
        Page("cluster-toolkit", "a4x-maxgpu", "", "gb300"),
        Page("cluster-toolkit", "g4-standard", "", "rtxpro6000"),
    ],
}

# Sizes that the lists lack or miscount, with their number of GPUs. A share of one GPU has no number.
SIZES: dict[str, dict[str, int | None]] = {
    "aws": {"p6e-gb200.36xlarge": 4},
    "azure": {
        "Standard_NCC40ads_H100_v5": 1,
        "Standard_NV24ads_V710_v5": 1,
        "Standard_ND128isr_NDR_GB200_v6": 4,
        "Standard_ND128isr_GB300_v6": 4,
        **{
            f"Standard_NC{cpus}{memory}ds_xl_RTXPRO6000BSE_v6": count
            for cpus, count in {32: None, 64: None, 128: 1, 256: 2, 320: 2}.items()
            for memory in ("", "l")
        },
    },
    "google": {"a4x-highgpu-4g": 4, "a4x-maxgpu-4g-metal": 4} | {f"g4-standard-{cpus}": None for cpus in (6, 12, 24)},
}

SOURCES = {
    "captures": (
        "Spare Cores Inspector, lscpu and nvidia-smi as run on each instance type",
        "https://github.com/SpareCores/sc-inspector-data/tree/804d3c71ddaec2fb0fe443c77b6719bd03a96072/data",
        "CC-BY-SA-4.0",
    ),
    "lists": (
        "Spare Cores, instance types as the clouds' APIs list them",
        "https://github.com/SpareCores/sc-data-dumps/tree/e8749bef991dfd1c531e84f09c2882945064a18d/data/server",
        "CC-BY-SA-4.0",
    ),
    "karpenter": (
        "Karpenter's reference of AWS instance types",
        "https://github.com/aws/karpenter-provider-aws/blob/1d927085dd81a9df9301e613f371dac5b4d16bfe/website/content/en/preview/reference/instance-types.md",
        "Apache-2.0",
    ),
    "boavizta": (
        "Boavizta's export of EC2's instance types, with the processors of each",
        "https://github.com/Boavizta/boaviztapi/blob/15878f045bf06bc6ed685c7266c39f7e8498ab94/boaviztapi/data/utils/complete_AWS_EC2/vantage-export.csv",
        "AGPL-3.0",
    ),
    "cyclenerd": (
        "Nils Knieling's Google Compute Engine machine types",
        "https://github.com/Cyclenerd/google-cloud-compute-machine-types/tree/6df0dc708acd757a325024ea0508e1b32850533d/instances/series",
        "Apache-2.0",
    ),
    "cluster-toolkit": (
        "Google's Cluster Toolkit, machine_mappings.json and the A4X Max blueprint",
        "https://github.com/GoogleCloudPlatform/cluster-toolkit/tree/1047080375afbb44da4b596be314634e7486af4a",
        "Apache-2.0",
    ),
    "aws-accelerated": (
        "Amazon EC2 accelerated computing specifications, as a public repository quoted them on 2026-11-20",
        "https://docs.aws.amazon.com/ec2/latest/instancetypes/ac.html",
        "not seen",
    ),
    "aws-guide": (
        "Amazon EC2 User Guide, the processors of each family",
        "https://github.com/awsdocs/amazon-ec2-user-guide/tree/d289961421fa79447add68ca26e3ec5ae96fdf41/doc_source",
        "CC-BY-SA-4.0",
    ),
} | {
    page.source: (
        f"Azure VM sizes, {page.source} series",
        AZURE.format(
            commit, folder, f"{page.source}-series-{'summary' if page.source in AZURE_SUMMARIES else 'specs'}"
        ),
        "not seen",
    )
    for folder, commit, page in AZURE_PAGES
}
