//! Which error of one language stands for which of another, so that one case serves them all.

/// Whose names a language's errors have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorNames {
    Python,
    Java,
    Cpp,
    /// An error is a panic or an `Err`, and has no class.
    Rust,
}

/// Each row has the like errors of Python, Java and C++.
const ALIKE: [[&str; 3]; 7] = [
    [
        "ValueError",
        "IllegalArgumentException",
        "invalid_argument domain_error",
    ],
    [
        "IndexError",
        "IndexOutOfBoundsException NoSuchElementException EmptyStackException",
        "out_of_range",
    ],
    ["KeyError", "NoSuchElementException", "out_of_range"],
    ["ZeroDivisionError", "ArithmeticException", "domain_error"],
    ["OverflowError", "ArithmeticException", "overflow_error"],
    [
        "RuntimeError",
        "IllegalStateException RuntimeException",
        "runtime_error logic_error",
    ],
    ["Exception", "Exception", "exception"],
];

/// What a starter raises, and slips that are no answer to any case.
const NEVER_MEANT: [&str; 8] = [
    "NotImplementedError",
    "NameError",
    "RecursionError",
    "MemoryError",
    "SystemExit",
    "UnsupportedOperationException",
    "VirtualMachineError",
    "todo",
];

const RUSTS_OWN: [&str; 2] = ["panic", "Err"];

/// Whether an error is the one that is `wanted`; with `None`, any will do. `classes` are the names
/// of the error's class and of those above it.
pub fn counts_as(wanted: Option<&str>, classes: &[String], language: ErrorNames) -> bool {
    let is_one = |name: &str| classes.iter().any(|class| class == name);
    if let Some(slip) = NEVER_MEANT.into_iter().find(|name| is_one(name)) {
        return wanted == Some(slip) || wanted == classes.first().map(String::as_str);
    }
    let Some(wanted) = wanted.filter(|wanted| !is_one(wanted)) else {
        return true;
    };

    let is_rusts = RUSTS_OWN.contains(&wanted);
    if language == ErrorNames::Rust || is_rusts {
        return (language == ErrorNames::Rust) != is_rusts;
    }
    let has_wanted = |names: &str| names.split(' ').any(|name| name == wanted);
    let rows = ALIKE
        .iter()
        .filter(|row| row.iter().copied().any(has_wanted));
    let mut own = rows.map(|row| row[language as usize]);
    !own.clone().any(has_wanted) && own.any(|names| names.split(' ').any(is_one))
}

impl ErrorNames {
    /// The name that a student of this language would know an error by. `None` stands for any.
    pub fn own_name(self, name: &str) -> Option<&str> {
        if (self == ErrorNames::Rust) != RUSTS_OWN.contains(&name) {
            return None;
        }
        let has_name = |names: &&str| names.split(' ').any(|it| it == name);
        let mut rows = ALIKE.iter().filter(|row| row.iter().any(has_name));
        match rows.clone().next() {
            Some(first) if !rows.any(|row| has_name(&row[self as usize])) => {
                first[self as usize].split(' ').next()
            }
            _ => Some(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ErrorNames::*;
    use super::*;
    use crate::support::text::owned;

    fn counts(wanted: &str, classes: &str, language: ErrorNames) -> bool {
        let wanted = (!wanted.is_empty()).then_some(wanted);
        counts_as(wanted, &owned(classes.split(' ')), language)
    }

    #[test]
    fn a_name_of_another_language_stands_for_its_like() {
        let number = "NumberFormatException IllegalArgumentException RuntimeException";
        assert!(counts("ValueError", number, Java));
        assert!(!counts("IndexError", number, Java));
        assert!(counts("IllegalArgumentException", "invalid_argument", Cpp));
        assert!(counts("ValueError", "panic", Rust));
        assert!(counts("panic", "ValueError", Python));
        assert_eq!(
            Java.own_name("ValueError"),
            Some("IllegalArgumentException")
        );
        assert_eq!(Rust.own_name("ValueError"), None);
        assert_eq!(Rust.own_name("Err"), Some("Err"));
    }

    #[test]
    fn a_languages_own_name_stands_for_itself_alone() {
        assert!(!counts("invalid_argument", "domain_error", Cpp));
        assert!(!counts(
            "NoSuchElementException",
            "EmptyStackException",
            Java
        ));
        assert!(!counts("Err", "panic", Rust));
        assert!(!counts("Overdrawn", "ValueError", Python));
    }

    #[test]
    fn what_a_starter_raises_counts_only_by_its_own_name() {
        let stub = "NotImplementedError RuntimeError Exception";
        assert!(!counts("", stub, Python) && !counts("RuntimeError", stub, Python));
        assert!(counts("NotImplementedError", stub, Python));
        assert!(!counts("ValueError", "todo panic", Rust));
    }
}
