//! The words of types in Rust.

use crate::language::calls::{Conversion, Part, Types};

pub static TYPES: Types = Types {
    words: &[
        (&[], "mut"),
        (
            &[Part::Whole],
            "char i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
        ),
        (&[Part::Float], "f32 f64"),
        (&[Part::Text], "str String"),
        (&[Part::List], "[ Vec VecDeque"),
        (&[Part::Set], "HashSet BTreeSet"),
        (&[Part::Map], "HashMap BTreeMap"),
    ],
    conversion: Conversion::None,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_type_of_another_outline_is_refused() {
        for (argument, parameter, can_pass) in [
            ("&[i32]", "&Vec<i64>", true),
            ("&str", "String", true),
            ("&[i32]", "&[T]", true),
            ("i32", "f64", false),
            ("&mut [i32]", "&HashSet<i32>", false),
        ] {
            assert_eq!(
                TYPES.can_pass(argument, parameter),
                can_pass,
                "{argument} to {parameter}"
            );
        }
    }
}
