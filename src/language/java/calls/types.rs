//! The words of types in Java.

use crate::language::calls::{Conversion, Part, Types};

pub static TYPES: Types = Types {
    words: &[
        (&[], "java util"),
        (
            &[Part::Whole],
            "byte short char int long Byte Short Character Integer Long",
        ),
        (&[Part::Float], "float double Float Double"),
        (&[Part::Text], "String"),
        (&[Part::Array], "[ ..."),
        (&[Part::List], "List ArrayList LinkedList"),
        (&[Part::Set], "Set HashSet TreeSet"),
        (&[Part::Map], "Map HashMap TreeMap"),
    ],
    conversion: Conversion::WholeToFloat,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_type_of_another_outline_is_refused() {
        for (argument, parameter, can_pass) in [
            ("int", "double", true),
            ("int[]", "int...", true),
            ("ArrayList<Integer>", "List", true),
            ("List<Integer>", "Collection<Integer>", true),
            ("Map<String, Integer>", "Map<?, Integer>", true),
            ("double", "int", false),
            ("int[]", "List<Integer>", false),
            ("char", "String", false),
        ] {
            assert_eq!(
                TYPES.can_pass(argument, parameter),
                can_pass,
                "{argument} to {parameter}"
            );
        }
    }
}
