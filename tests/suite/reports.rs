//! `identify` on reports and logs in any format. The texts are made up, in the layouts of real ones.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use targetdb::devices::{IdentifyOptions, Inventory};
use targetdb::{Catalog, Code, Problem};

use crate::support::repository;

pub fn identify(text: &str) -> Result<Inventory, Problem> {
    Catalog::builtin().identify(text, &IdentifyOptions::default())
}

/// Each device as `2 sm_80`, then each name that is not settled as `?name`.
#[track_caller]
pub fn devices(text: &str) -> String {
    let inventory = identify(text).unwrap_or_else(|problem| panic!("{problem}, in:\n{text}"));
    let devices = inventory.devices.iter().map(|device| format!("{} {}", device.count, device.target));
    let unresolved = inventory.unresolved.iter().map(|one| format!("?{}", one.name));
    devices.chain(unresolved).collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn assert_warns(text: &str, cause: &str) {
    let warnings = identify(text).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.message.contains(cause)), "{warnings:?}, for:\n{text}");
}

struct Sample {
    text: String,
    chips: BTreeSet<String>,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let read = |file: &str| std::fs::read_to_string(repository("tests/fixtures/reports").join(file)).unwrap();
    let sample = |row: &str| {
        let cells: Vec<&str> = row.split('\t').collect();
        Sample { text: read(cells[0]), chips: cells[1].split(' ').map(str::to_owned).collect() }
    };
    read("expected.tsv").lines().skip(2).map(sample).collect()
});

#[test]
fn each_sample_is_read_whole() {
    assert!(SAMPLES.len() > 20);
    for Sample { text, chips } in SAMPLES.iter() {
        let inventory = identify(text).unwrap();
        assert_eq!(&inventory.devices.iter().map(|device| device.chip.clone()).collect::<BTreeSet<_>>(), chips);
        assert_eq!(inventory.unresolved, [], "{text}");
    }
}

#[test]
fn labelled_lines_and_logs_need_no_reader_of_their_own() {
    for (text, expected) in [
        (
            "CPU:\n  Info: 8-core model: AMD Ryzen 7 5700G with Radeon Graphics bits: 64\nGraphics:\n  \
             Device-1: NVIDIA GA106 [GeForce RTX 3060 Lite Hash Rate] driver: nvidia v: 550.107.02\n  \
             API: OpenGL renderer: NVIDIA GeForce RTX 3060/PCIe/SSE2\nAudio:\n  \
             Device-1: NVIDIA GA106 High Definition Audio driver: snd_hda_intel\nNetwork:\n  \
             Device-1: Intel I211 Gigabit Network driver: igb",
            "1 sm_86, 1 znver3",
        ),
        ("  product: TU117M [GeForce GTX 1650 Mobile / Max-Q]\n  vendor: NVIDIA Corporation", "1 sm_75"),
        ("Card: Advanced Micro Devices [AMD/ATI] Tahiti PRO [Radeon HD 7950/8950 OEM / R9 280]", "1 gfx600"),
        (
            "### CPU\nAMD Ryzen 9 7950X3D\n### GPU\nAMD Radeon RX 7600, Radeon Pro W7900",
            "1 gfx1102, 1 gfx1100, 1 znver4",
        ),
        ("- GPU model and memory: 2x 3090 24GB", "2 sm_86"),
        (
            "| Part | Value |\n|---|---|\n| CPU | Core Ultra 7 155H |\n| GPU | Arc A770 16GB |",
            "1 acm-g10, 1 meteorlake",
        ),
        ("显卡：RTX3060 12G，CPU：i5-12400F", "1 sm_86, 1 alderlake"),
        ("ggml_metal_device_init: GPU name:   MTL0 (Apple M3 Max)", "1 apple-m3"),
        ("Processor Information\n\tVersion: AMD EPYC 7451 24-Core Processor", "1 znver1"),
        (
            "*-display\n  description: VGA compatible controller\n  product: 3rd Gen Core processor Graphics Controller",
            "1 ivb",
        ),
        ("Name\tGeForce GTX 1060\nAdapter Type\tGeForce GTX 1060\nAdapter Description\tGeForce GTX 1060", "1 sm_61"),
        ("processor : 0\nCPU implementer : 0x41\nCPU part : 0xd08\nHardware : BCM2835", "1 cortex-a72"),
        ("info:  NVIDIA GeForce GTX 980 Ti:\ninfo:    Vulkan: 1.2.175", "1 sm_52"),
        ("processor - Intel(R) Xeon(R) CPU X3440  @ 2.53GHz", "1 nehalem"),
        ("2023 MacBook 14 inch (M2 Pro)", "1 apple-m2"),
        ("Instance type: g5.12xlarge", "1 sm_86"),
        ("Processor: AMD64 Family 25 Model 33 Stepping 0 AuthenticAMD ~3701 Mhz", "1 znver3"),
        ("SoC: Broadcom BCM2712", "1 cortex-a76:aes+:sha2+"),
        ("RTX 4090\nA100\nH100\nT4\nL4", "1 sm_89, 1 sm_80, 1 sm_90, 1 sm_75, 1 sm_89"),
        ("4x A100\n2 x RTX 4090\nMI300X x8", "4 sm_80, 2 sm_89, 8 gfx942"),
    ] {
        assert_eq!(devices(text), expected, "{text}");
    }
}

#[test]
fn ids_and_capabilities_settle_a_device_or_stand_for_one() {
    for (text, expected) in [
        ("Renderer: Intel(R) UHD Graphics 730 (ID=0x4692)", "1 adl-s"),
        (r#"AdapterInfo { name: "Intel(R) Iris(R) Xe Graphics", vendor: 32902, device: 18086 }"#, "1 adl-p"),
        ("Device ID: 8086-7D45", "1 mtl-u"),
        ("GPU0: VENDOR= 0x10de, DEVICE=0x2520, SUBSYS=0x0a831028", "1 sm_86"),
        ("0  1  0x744c,   33704  38.0°C  9.0W   N/A, N/A, 0   0Mhz    96Mhz  0%", "1 gfx1100"),
        ("Device 0: \"NVIDIA Graphics Device\"\n  CUDA Capability Major/Minor version number:    12.0", "1 sm_120"),
        ("device: 0, GPU Compute Capability: 7.5, Driver API Version: 12.0, Runtime API Version: 11.7", "1 sm_75"),
        ("Highest compute capability among GPUs detected: 8.6", "1 sm_86"),
        // HIP gives AMD's GPUs a compute capability too.
        ("Device 0: AMD Radeon RX 7900 XTX, compute capability 11.0", "1 gfx1100"),
    ] {
        assert_eq!(devices(text), expected, "{text}");
    }
}

#[test]
fn numbered_devices_add_up_and_repeated_lines_do_not() {
    let device = |number: u8| format!("Created device -> device: {number}, name: NVIDIA GeForce RTX 3090\n");
    assert_eq!(devices(&[device(0), device(1), device(0), device(1)].concat()), "2 sm_86");
    let two_interfaces = "* Device #1: GeForce RTX 3080, 80MCU\nOpenCL Platform #1\n* Device #2: GeForce RTX 3080";
    assert_eq!(devices(two_interfaces), "1 sm_86");
}

#[test]
fn blocks_that_differ_in_a_number_an_address_or_a_uuid_add_up() {
    for block in [
        "*-display\n  product: GV100GL [Tesla V100 SXM2 16GB]\n  physical id: 0\n  bus info: pci@0000:0N:00.0\n",
        "{\"cardN\": {\"Card series\": \"Tesla V100\"}}\n",
        "uuid: GPU-N41f9601-2307\nname: Tesla V100\nchip_index: 0\n",
    ] {
        let text: String = ["1", "2", "3"].iter().map(|number| block.replace('N', number)).collect();
        assert_eq!(devices(&text), "3 sm_70", "{text}");
    }
}

#[test]
fn counts_are_read_as_people_write_them() {
    for value in
        ["4x A100", "A100 (4x)", "A100 ×4", "four A100", "4张 A100", "4 NVIDIA A100", "A100\nNumber of GPUs: 4"]
    {
        assert_eq!(devices(&format!("GPU: {value}")), "4 sm_80", "{value}");
    }
    assert_eq!(devices("CPU: Xeon E5-2680 v4 x2"), "2 broadwell");
    assert_eq!(devices("number_of_nodes: 8\naccelerators_per_node: 4\naccelerator_model_name: H100"), "32 sm_90");
    assert_warns("GPU count: 8\nGPU: A100, H100", "counts 8 GPUs but lists 2");
}

#[test]
fn what_is_built_for_or_is_a_host_is_no_device() {
    for noise in [
        "The current PyTorch install supports CUDA capabilities sm_50 sm_60 sm_70.",
        "nvcc -gencode arch=compute_80,code=sm_80 a.cu",
        "AMDGPU_TARGETS=gfx906",
        "x86/cpu: User Mode Instruction Prevention (UMIP) activated",
        "            CPU0       CPU1",
        "me@a100:~/h100$ ls /opt/mi300x/lib",
        "Hostname: fiji",
        "(II) intel: Driver for Intel Integrated Graphics Chipsets: i810,\n\tHD Graphics 4600, Iris Graphics 5100,\n\tHD Graphics 530",
        "- [ ] RTX 4090\n<!-- Example: GPU: RTX 3080 -->",
        "idxd 0000:6a:01.0: Intel(R) Accelerator Device (v100)",
        "ata1.00: ATA-8: ST750LX003-1AC154, SM12, max UDMA/133",
        "Core 2\nBAR1 Memory Usage\nversion: A40\nCurrent Mode: 1920 x 1080 (32 bit)",
        "CPU0: Thermal monitoring enabled (TM1)",
        "70\t00 00 00 00 61 49 00 00 10 B4 02 00 E1 8D 64 00",
        "Host: a100",
        "Content-Type: audio/L16",
        "Name: Killer E2200 Gigabit Ethernet Controller",
        "Machine: M2 slot\nlimits: cpu=500m elapsed=2060s\nListening at port 3080",
        "This is on a ThinkPad T400 and a Latitude E5450.",
        "GPU core clock: 1500 MHz, Power limit: 70 W",
        "PyTorch Lightning finds the GPU",
        "Device-2: MediaTek MT7921 802.11ax Wireless Network Adapter",
        "The office in Milan has moved to Rome.",
        "system_info: CPU : SSE3 = 1 | AVX = 1",
        "Use arc4random on sparc64 if it is there.",
        "Motherboard: ASUS B550",
        "\tGPU0\tGPU1\tNIC0\nGPU0\t X \tNV18\tPIX\nGPU1\tNV18\t X \tPIX",
        "| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |",
    ] {
        assert_eq!(devices(&format!("GPU: Tesla T4\n{noise}\n")), "1 sm_75", "{noise}");
    }
}

#[test]
fn what_seems_a_device_and_is_not_settled_is_reported() {
    for (line, name) in [
        ("GPU: GeForce RTX 9090", "GeForce RTX 9090"),
        ("GPU: B900", "B900"),
        ("  .oy/     GPU: Glenfly Arise 1020", "Glenfly Arise 1020"),
        ("GL_RENDERER: Mali-G610", "Mali-G610"),
        ("OpenGL renderer: AMD Radeon Graphics", "AMD Radeon Graphics"),
        ("It works for a friend of mine on his 4090.", "4090"),
        ("also tested: a100", "a100"),
        ("It is slower than a Vega 64 was.", "Vega 64"),
        ("RTX 4090: 120 tokens/s", "RTX 4090"),
        ("Godot v4.2.1 - X11 - RENOIR (radeonsi, renoir, LLVM 15.0.7)", "RENOIR"),
        ("Other GPU: [e.g. RTX 3090]", "RTX 3090"),
        ("pci 0000:00:02.0: [8086:0046] type 00 class 0x030000", "8086:0046"),
        ("OpenGL renderer string: Mesa DRI Intel Ironlake Mobile", "Mesa DRI Intel Ironlake Mobile"),
        ("Configured with: ../configure --with-cpu=power9", "power9"),
        ("CPU0: AMD EPYC", "AMD EPYC"),
        ("This library requires at least an H100.", "H100"),
    ] {
        assert_eq!(devices(&format!("GPU: Tesla T4\n{line}\n")), format!("1 sm_75, ?{name}"));
    }
    assert_warns("I have a GTX 1080 Ti in my desktop.", "only mentioned");
}

#[test]
fn a_device_that_the_writer_has_counts_beside_one_that_is_stated() {
    for (sentence, expected) in [
        ("I also have a P40 in this machine.", "1 sm_61"),
        ("It is the same when I build it on my RX 580.", "1 gfx803"),
        ("Tested on a GTX 1080 and it fails too.", "1 sm_61"),
        ("crashes with 5090", "1 sm_120"),
        ("We trained on 8xA100 for two days.", "8 sm_80"),
        ("We use H100s in production.", "1 sm_90"),
        ("I think that a P40 is slower.", "?P40"),
        ("I don't have a P40 to try it on.", "?P40"),
        ("If you run it on a P40, tell us.", "?P40"),
        ("It requires a machine with a P40.", "?P40"),
    ] {
        assert_eq!(devices(&format!("GPU: Tesla T4\n{sentence}")), format!("1 sm_75, {expected}"), "{sentence}");
    }
    assert_warns("GPU: Tesla T4\nI also have a P40.", "`P40` is only mentioned");
    assert_eq!(devices("We meet the requirements:\n- Ryzen 7 1700X\n- GTX 1080"), "1 sm_61, 1 znver1");
}

#[test]
fn names_are_found_as_people_and_programs_write_them() {
    for (text, expected) in [
        ("It hangs on an M1 MacBook Air.", "1 apple-m1"),
        ("Slow on M2Max", "1 apple-m2"),
        ("- 13900K\n- 3060\n- 64GB DDR5", "1 sm_86, 1 raptorlake"),
        ("我的显卡是RTX3060，处理器是i5-12400F，运行时报错", "1 sm_86, 1 alderlake"),
        ("Видеокарта: 3060\nПроцессор: 5600X", "1 sm_86, 1 znver3"),
        ("GPU/Driver: 6600 XT / 23.1", "1 gfx1032"),
        ("CPU: Core i7 - 10700K", "1 skylake"),
        ("GPU [e.g. GTX 1080]: RTX 3060", "1 sm_86"),
        ("Hardware: 2x3090", "2 sm_86"),
        ("Build CPU brand: Intel Xeon E5-2680 v4", "1 broadwell"),
        ("System uname: Linux-6.1.57-x86_64-AMD_Ryzen_9_5950X_16-Core_Processor-with-glibc2.37", "1 znver3"),
        ("CPU:\n  Info: 6-core model: AMD Ryzen 5\n    5600X bits: 64", "1 znver3"),
        ("Graphics: Device-1: Intel 4th Gen Core Processor Integrated Graphics driver: i915", "1 hsw"),
        ("Device #1: Ellesmere, 3264/4096 MB allocatable", "1 gfx803"),
        ("driver: amdgpu\nname: Raphael", "1 gfx1036"),
        ("- [7] AMD 'AMD Radeon Graphics (RADV RENOIR)' (Integrated GPU)\nGPU: T4", "1 gfx90c, 1 sm_75"),
        ("[0.0] Booting Linux on physical CPU 0x0000000000 [0x410fd083]", "1 cortex-a72"),
        ("CPU:total 8 (4 cores per cpu) family 6 model 60 stepping 3, cmov", "1 haswell"),
        ("vendor: 'NVIDIA Corporation',\nmodel: 'Device 2684',", "1 sm_89"),
        ("{\"card0\": {\"GPU ID\": \"0x73df\"}}", "1 gfx1031"),
        ("<li><b>CPU:</b> Ryzen&nbsp;5 5600</li><li><b>GPU:</b> RX 6600</li>", "1 gfx1032, 1 znver3"),
        ("cpu: AMD Ryzen 7 7840HS w/ Radeon 780M Graphics", "1 gfx1103, 1 znver4"),
        ("SoC: RK3399", "1 cortex-a53:aes+:sha2+, 1 cortex-a72:aes+:sha2+"),
    ] {
        assert_eq!(devices(text), expected, "{text}");
    }
}

#[test]
fn code_names_other_makers_and_bare_brands_are_reported() {
    for (line, name) in [
        ("\"name\": \"Raphael\",", "Raphael"),
        ("Platform: linux-ubuntu22.04-zen2", "zen2"),
        ("It is the same for Sapphire Rapids machines.", "Sapphire Rapids"),
        ("Linksys router - Marvell 88F6192", "Marvell 88F6192"),
        ("MTT S80", "MTT S80"),
        ("device info: TPU v4-8", "TPU v4-8"),
        ("Intel 12th Gen CPU", "Intel 12th Gen CPU"),
        ("It picks the intel integrated video card at times.", "intel integrated video card"),
        ("The host is an old Xeon.", "Xeon"),
        ("It is the same for Apple Silicon.", "Apple Silicon"),
        ("chip: mt6719", "mt6719"),
        ("same here, 6800xt, mesa 23", "6800xt"),
        ("The iGPU is Intel.", "Intel"),
        ("Works with a Killer E2200 too.", "E2200"),
        ("Same issue, 3070 here.", "3070"),
        ("my gpu is 6600", "6600"),
        ("CPU: ARMv8 Processor rev 1 (v8l)", "ARMv8 Processor rev 1 (v8l)"),
    ] {
        assert_eq!(devices(&format!("GPU: Tesla T4\n{line}\n")), format!("1 sm_75, ?{name}"));
    }
    // The text shows what these are about.
    assert_eq!(devices("GPU: Tesla T4\nIt is the only NVIDIA card in a Turing server."), "1 sm_75");
    assert_eq!(devices("GPU: gfx1151\nIt fails on my AMD Strix Halo."), "1 gfx1151");
}

#[test]
fn sockets_and_hosts_add_up() {
    for socket in [
        "*-cpu:N\n  description: CPU\n  product: AMD EPYC 7451 24-Core Processor\n  bus info: cpu@N\n",
        "Processor Information\n\tSocket Designation: CPU N\n\tVersion: AMD EPYC 7451 24-Core Processor\n",
    ] {
        assert_eq!(devices(&[socket.replace('N', "0"), socket.replace('N', "1")].concat()), "2 znver1", "{socket}");
    }
    for line in ["Jan  5 10:00:00 nodeN job[7]: Device 0: Tesla T4\n", "[nodeN:4242] Device 0: Tesla T4\n"] {
        let log: String = ["1", "2", "1", "3"].iter().map(|number| line.replace('N', number)).collect();
        assert_eq!(devices(&log), "3 sm_75", "{log}");
    }
}

#[test]
fn html_and_pivot_tables_are_inventories() {
    let html = "<table>\n<tr><th>Host</th><th>GPU</th><th>Count</th></tr>\n<tr>\n <td>n1</td>\n <td><b>A100</b></td>\n \
                <td>8</td>\n</tr>\n<tr><td>n2</td><td>H100</td><td>4</td></tr>\n</table>";
    assert_eq!(devices(html), "8 sm_80, 4 sm_90");
    let pivot = "site,A100,H100,B900,Total\neast,8,0,1,9\nwest,4,16,,20\nTotal,12,16,1,29";
    assert_eq!(devices(pivot), "12 sm_80, 16 sm_90, ?B900");
    assert_warns(pivot, "a column for each model");
    assert_eq!(devices("NODELIST  NODES  AVAIL_FEATURES\nn[1-4]  4  amd,epyc,7713"), "4 znver3");
}

#[test]
fn a_cpu_settles_the_name_of_its_own_gpu() {
    let text = "CPU: Core i7-1165G7\nGPU: Intel Iris Xe Graphics";
    assert_eq!(devices(text), "1 tgllp, 1 tigerlake");
    assert_warns(text, "is taken for the tgllp in the Core i7-1165G7");
    assert_eq!(devices("CPU: EPYC 7763\nGPU: Intel Iris Xe Graphics"), "1 znver3, ?Intel Iris Xe Graphics");
}

#[test]
fn a_name_that_disagrees_with_a_gfx_name_shows_an_override() {
    for text in [
        "Device 0: AMD Radeon RX 6600, gfx1030 (0x1030), VMM: no",
        "GPU: Radeon RX 6600\nHSA_OVERRIDE_GFX_VERSION=10.3.0\ngpu_type=gfx1030",
    ] {
        assert_eq!(devices(text), "1 gfx1032");
        assert_warns(text, "HSA_OVERRIDE_GFX_VERSION");
    }
}

#[test]
fn software_is_what_the_text_states() {
    let text = "\
PyTorch version: 2.6.0+cu124
CUDA used to build PyTorch: 12.4
ROCM used to build PyTorch: N/A
OS: Ubuntu 22.04.4 LTS (x86_64)
GCC version: (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0
Clang version: 14.0.0-1ubuntu1.1
Python version: 3.10.12 (main, Nov 20 2023, 15:14:05) [GCC 9.4.0] (64-bit runtime)
CUDA runtime version: 12.1.105
GPU 0: NVIDIA A10G
Nvidia driver version: 535.183.01
[pip3] flash_attn==2.7.4
vllm requires CUDA 11.8";
    let expected = json!({
        "driver": "535.183.01", "driver_cuda": null, "cuda": "12.1.105", "rocm": null,
        "os": "Ubuntu 22.04.4 LTS (x86_64)", "python": "3.10.12",
        "compilers": ["gcc@11.4.0", "clang@14.0.0"], "packages": ["torch@2.6.0+cu124", "flash-attn@2.7.4"],
    });
    assert_eq!(json!(identify(text).unwrap().software), expected);

    for (line, field, value) in [
        ("| NVIDIA-SMI 550.54.15   Driver Version: 550.54.15   CUDA Version: 12.4 |", "driver_cuda", Some("12.4")),
        ("Driver Version: 525.85.12\nCUDA Version: 12.0", "driver_cuda", None),
        ("CUDA Driver Version / Runtime Version   12.4 / 12.1", "driver_cuda", Some("12.4")),
        ("CUDA Driver Version / Runtime Version   12.4 / 12.1", "cuda", Some("12.1")),
        ("Cuda compilation tools, release 12.8, V12.8.93", "cuda", Some("12.8")),
        ("Driver Version:  4.6.0 NVIDIA 535.113.01", "cuda", None),
        ("Driver Version: 31.0.15.3623", "driver", Some("536.23")),
        ("Driver Version: 31.0.101.5186", "driver", None),
        ("(--) NVIDIA(GPU-0): DFP-0: 165.0 MHz maximum pixel clock", "driver", None),
        ("<driver_version>515.105.01</driver_version>", "driver", Some("515.105.01")),
        ("CUDA 11.8 works\nCUDA version: 12.1", "cuda", Some("12.1")),
        ("Device-2: Tesla T4 vendor: Dell driver: nvidia\n  v: 575.64.05", "driver", Some("575.64.05")),
        ("### ROCm Version\n\n6.1.0", "rocm", Some("6.1.0")),
        ("HIP runtime version: 6.3.42131", "rocm", Some("6.3")),
        ("ROCk module version 6.10.5 is loaded", "rocm", None),
        ("ROCM used to build PyTorch: N/A OS: Ubuntu 22.04.3 LTS", "rocm", None),
        ("driverInfo = 470.103.01", "driver", Some("470.103.01")),
        ("YOLOv8.0.20 Python-3.8.10 torch-1.13.1+cu116", "python", Some("3.8.10")),
        ("### Operating System\nDebian 12", "os", Some("Debian 12")),
    ] {
        let software = json!(identify(&format!("GPU: Tesla T4\n{line}")).unwrap().software);
        assert_eq!(software[field].as_str(), value, "{line}");
    }
}

#[test]
fn a_packages_second_version_is_reported() {
    let text = "GPU: Tesla T4\ntorch==2.1.0\nnumpy==1.26.4\ntorch==2.4.0";
    assert_eq!(identify(text).unwrap().software.packages, ["torch@2.1.0", "numpy@1.26.4"]);
    assert_warns(text, "also states torch@2.4.0");
    assert!(identify("GPU: Tesla T4\ntorch==2.1.0\ntorch==2.1.0+cu121").unwrap().warnings.is_empty());
}

#[test]
fn a_text_past_a_limit_is_refused() {
    let different: String = (0..2_001).map(|number| format!("GPU: GeForce RTX 9{number:04}\n")).collect();
    let problem = identify(&different).unwrap_err();
    assert!(problem.code() == Code::TooLarge && problem.to_string().contains("2000 different devices"), "{problem}");
    let lspci: String = (0..12_000).map(|domain| format!("{domain:04x}:03:00.0 0300: 10de:2204\n")).collect();
    assert_eq!(devices(&lspci), "12000 sm_86");
    assert_eq!(devices(&"Tesla T4\n".repeat(5_000)), "5000 sm_75");
}

/// No sample has these.
const SECOND_DEVICES: [(&str, &str); 8] = [
    ("NVIDIA GeForce GTX 980", "sm_52"),
    ("Tesla K80", "sm_37"),
    ("H200", "sm_90"),
    ("AMD Instinct MI100", "gfx908"),
    ("MI300X", "gfx942"),
    ("Intel Arc A380", "acm-g11"),
    ("AMD EPYC 7742", "znver2"),
    ("GeForce RTX 9090", "none"),
];

const NEW_LINES: [&str; 10] = [
    "{}: 12 ms",
    "{}",
    "2x {}",
    "GPU: {}",
    "Device 7: {}",
    "| other | {} |",
    "  \"name\": \"{}\",",
    "[info] found {} on the bus",
    "I also have a {} in this machine.",
    "node9,{},2",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The device goes on a line of its own anywhere, or at the end of any line.
    #[test]
    fn a_second_device_never_goes_unnoticed(
        sample in any::<Index>(),
        line in any::<Index>(),
        (name, chip) in select(&SECOND_DEVICES[..]),
        form in select([&NEW_LINES[..], &[", {}", " and {}", " + {}", "; {}"]].concat()),
    ) {
        let text = &sample.get(&SAMPLES).text;
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let at = line.index(lines.len());
        if NEW_LINES.contains(&form) {
            lines[at].push('\n');
        } else {
            // What is typed at a prompt is a command.
            prop_assume!(!lines[at].contains(":\\") && !lines[at].contains("$ "));
        }
        lines[at].push_str(&form.replace("{}", name));
        let changed = lines.join("\n");

        // An error is no silence.
        if let Ok(after) = identify(&changed) {
            let is_found = after.devices.iter().any(|device| device.chip == chip);
            let model = name.rsplit(' ').next().unwrap();
            let is_reported = after.warnings.iter().any(|warning| warning.message.contains(model));
            prop_assert!(is_found || is_reported, "{name} is lost in `{}`", lines[at]);
        }
    }
}
