//! Supplies the lengths of arrays that a function in C wants, and that a case leaves out.

use super::script::{Expr, Script};
use crate::language::calls::{Callable, Shape, Value, snake_case};

/// The words of a parameter's name that make it a length, the surest first.
const WORDS: [&str; 2] = [
    "len length size sz rows cols columns width height",
    "n m count cnt num nb total r c w h",
];

const OF_ROWS: [&str; 5] = ["cols", "columns", "width", "c", "w"];

/// All the arguments, and the new place of each that was given. `None` unless some are missing, and
/// each of those can be a length.
pub fn with_lengths(
    callee: &Callable,
    given: &[Expr],
    script: &Script,
) -> Option<(Vec<Expr>, Vec<usize>)> {
    let missing = callee
        .required
        .checked_sub(given.len())
        .filter(|it| *it > 0)?;
    let mut lengths = Vec::from_iter((0..callee.required).filter(|it| likelihood(callee, *it) > 0));
    lengths.sort_by_key(|it| std::cmp::Reverse(likelihood(callee, *it)));
    lengths.truncate(missing);
    lengths.sort_unstable();

    let places = Vec::from_iter((0..callee.required).filter(|it| !lengths.contains(it)));
    let mut lists = Vec::new();
    for (&place, argument) in places.iter().zip(given) {
        match script.origin(argument) {
            Expr::Group(Shape::List | Shape::Set, items) if is_pointer(callee, place) => {
                lists.push((place, items))
            }
            Expr::Group(Shape::List | Shape::Set, _) => return None,
            _ => {}
        }
    }

    let mut all = given.to_vec();
    let mut measured = Vec::new();
    for (number, &place) in lengths.iter().enumerate() {
        let nearest = lists.iter().rfind(|(at, _)| *at < place).or(lists.first());
        let (list, items) = if lists.len() == lengths.len() {
            lists[number]
        } else {
            *nearest?
        };

        let is_named_for_rows = words(callee, place)
            .iter()
            .any(|it| OF_ROWS.contains(&it.as_str()));
        let length = match items.first().map(|first| script.origin(first)) {
            Some(Expr::Group(_, row)) if is_named_for_rows || measured.contains(&list) => row.len(),
            Some(_) if measured.contains(&list) => return None,
            _ => {
                measured.push(list);
                items.len()
            }
        };
        all.insert(place.min(all.len()), Expr::Value(Value::int(length)));
    }
    (lengths.len() == missing).then_some((all, places))
}

fn is_pointer(callee: &Callable, place: usize) -> bool {
    callee
        .parameters
        .get(place)
        .is_some_and(|it| it.contains(['*', '[']))
}

fn words(callee: &Callable, place: usize) -> Vec<String> {
    let name = callee.parameter_names.get(place).map(|it| snake_case(it));
    let name = name.unwrap_or_default();
    let words = name
        .split('_')
        .map(|it| it.trim_end_matches(char::is_numeric));
    words.map(String::from).collect()
}

/// By its name first, and then by its place beside an array. A parameter with 0 is no length.
fn likelihood(callee: &Callable, place: usize) -> usize {
    if is_pointer(callee, place) {
        return 0;
    }
    let words = words(callee, place);
    let rank = WORDS
        .iter()
        .position(|all| all.split(' ').any(|it| words.iter().any(|word| word == it)));
    let follows_array = place > 0 && is_pointer(callee, place - 1);

    rank.map_or(0, |it| 8 - 4 * it)
        + 2 * usize::from(follows_array)
        + usize::from(is_pointer(callee, place + 1))
}

#[cfg(test)]
mod tests {
    use super::super::parse::parse;
    use super::*;

    /// `parameters` are names, with a `*` before each pointer.
    fn filled(parameters: &str, arguments: &str) -> Option<String> {
        let names = Vec::from_iter(parameters.split(' '));
        let callee = Callable {
            parameters: names
                .iter()
                .map(|it| it.replace(char::is_alphanumeric, ""))
                .collect(),
            parameter_names: names.iter().map(|it| it.replace('*', "")).collect(),
            required: names.len(),
            ..Callable::default()
        };
        let script = parse(&format!("f({arguments})"), &Default::default())
            .unwrap()
            .script;
        let given = Vec::from_iter(script.0[0].expr.parts().into_iter().cloned());

        let (all, _) = with_lengths(&callee, &given, &script)?;
        let each = all.iter().map(|it| {
            it.constant()
                .unwrap()
                .as_count()
                .map_or("_".into(), |it| it.to_string())
        });
        Some(Vec::from_iter(each).join(" "))
    }

    #[test]
    fn a_length_is_known_by_its_name_and_then_by_its_place() {
        for (parameters, arguments, expected) in [
            ("*a q x", "[5, 7], 9", "_ 2 9"),
            ("*a x n", "[5, 7], 9", "_ 9 2"),
            ("*a n arraySize", "[5, 7], 9", "_ 9 2"),
            ("q *a", "[5, 7]", "2 _"),
            ("*a *b n1 n2", "[5], [5, 7]", "_ _ 1 2"),
            ("*a *b n", "[5, 6], [5, 7]", "_ _ 2"),
            ("*grid rows cols", "[[1, 2, 3]]", "_ 1 3"),
            ("width height *grid", "[[1, 2, 3]]", "3 1 _"),
        ] {
            assert_eq!(
                filled(parameters, arguments).as_deref(),
                Some(expected),
                "{parameters}"
            );
        }
        assert_eq!(filled("a b", "1"), None);
        assert_eq!(filled("*a n k", "[1]"), None);
    }
}
