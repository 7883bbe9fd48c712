//! Microcontrollers by part number.

use serde_json::Value;

use crate::support::{Ran, command, finish, json, out, strings};

fn ask(question: &str, name: &str) -> Ran {
    finish(command().args([question, name, "--format", "json"]))
}

fn answer(question: &str, name: &str) -> Value {
    let ran = ask(question, name);
    assert_eq!(ran.code, 0, "{name}: {}{}", ran.stdout, ran.stderr);
    serde_json::from_str(&ran.stdout).unwrap()
}

#[track_caller]
fn refuses(name: &str, code: i32, cause: &str) {
    let ran = finish(command().args(["resolve", name]));
    assert!(ran.code == code && ran.stderr.contains(cause), "{name}: {} {}{}", ran.code, ran.stdout, ran.stderr);
}

#[test]
fn a_part_number_gives_its_core_and_options() {
    for (name, target) in [
        ("STM32F407VGT6", "cortex-m4:vfp4d16sp+"),
        ("stm32f407xx", "cortex-m4:vfp4d16sp+"),
        ("ST STM32 F103C8T6TR", "cortex-m3"),
        ("STM32F746NGH6", "cortex-m7:fp-armv8d16sp+:fp64-"),
        ("STM32WLE5JCI6", "cortex-m4:fpregs-"),
        ("nRF52840-QIAA-R", "cortex-m4:vfp4d16sp+"),
        ("nRF52810_xxAA", "cortex-m4:fpregs-"),
        ("ATSAMD51J19A-AU", "cortex-m4:vfp4d16sp+"),
        ("SAM D21", "cortex-m0plus"),
        ("MIMXRT1062DVL6B", "cortex-m7:fp-armv8d16+"),
        ("NXP i.MX RT1062", "cortex-m7:fp-armv8d16+"),
        ("LPC55S16", "cortex-m33:dsp+:fp-armv8d16sp+"),
        ("LPC1768FBD100/551", "cortex-m3"),
        ("MK20DX256VLH7", "cortex-m4:fpregs-"),
        ("TM4C123GH6PMI", "cortex-m4:vfp4d16sp+"),
        ("CC2640R2F", "cortex-m3"),
        ("Raspberry Pi RP2040", "cortex-m0plus"),
        ("ESP32-C3-WROOM-02", "rv32imc:zicsr+:zifencei+"),
        ("ESP32 C6", "rv32imac:zicsr+:zifencei+"),
    ] {
        let found = answer("lookup", name);
        assert_eq!(found["target"], target, "{name}");
        assert_eq!(found["warnings"].as_array().unwrap().len(), 0, "{name}");
    }
}

#[test]
fn only_a_known_fpu_gets_hard_float() {
    for (name, is_hard) in [("STM32F407VGT6", true), ("nRF9160-SICA", true), ("nRF52810", false), ("CC3220SF", false)] {
        let resolved = answer("resolve", name);
        assert_eq!(strings(&resolved["features"]).contains(&"fpregs"), is_hard, "{name}");
        assert_eq!(resolved["triple"].as_str().unwrap().ends_with("eabihf"), is_hard, "{name}");
        assert_eq!(resolved["warnings"].as_array().unwrap().len(), 0, "{name}");
    }
    assert!(!strings(&answer("resolve", "STM32F746NGH6")["features"]).contains(&"fp64"));
}

#[test]
fn a_risc_v_part_is_built_for_bare_metal() {
    let flags = out("resolve ESP32-C3FH4 -t clang@22 --get flags");
    assert!(flags.contains("-elf ") && flags.contains("-march=rv32imc") && flags.contains("_zicsr"), "{flags}");
    assert!(out("resolve ESP32-P4 -t clang@22 --get flags").contains("-mabi=ilp32f"));
    assert_eq!(out("resolve ESP32-C6 -t rustc --get triple"), "riscv32imac-unknown-none-elf");
    assert!(out("plan ESP32-C3-MINI-1,ESP32-C6 -t clang@22 --get flags").contains("-elf "));
}

#[test]
fn a_part_with_several_kinds_of_core_says_so() {
    refuses("STM32H745ZIT6", 4, "give `STM32H745 Cortex-M4` or `STM32H745 Cortex-M7`");
    refuses("nRF5340-QKAA", 4, "`nRF5340 application` or `nRF5340 network`");
    refuses("RP2350B", 4, "`RP2350 cortex-m33` or `RP2350 rp2350-hazard3`");
    for (name, target) in [
        ("STM32H745ZIT6 M4", "cortex-m4:vfp4d16sp+"),
        ("STM32H745ZI_CM7", "cortex-m7:fp-armv8d16+"),
        ("STM32WL55JC (Cortex-M0+)", "cortex-m0plus"),
        ("nrf5340/cpunet", "cortex-m33:dsp-:fpregs-"),
        ("LPC55S69JBD100_cm33_core0", "cortex-m33:dsp+:fp-armv8d16sp+"),
        ("RP2350B RISC-V", "rp2350-hazard3"),
    ] {
        assert_eq!(answer("lookup", name)["target"], target, "{name}");
    }
    assert_eq!(out("lookup RP2350B --arch arm --get target"), "cortex-m33:dsp+:fp-armv8d16sp+");
    assert!(json("resolve nRF54L15")["warnings"].to_string().contains("RISC-V FLPR"));
}

#[test]
fn a_part_with_no_back_end_says_so() {
    for name in ["ESP32", "ESP32-WROOM-32E", "ESP32-S3-WROOM-1-N16R8", "ESP32-S3-1", "ESP8266EX"] {
        refuses(name, 5, "Xtensa");
    }
    for name in ["ATmega328P-AU", "attiny85", "AVR128DA48"] {
        refuses(name, 5, "AVR, for which");
    }
}

#[test]
fn nothing_that_may_change_the_core_is_skipped() {
    for name in [
        "ESP32-C7",
        "ESP32-C33",
        "nRF528401",
        "STM32F4079",
        "STM32F407QQT6",
        "STM32F407VG_CM7",
        "STM32F407VG nRF52810",
        "nRF52840-nRF52810",
        "nRF52840/A100",
        "LPC17680",
    ] {
        refuses(name, 3, "unknown device");
    }
    refuses("STM32F470VGT6", 3, "STM32F4");
}

#[test]
fn a_paste_that_mentions_a_part_counts_no_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("paste.txt");
    let text = "Bus 001 Device 004: ID 0483:df11 STM32F407VGT6\nDongle: nRF52840\nGPU: GeForce RTX 3060\n";
    std::fs::write(&path, text).unwrap();
    let found = answer("identify", path.to_str().unwrap());
    assert_eq!(found["devices"].as_array().unwrap().len(), 1, "{found}");
}
