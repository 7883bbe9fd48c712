//! What people buy, and the names and ids by which they know it.

use crate::Catalog;
use crate::cell::Cell;
use crate::keywords;
use crate::model::toolchain::Kind;
use crate::rows::{Rows, lookups};
use crate::table::Rule::{In, Name};
use crate::table::{Row, tables};

keywords! {
    /// What sort of thing a product is.
    pub enum Category {
        Gpu = "gpu",
        Cpu = "cpu",
        Apu = "apu",
        Board = "board",
        Instance = "instance",
        System = "system",
        Microcontroller = "microcontroller",
    }

    /// Who calls a product so.
    pub enum ProductNameKind {
        Shop = "shop",
        Driver = "driver",
        Code = "code",
        Configuration = "configuration",
    }

    /// Who calls a design so.
    pub enum ChipNameKind {
        Code = "code",
        Archspec = "archspec",
        Ip = "ip",
    }

    /// What a word does in a device's name.
    pub enum WordRole {
        Vendor = "vendor",
        Brand = "brand",
        Budget = "budget",
        Variant = "variant",
        Noise = "noise",
        Maker = "maker",
        Model = "model",
        Homonym = "homonym",
        Part = "part",
        Aside = "aside",
        Label = "label",
        Unit = "unit",
    }

    /// The ports of Linux, each of which has its own /proc/cpuinfo.
    pub enum LinuxPort {
        X86 = "x86",
        Arm64 = "arm64",
        Arm = "arm",
        Riscv = "riscv",
    }
}

tables! {
    from super::capabilities::END;

    /// What people buy, rent or see in a log.
    "products" Product<'a> [name: &'a str] {
        vendor: Option<&'a str> => Name,
        category: Category,
        /// Whether this is a simulator's model, and no hardware.
        simulated: bool,
        title: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    "product_chips" ProductChip<'a> [product: &'a str => In("products"), chip: &'a str => In("chips")] {
        /// How many the product holds.
        count: Option<i64>,
        /// The chip's features that this product is without, separated by spaces.
        lacks: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// The features that a product has, and that not every one of its chip has.
    "product_features" ProductFeatures<'a> [product: &'a str, chip: &'a str => In("product_chips")] {
        /// Separated by spaces. Each counts on the arches whose feature set has it.
        has: &'a str,
        source: &'a str => In("sources"),
    }

    /// A product that is known by its part numbers. A part with several kinds of core is a product for each.
    "microcontrollers" Microcontroller<'a> [product: &'a str => In("products")] {
        /// What may follow the stem, in lower case and separated by spaces. With none, anything may.
        codes: Option<&'a str>,
        /// What picks this core among the part's, besides its chip's name.
        core_names: Option<&'a str>,
        /// The part's cores that no chip stands for, in words.
        other_cores: Option<&'a str>,
    }

    /// How a microcontroller's part numbers start, in lower-case letters and digits.
    "part_stems" PartStem<'a> [stem: &'a str => Name, product: &'a str => In("microcontrollers")] {}

    /// Another name of a product.
    "product_names" ProductName<'a> [name: &'a str, product: &'a str => In("products")] {
        kind: ProductNameKind,
        source: &'a str => In("sources"),
    }

    /// Ids are in lower-case hexadecimal, as lspci prints them. With no revision, any fits.
    "pci_ids" PciDevice<'a> [
        vendor_id: &'a str => Name,
        device_id: &'a str => Name,
        revision: Option<&'a str> => Name,
        product: Option<&'a str> => In("products"),
    ] {
        /// With none, this is a GPU whose chip no source gives.
        chip: Option<&'a str> => In("chips"),
        /// What the source's driver calls the device.
        reported_name: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// A name of a design, as opposed to a product. It may cover several chips.
    "chip_names" ChipName<'a> [name: &'a str, chip: &'a str => In("chips"), source: &'a str => In("sources")] {
        kind: ChipNameKind,
    }

    /// What lspci prints after the vendor for the ids of a chip.
    "lspci_names" LspciName<'a> [name: &'a str, chip: &'a str => In("chips")] {
        source: &'a str => In("sources"),
    }

    /// What CPUID says of an x86 chip, in decimal.
    "x86_ids" X86Id<'a> [vendor_id: &'a str, family: i64, first_model: i64, first_stepping: i64] {
        last_model: i64,
        last_stepping: i64,
        chip: &'a str => In("chips"),
        source: &'a str => In("sources"),
    }

    /// What MIDR says of an Arm core, in decimal.
    "arm_ids" ArmId<'a> [implementer: i64, part: i64, chip: &'a str => In("chips")] {
        source: &'a str => In("sources"),
    }

    /// A CPU type of QEMU or Proxmox, by its name in lower case.
    "guest_cpus" GuestCpu<'a> [name: &'a str] {
        /// The nearest chip.
        chip: &'a str => In("chips"),
        /// All that the type has, separated by spaces.
        features: &'a str,
        /// How its model name starts, where that is no real CPU's.
        made_up_model: Option<&'a str>,
        source: &'a str => In("sources"),
    }

    /// A word of devices' names that is more, or less, than part of a model. See `phrase`.
    "name_words" NameWord<'a> [word: &'a str] {
        role: WordRole,
        /// The usual word for the same thing.
        means: Option<&'a str>,
        vendor: Option<&'a str> => Name,
        kind: Option<Kind>,
        /// The brands that a name with this word also has, separated by spaces.
        implies: Option<&'a str>,
    }

    /// A feature that this port of Linux lists in /proc/cpuinfo whenever a program may use it.
    "listed_features" ListedFeature<'a> [
        port: LinuxPort,
        feature_set: &'a str,
        feature: &'a str => In("features"),
    ] {
        source: &'a str => In("sources"),
    }
}

lookups! {
    fn product(name: &str) -> Option<Product>;
    fn product_chips(product: &str) -> Rows<ProductChip>;
    fn product_chip(product: &str, chip: &str) -> Option<ProductChip>;
    fn product_features(product: &str, chip: &str) -> Option<ProductFeatures>;
    fn microcontroller(product: &str) -> Option<Microcontroller>;
    fn part_stems(stem: &str) -> Rows<PartStem>;
    fn product_name(name: &str, product: &str) -> Option<ProductName>;
    fn pci_devices(vendor_id: &str, device_id: &str) -> Rows<PciDevice>;
    fn chip_names(name: &str) -> Rows<ChipName>;
    fn arm_ids(implementer: i64, part: i64) -> Rows<ArmId>;
    fn guest_cpu(name: &str) -> Option<GuestCpu>;
    fn name_word(word: &str) -> Option<NameWord>;
    fn listed_features(port: LinuxPort, feature_set: &str) -> Rows<ListedFeature>;
}

impl Catalog {
    /// The `reach` stems on each side of where `key` is, or would be.
    pub fn part_stems_around(&self, key: &str, reach: usize) -> Rows<'_, PartStem<'_>> {
        self.rows().around(key, reach)
    }

    /// The rows whose stem is wanted. It reads nothing else of the others.
    pub fn part_stems_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PartStem<'_>> {
        let stem = const { PartStem::TABLE.position("stem") };
        self.rows().having(stem, |stem| is_wanted(Cell::from_slot(stem)))
    }

    /// The devices of any vendor that have this id.
    pub fn pci_devices_of_any_vendor(&self, device_id: &str) -> Vec<PciDevice<'_>> {
        self.rows().groups().flat_map(|vendor| vendor.key(device_id)).collect()
    }
}
