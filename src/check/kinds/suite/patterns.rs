//! Matches a spec's patterns to the names of tests.

use crate::language::framework::Found;

/// What stands between the parts of a name.
const SEPARATORS: [char; 3] = ['.', ':', '/'];

/// `*` stands for any text, and all else for itself. A pattern must match whole parts of a name.
///
/// Most test files have names like their tests'. So one such as `test_a*` leaves the file's out.
pub fn matches(pattern: &str, test: &Found) -> bool {
    let may_name_a_file = pattern.contains(SEPARATORS) || !pattern.contains('*');
    matches_parts(pattern, &test.short_name)
        || (may_name_a_file && matches_parts(pattern, &test.name))
        || (may_name_a_file && matches_parts(pattern, &test.file))
}

fn matches_parts(pattern: &str, name: &str) -> bool {
    // The parameters of a test are one part, whatever they hold.
    let parameters = name.find('[').unwrap_or(name.len());
    let mut starts = vec![0];
    let mut ends = vec![name.len(), parameters];
    for (at, _) in name[..parameters].match_indices(SEPARATORS) {
        starts.push(at + 1);
        ends.push(at);
    }

    starts.iter().any(|&start| {
        let mut spans = ends.iter().filter_map(|&end| name.get(start..end));
        spans.any(|span| matches_whole(pattern, span))
    })
}

fn matches_whole(pattern: &str, text: &str) -> bool {
    let mut pieces: Vec<&str> = pattern.split('*').collect();
    let Some(mut rest) = text.strip_prefix(pieces.remove(0)) else {
        return false;
    };
    let Some(last) = pieces.pop() else {
        return rest.is_empty() && !text.is_empty();
    };

    for piece in pieces {
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picks(pattern: &str) -> bool {
        let test = Found {
            name: "tests/test_calc.py::TestSum::test_add[x::y]".into(),
            short_name: "TestSum::test_add[x::y]".into(),
            file: "tests/test_calc.py".into(),
            ..Found::default()
        };
        matches(pattern, &test)
    }

    #[test]
    fn a_pattern_matches_whole_parts() {
        let picking = [
            "*",
            "test_add",
            "test_add[x::y]",
            "test_add[*]",
            "TestSum",
            "TestSum::*",
            "*add*",
            "test_calc",
            "tests/test_calc.py",
            "tests/*.py::TestSum",
        ];
        for pattern in picking {
            assert!(picks(pattern), "{pattern}");
        }
    }

    #[test]
    fn a_piece_of_a_word_and_a_wildcard_for_the_file_match_nothing() {
        for pattern in ["", "add", "test_ad", "test_c*", "y]", "test_add[x]", "Test"] {
            assert!(!picks(pattern), "{pattern}");
        }
    }
}
