//! What a table is. `schema` declares each one once; the file reader, the
//! validator, the image and the store all work from that declaration.

use crate::cell::{ColumnType, Slot, Value};

/// What a column's values must satisfy beyond their type.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Safe on a command line.
    Name,
    /// A position in a mask.
    Bit,
    /// The key of a row in the named table. For a key of several columns, this
    /// column is the last, and the others stand just before it.
    In(&'static str),
}

#[derive(Debug)]
pub struct Column {
    pub name: &'static str,
    pub column_type: ColumnType,
    pub nullable: bool,
    pub rule: Option<Rule>,
}

#[derive(Debug)]
pub struct Table {
    /// The position in `schema::tables`.
    pub id: usize,
    pub name: &'static str,
    /// How many of the first columns identify a row.
    pub key: usize,
    pub columns: &'static [Column],
}

impl Table {
    /// That of the column called `name`, for a constant: with no such column, it does not compile.
    pub(crate) const fn position(&self, name: &str) -> usize {
        let mut at = 0;
        while !self.columns[at].name.eq_ignore_ascii_case(name) {
            at += 1;
        }
        at
    }
}

/// The typed form of a table's rows.
pub trait Row<'a>: Sized {
    const TABLE: &'static Table;

    /// `values` has one for each column.
    fn from_values(values: &'a [Value]) -> Self;
    fn from_slots(slot: impl Fn(usize) -> Slot<'a>) -> Self;
    fn values(self) -> Vec<Value<'static>>;
}

/// Declares row types and `TABLES`, numbered from `from`. Key columns stand in the square brackets.
macro_rules! tables {
    (from $first:expr; $(
        $(#[$doc:meta])*
        $name:literal $row:ident $(<$life:lifetime>)?
        [$($(#[$key_doc:meta])* $key:ident: $key_type:ty $(=> $key_rule:expr)?),+ $(,)?]
        {$($(#[$field_doc:meta])* $field:ident: $type:ty $(=> $rule:expr)?),* $(,)?}
    )+) => {
        #[allow(clippy::enum_variant_names)]
        enum Id { $($row),+ }

        const FIRST: usize = $first;
        pub(super) const END: usize = FIRST + [$($name),+].len();
        pub(super) const TABLES: &[&$crate::table::Table] = &[$(<$row as $crate::table::Row>::TABLE),+];

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Eq)]
            pub struct $row $(<$life>)? {
                $($(#[$key_doc])* pub $key: $key_type,)+
                $($(#[$field_doc])* pub $field: $type,)*
            }

            // A row is `Copy` unless it holds a mask. Without `for`, a bound that does not hold is an error.
            impl $(<$life>)? Copy for $row $(<$life>)? where $(for<'any> $type: Copy),* {}

            impl<'a> $crate::table::Row<'a> for $row $(<$life>)? {
                const TABLE: &'static $crate::table::Table = &$crate::table::Table {
                    id: FIRST + Id::$row as usize,
                    name: $name,
                    key: [$(stringify!($key)),+].len(),
                    columns: {
                        const COUNT: usize = [$(stringify!($key),)+ $(stringify!($field),)*].len();
                        #[allow(clippy::extra_unused_lifetimes)]
                        const fn columns $(<$life>)? () -> [$crate::table::Column; COUNT] {
                            [
                                $(tables!(@column $key $key_type $(, $key_rule)?),)+
                                $(tables!(@column $field $type $(, $rule)?),)*
                            ]
                        }
                        // A constant would be copied into every crate that uses it, and relocated at every start.
                        static COLUMNS: [$crate::table::Column; COUNT] = columns();
                        &COLUMNS
                    },
                };

                fn from_values(values: &'a [$crate::cell::Value]) -> Self {
                    #[allow(non_camel_case_types)]
                    enum At { $($key,)+ $($field,)* }
                    Self {
                        $($key: $crate::cell::Cell::from_value(&values[At::$key as usize]),)+
                        $($field: $crate::cell::Cell::from_value(&values[At::$field as usize]),)*
                    }
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn from_slots(slot: impl Fn(usize) -> $crate::cell::Slot<'a>) -> Self {
                    #[allow(non_camel_case_types)]
                    enum At { $($key,)+ $($field,)* }
                    Self {
                        $($key: $crate::cell::Cell::from_slot(slot(At::$key as usize)),)+
                        $($field: $crate::cell::Cell::from_slot(slot(At::$field as usize)),)*
                    }
                }

                fn values(self) -> Vec<$crate::cell::Value<'static>> {
                    vec![
                        $($crate::cell::Cell::to_value(self.$key).into_owned(),)+
                        $($crate::cell::Cell::to_value(self.$field).into_owned(),)*
                    ]
                }
            }
        )+
    };
    (@column $name:ident $type:ty $(, $rule:expr)?) => {
        $crate::table::Column {
            name: stringify!($name),
            column_type: <$type as $crate::cell::Cell>::TYPE,
            nullable: <$type as $crate::cell::Cell>::NULLABLE,
            rule: tables!(@rule $($rule)?),
        }
    };
    (@rule) => { None };
    (@rule $rule:expr) => { Some($rule) };
}

pub(crate) use tables;
