//! Smaller draws than a given one, each of which its generators could have made too.

use super::generate::order;
use super::script::{Expr, Generator, Script};
use crate::language::calls::{Shape, Value};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// So many are offered for one generator, and so many for a script.
const MAX_EACH: usize = 40;
const MAX_IN_ALL: usize = 160;

/// Fewer values first, and then those nearer to 0. It is only ever compared.
pub fn size(script: &Script) -> (usize, u64, u64) {
    let (mut count, mut digits, mut distance) = (0, 0, 0.0);
    for value in script.exprs().flat_map(Expr::values) {
        count += 1 + value.length().unwrap_or(0);
        let (weight, is_negative) = match value {
            Value::Text(bytes) => (bytes.iter().map(|it| f64::from(*it)).sum(), false),
            Value::Bool(truth) => (f64::from(*truth), false),
            _ => value
                .as_number()
                .map_or((0.0, false), |it| (it.abs(), it < 0.0)),
        };
        if let Value::Float(number) = value {
            digits += number.to_string().len() as u64;
        }
        distance += weight + if is_negative { 0.25 } else { 0.0 };
    }
    // The bits of a number that is not negative are in its order.
    (count, digits, f64::to_bits(distance))
}

/// The smallest comes first.
pub fn smaller(template: &Script, drawn: &Script) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (place, (template, expr)) in template.exprs().zip(drawn.exprs()).enumerate() {
        for simpler in simpler(template, expr) {
            let mut script = drawn.clone();
            script.0[place].expr = simpler;
            scripts.push(script);
        }
    }

    let limit = size(drawn);
    scripts.retain(|script| size(script) < limit);
    scripts.sort_by_cached_key(size);
    scripts.dedup();
    scripts.truncate(MAX_IN_ALL);
    scripts
}

fn simpler(template: &Expr, drawn: &Expr) -> Vec<Expr> {
    let Expr::Generated(generator) = template else {
        return with_a_simpler_part(template.parts().into_iter(), drawn, usize::MAX);
    };

    let values = match (generator.as_ref(), drawn) {
        (Generator::Int(range), Expr::Value(Value::Int(digits))) => nearer_to_zero(range, digits),
        (Generator::Float(range), Expr::Value(Value::Float(number))) => rounder(range, *number),
        (Generator::Text { letters, sizes }, Expr::Value(text)) => shorter(letters, sizes, text),
        (Generator::Choice(all), _) => {
            let earlier = all.iter().take_while(|it| *it != drawn);
            return earlier
                .filter(|it| !it.is_generated())
                .take(MAX_EACH)
                .cloned()
                .collect();
        }
        (
            Generator::Many {
                shape,
                is_sorted,
                item,
                sizes,
            },
            Expr::Group(_, items),
        ) => {
            let fewer = fewer(&Vec::from_iter(items.chunks(item.len())), *sizes.start());
            let fewer = fewer.into_iter().map(|it| Expr::Group(*shape, it.concat()));
            let mut changed = with_a_simpler_part(item.iter().cycle(), drawn, MAX_EACH);
            changed.retain(|it| is_in_form(&it.parts(), *shape, *is_sorted));
            return fewer.chain(changed).collect();
        }
        _ => Vec::new(),
    };
    values.into_iter().map(Expr::Value).collect()
}

fn with_a_simpler_part<'a>(
    templates: impl Iterator<Item = &'a Expr>,
    drawn: &Expr,
    enough: usize,
) -> Vec<Expr> {
    let mut all = Vec::new();
    for (place, (template, part)) in templates.zip(drawn.parts()).enumerate() {
        for simpler in simpler(template, part) {
            let mut whole = drawn.clone();
            *whole.parts_mut()[place] = simpler;
            all.push(whole);
        }
        if all.len() >= enough {
            break;
        }
    }
    all
}

fn is_in_form(items: &[&Expr], shape: Shape, is_sorted: bool) -> bool {
    if shape == Shape::List {
        return !is_sorted || items.is_sorted_by(|a, b| order(a, b).is_le());
    }
    let mut seen = HashSet::new();
    let mut keys = items
        .iter()
        .step_by(if shape == Shape::Map { 2 } else { 1 });
    keys.all(|key| seen.insert(format!("{key:?}")))
}

/// Without a long stretch of the items, and then without shorter and shorter ones.
fn fewer<T: Clone>(items: &[T], least: usize) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    let mut stretch = items.len().saturating_sub(least);
    while stretch > 0 {
        let last = items.len() - stretch;
        for start in (0..last).step_by(stretch).chain([last]) {
            if all.len() == MAX_EACH {
                return all;
            }
            all.push([&items[..start], &items[start + stretch..]].concat());
        }
        stretch /= 2;
    }
    all
}

fn nearer_to_zero(range: &RangeInclusive<i64>, digits: &str) -> Vec<Value> {
    let number: i128 = digits.parse().unwrap_or(0);
    let goal = i128::from(0.clamp(*range.start(), *range.end()));
    let side = (number - goal).signum();

    let mut numbers = vec![-number, goal + side];
    let mut step = number - goal;
    while step != 0 {
        numbers.push(number - step);
        step /= 2;
    }
    numbers.retain(|it| *it != number && i64::try_from(*it).is_ok_and(|it| range.contains(&it)));
    numbers.into_iter().map(Value::int).collect()
}

fn rounder(range: &RangeInclusive<f64>, number: f64) -> Vec<Value> {
    let whole = number.trunc();
    let simple = [0.0, 1.0, 0.5, -1.0, *range.start(), *range.end(), -number];
    let near = [
        whole,
        (whole / 2.0).trunc(),
        whole - number.signum(),
        (number * 10.0).round() / 10.0,
    ];
    let inside = simple
        .into_iter()
        .chain(near)
        .filter(|it| range.contains(it));
    inside.map(|it| Value::Float(it + 0.0)).collect()
}

fn shorter(letters: &[char], sizes: &RangeInclusive<usize>, text: &Value) -> Vec<Value> {
    let text = Vec::from_iter(text.as_string().unwrap_or_default().chars());
    let mut all = fewer(&text, *sizes.start());

    // A letter is changed wherever it stands too, since a fault may need two that are alike.
    for (place, &letter) in text.iter().enumerate().take(MAX_EACH / 2) {
        for &first in letters.iter().take(2) {
            all.push([&text[..place], &[first], &text[place + 1..]].concat());
            all.push(
                text.iter()
                    .map(|&it| if it == letter { first } else { it })
                    .collect(),
            );
        }
    }
    all.iter()
        .map(|it| Value::text(&String::from_iter(it)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::generate::draw_script;
    use super::super::parse::parse;
    use super::*;
    use std::collections::BTreeSet;

    /// The smallest argument that shrinking finds, from each of several draws that fail.
    fn shrunk(generator: &str, fails: fn(&Value) -> bool) -> BTreeSet<String> {
        let template = parse(&format!("f({generator})"), &BTreeSet::new())
            .unwrap()
            .script;
        let argument = |script: &Script| script.0[0].expr.parts()[0].constant().unwrap();
        let mut random = oorandom::Rand64::new(3);

        let mut ends = BTreeSet::new();
        for _ in 0..30 {
            let mut script = draw_script(&template, &mut random).unwrap();
            if fails(&argument(&script)) {
                while let Some(next) = smaller(&template, &script)
                    .into_iter()
                    .find(|it| fails(&argument(it)))
                {
                    script = next;
                }
                ends.insert(argument(&script).to_string());
            }
        }
        ends
    }

    fn has_large(list: &Value) -> bool {
        list.items().iter().any(|it| it.as_number() >= Some(37.0))
    }

    #[test]
    fn every_failing_draw_comes_to_the_smallest() {
        assert_eq!(
            shrunk("$list($int(-99, 99), 1, 30)", has_large),
            ["l1 i37".into()].into()
        );
        assert_eq!(shrunk("$float(2, 90)", |_| true), ["d2.0".into()].into());
        assert_eq!(shrunk("$str(2, 9)", |_| true), ["s6161".into()].into());
    }

    #[test]
    fn what_is_shrunk_keeps_to_its_generator() {
        assert_eq!(
            shrunk("$sorted($int(5, 99), 2, 9)", has_large),
            ["l2 i5 i37".into()].into()
        );
        for set in shrunk("$set($int(0, 9), 2, 5)", |_| true) {
            assert!(set == "z2 i0 i1" || set == "z2 i1 i0", "{set}");
        }
    }
}
