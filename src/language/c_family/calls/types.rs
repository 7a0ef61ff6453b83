//! The words of types in C and C++.

use crate::language::calls::{Conversion, Part, Types};

pub static TYPES: Types = Types {
    words: &[
        (&[], "const std"),
        (
            &[Part::Whole],
            "bool char short int long signed unsigned size_t",
        ),
        (
            &[Part::Whole],
            "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
        ),
        (&[Part::Float], "float double"),
        // So that it has the outline of a `char *`.
        (&[Part::Whole, Part::Array], "string string_view"),
        (&[Part::Array], "* ["),
        (&[Part::List], "vector list deque"),
        (&[Part::Set], "set unordered_set"),
        (&[Part::Map], "map unordered_map"),
    ],
    conversion: Conversion::Any,
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_type_of_another_outline_is_refused() {
        for (argument, parameter, can_pass) in [
            ("double", "unsigned long", true),
            ("const int *", "long[]", true),
            ("const char *", "const std::string &", true),
            ("std::vector<int>", "Numbers", true),
            ("const int *", "double *", false),
            ("char", "const char *", false),
            ("const std::vector<int> &", "int *", false),
        ] {
            assert_eq!(
                TYPES.can_pass(argument, parameter),
                can_pass,
                "{argument} to {parameter}"
            );
        }
    }
}
