//! CPUs as their kernels show them, and hypervisors' CPU types. The texts are written here, in the tools' layouts.

use serde_json::Value;

use crate::support::{Ran, command, fails, finish, json, out, repository, run, strings};

const X86_64: &str = "fpu de pse tsc msr pae mce cx8 apic sep cmov clflush mmx fxsr sse sse2 syscall nx lm pni cx16";
const V2: &str = "ssse3 sse4_1 sse4_2 popcnt lahf_lm";
const V4: &str = "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave avx512f avx512bw avx512cd avx512dq avx512vl";
const ARMV8_2: &str = "fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp asimdrdm lrcpc dcpop asimddp";
const ARM32: &str = "half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt vfpd32 lpae evtstrm crc32";

fn x86(vendor: &str, family: u32, model: u32, name: &str, flags: &str) -> String {
    format!(
        "processor : 0\nvendor_id : {vendor}\ncpu family : {family}\nmodel : {model}\nmodel name : {name}\n\
         flags : {flags}\n"
    )
}

fn arm(implementer: &str, part: &str, flags: &str) -> String {
    format!("processor : 0\nFeatures : {flags}\nCPU implementer : {implementer}\nCPU part : {part}\n")
}

fn riscv(isa: &str, core: &str) -> String {
    format!("processor : 0\nhart : 1\nisa : {isa}\nmmu : sv39\nuarch : {core}\n")
}

fn identify(text: &str) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    finish(command().args(["identify", "--format", "json"]).arg(file.path()))
}

/// Each device's target and arch, and then each warning's code.
#[track_caller]
fn observed(text: &str) -> String {
    let ran = identify(text);
    assert_eq!(ran.code, 0, "{text}: {}", ran.stderr);
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
    let mut words = Vec::new();
    for device in answer["devices"].as_array().unwrap() {
        words.extend([&device["target"], &device["arch"]]);
    }
    words.extend(answer["warnings"].as_array().unwrap().iter().map(|warning| &warning["code"]));
    words.iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn flags_outrank_a_made_up_model() {
    let qemu = |flags: &str| x86("AuthenticAMD", 15, 107, "QEMU Virtual CPU version 2.5+", flags);
    assert_eq!(observed(&qemu(X86_64)), "x86-64 x86_64 unknown_model");
    assert_eq!(observed(&qemu(&format!("{X86_64} {V2} aes"))), "x86-64-v2 x86_64 unknown_model");
    assert_eq!(observed(&x86("GenuineIntel", 15, 6, "Common KVM processor", X86_64)), "x86-64 x86_64 unknown_model");
    assert_eq!(identify(&qemu("fpu cx8 ...")).code, 3);

    // QEMU's first Ice Lake type has the id of an Atom.
    let ice_lake = x86("GenuineIntel", 6, 134, "Intel Xeon Processor", &format!("{X86_64} {V2} {V4}"));
    assert_eq!(observed(&ice_lake), "x86-64-v4 x86_64 unknown_model");

    let baseline = "aarch64-generic:aes+:crc+:dotprod+:fullfp16+:lse+:rcpc+:rdm+:sha2+ aarch64 unknown_model";
    assert_eq!(observed(&arm("0x61", "0x000", ARMV8_2)), baseline);
    assert_eq!(observed(&arm("0x41", "0xd08", ARMV8_2)), baseline);
    assert_eq!(observed(&arm("0x99", "0x123", ARMV8_2)), baseline);
    assert_eq!(observed(&format!("Architecture: aarch64\nModel name: -\nFlags: {ARMV8_2}\n")), baseline);
}

#[test]
fn bitness_and_byte_order_decide_the_arch() {
    let atom = "fpu cx8 cmov mmx fxsr sse sse2 nx pni ssse3 movbe lahf_lm";
    assert_eq!(observed(&x86("GenuineIntel", 6, 28, "Intel(R) Atom(TM) CPU N270", atom)), "bonnell:cx16- i686");
    let sempron = "fpu cx8 cmov mmx fxsr sse sse2 syscall nx mmxext 3dnowext 3dnow";
    assert_eq!(observed(&x86("AuthenticAMD", 15, 28, "AMD Sempron(tm) Processor 3100+", sempron)), "k8:prfchw- i686");
    assert_eq!(observed(&arm("0x41", "0xd08", ARM32)), "cortex-a72:aes-:sha2- arm");
    for (lscpu, expected) in [
        ("Architecture: ppc64\nByte Order: Big Endian\nModel name: POWER8 (architected)", "pwr8 powerpc64"),
        ("Architecture: ppc64le\nByte Order: Little Endian\nModel name: POWER8 (raw)", "pwr8 powerpc64le"),
        ("Architecture: armv7l\nModel name: Cortex-A53", "cortex-a53 arm"),
        ("Architecture: i686\nVendor ID: AuthenticAMD\nCPU family: 25\nModel: 1", "znver3 i686"),
        ("Architecture: ppc64\nprocessor : 0\ncpu : POWER9, altivec supported", "pwr9 powerpc64"),
        ("Architecture: aarch64\nVendor ID: AuthenticAMD\nCPU family: 25\nModel: 1", "znver3 x86_64 tools_disagree"),
    ] {
        assert_eq!(observed(lscpu), expected, "{lscpu}");
    }
    assert_eq!(identify("Architecture: aarch64_be\nByte Order: Big Endian\nModel name: Cortex-A53").code, 3);
    // A terminal cut this list before `lm`.
    assert_eq!(observed(&x86("AuthenticAMD", 25, 1, "AMD EPYC", "fpu vme de pse cx8 apic cmov")), "znver3 x86_64");
}

#[test]
fn listed_options_are_on() {
    assert_eq!(observed(&arm("0x41", "0xd0c", ARMV8_2)), "neoverse-n1:aes+:sha2+ aarch64");
    assert_eq!(out("runs neoverse-n1 --on neoverse-n1:aes+:sha2+ -t clang@22 --get how"), "native");
    assert_eq!(observed(&riscv("rv64imafdc_zicntr_zba_zbb", "sifive,u74-mc")), "sifive-u74:zba+:zbb+:zicntr+ riscv64");

    // Two machines of one chip keep their own features.
    let two = arm("0x41", "0xd08", "fp asimd crc32") + &arm("0x41", "0xd08", "fp asimd crc32 aes pmull sha1 sha2");
    assert_eq!(observed(&two), "cortex-a72:aes-:sha2- aarch64 cortex-a72:aes+:sha2+ aarch64");
}

#[test]
fn an_unknown_riscv_core_is_its_isa_string() {
    let gc = "generic-rv64:a+:c+:d+:f+:m+:zcd+:zicsr+:zifencei+";
    // This V is a draft.
    assert_eq!(observed(&riscv("rv64imafdcvsu", "acme,old")), format!("{gc} riscv64 unknown_model"));
    assert_eq!(observed(&riscv("rv64imafdcvsu", "thead,c910")), "xt-c910 riscv64");
    assert_eq!(observed(&riscv("rv64gc_sstc", "acme,one")), format!("{gc} riscv64 unknown_model"));
    let vector = observed(&riscv("rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_v1p0_zba1p0_zve32x1p0", "acme,two"));
    assert!(vector.contains(":m+:v+:zba+:"), "{vector}");

    for toolchain in ["clang@22", "gcc@12"] {
        let flags = out(&format!("resolve {gc}:zbb+ -t {toolchain} --get flags"));
        assert!(flags.contains("-march=rv64imafdc_") && flags.ends_with("_zbb -mabi=lp64d"), "{flags}");
    }
    assert_eq!(run(&format!("resolve {gc} -t clang@22 --exact")).code, 5);
}

#[test]
fn a_guests_type_has_just_its_own_features() {
    for (name, target) in [
        ("kvm64", "x86-64:cx16+:sse3+"),
        ("x86-64-v2-AES", "x86-64-v2:aes+"),
        ("Haswell-noTSX", "haswell:aes+:rtm-"),
        ("Haswell-v1", "haswell:aes+:rtm+"),
        ("EPYC-Rome", "znver2:mwaitx-:rdpru-"),
        ("kvm64:sse3-:popcnt+", "x86-64:cx16+:popcnt+:sse3-"),
        ("Haswell", "haswell"),
        ("Icelake-Server", "icelake-server"),
        ("x86-64-v3", "x86-64-v3"),
    ] {
        assert_eq!(out(&format!("lookup {name} --get target")), target, "{name}");
        assert!(!run(&format!("lookup {name}")).stderr.contains("was not read"), "{name}");
    }
    assert_eq!(out("lookup kvm32 --get arch"), "i686");
    assert_eq!(strings(&json("resolve qemu64 -t gcc")["flags"]), ["-march=x86-64", "-mcx16", "-msahf", "-msse3"]);
    assert_eq!(run("runs x86-64-v2 --on kvm64").code, 1);
}

#[test]
fn flags_for_a_guests_type_enable_only_what_qemu_reports() {
    let table = std::fs::read_to_string(repository("data/imported/guest_cpus/guest_cpus.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let types: Vec<_> = rows.filter(|row| row[0].contains("-v") && !row[0].starts_with("x86-64")).collect();
    assert!(types.len() > 80);
    let names: Vec<&str> = types.iter().map(|row| row[0]).collect();
    let answers = json(&format!("resolve {}", names.join(" ")));
    for (row, answer) in types.iter().zip(answers["items"].as_array().unwrap()) {
        // CPUID has no flag for the long NOP, and a 32-bit type does not use its chip's 64-bit mode.
        let reported: Vec<&str> = row[2].split(' ').chain(["nopl", "64bit"]).collect();
        let mut enabled = strings(&answer["features"]);
        enabled.retain(|feature| !reported.contains(feature));
        assert!(enabled.is_empty(), "{}: {enabled:?}", row[0]);
    }
}

#[test]
fn a_plan_suits_every_core_of_a_chip() {
    let list = |args: &[&str]| finish(command().arg("plan").args(args).args(["--get", "list"])).stdout;
    assert_eq!(list(&["Snapdragon 8 Gen 1"]), "cortex-a510:aes+:mte-:sha2+:sha3+:sm4+:sve-:sve-bitperm-:sve2-\n");
    assert_eq!(list(&["RK3588", "neoverse-v1", "--goal", "fastest"]), "cortex-a55,neoverse-v1\n");
    assert_eq!(out("plan cortex-a53 H100 --arch arm --get arm.list"), "cortex-a53:aes-:sha2-");
    fails("plan znver4 --arch arm", 2, "no CPU here runs arm code");
}
