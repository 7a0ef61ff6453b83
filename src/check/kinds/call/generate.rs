//! Generators such as `$list($int(-9, 9), 1, 8)`: what they mean, and values drawn from them.

use super::script::{Expr, Generator, Script};
use crate::language::calls::{Shape, Value};
use crate::support::text::suggest;
use oorandom::Rand64;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::RangeInclusive;

const MAX_SIZE: usize = 100_000;

/// One draw in so many is an end of its range, or 0, since that is where bugs live.
const EDGES: u64 = 5;

const FORMS: [(&str, &str); 9] = [
    ("$int", "$int(least, most)"),
    ("$float", "$float(least, most)"),
    ("$bool", "$bool"),
    (
        "$str",
        "$str(shortest, longest), or $str(\"letters\", shortest, longest)",
    ),
    ("$choice", "$choice(one, another, …)"),
    ("$list", "$list(item, fewest, most)"),
    ("$sorted", "$sorted(item, fewest, most)"),
    ("$set", "$set(item, fewest, most)"),
    ("$dict", "$dict(key, value, fewest, most)"),
];

/// The error is the problem, in words.
pub fn generator(name: &str, arguments: Vec<Expr>) -> Result<Expr, String> {
    let Some((_, form)) = FORMS.iter().find(|(known, _)| *known == name) else {
        return Err(format!(
            "there is no such generator: {}",
            suggest(name, FORMS.map(|it| it.0))
        ));
    };
    let generator = read(name, arguments).ok_or_else(|| {
        format!("write {form}, with the least first. A size may be up to {MAX_SIZE}")
    })?;
    Ok(Expr::Generated(Box::new(generator)))
}

fn read(name: &str, mut arguments: Vec<Expr>) -> Option<Generator> {
    match (name, arguments.len()) {
        ("$bool", 0) => {
            let truths = [false, true].map(|it| Expr::Value(Value::Bool(it)));
            return Some(Generator::Choice(truths.into()));
        }
        ("$choice", 1..) => return Some(Generator::Choice(arguments)),
        _ => {}
    }

    let (most, least) = (arguments.pop()?.constant()?, arguments.pop()?.constant()?);
    if least.as_number()? > most.as_number()? {
        return None;
    }
    let sizes = least
        .as_count()
        .zip(most.as_count().filter(|it| *it <= MAX_SIZE));
    let sizes = sizes.map(|(least, most)| least..=most);

    let shape = match (name, &arguments[..], least, most) {
        ("$int", [], Value::Int(least), Value::Int(most)) => {
            let range = least.parse().ok()?..=most.parse().ok()?;
            return (!range.is_empty()).then_some(Generator::Int(range));
        }
        ("$float", [], least, most) => {
            let range = least.as_number()?..=most.as_number()?;
            return (range.end() - range.start())
                .is_finite()
                .then_some(Generator::Float(range));
        }
        ("$str", [] | [_], ..) => {
            let letters = match arguments.first() {
                Some(given) => Vec::from_iter(given.constant()?.as_string()?.chars()),
                None => Vec::from_iter('a'..='z'),
            };
            if letters.is_empty() {
                return None;
            }
            return Some(Generator::Text {
                letters,
                sizes: sizes?,
            });
        }
        ("$list" | "$sorted", [_], ..) => Shape::List,
        ("$set", [_], ..) => Shape::Set,
        ("$dict", [_, _], ..) => Shape::Map,
        _ => return None,
    };
    Some(Generator::Many {
        shape,
        is_sorted: name == "$sorted",
        item: arguments,
        sizes: sizes?,
    })
}

/// The most values and letters that one draw can come to.
pub fn largest_size(expr: &Expr) -> usize {
    let sum = |parts: &mut dyn Iterator<Item = &Expr>| {
        parts.map(largest_size).fold(1, usize::saturating_add)
    };
    let Expr::Generated(generator) = expr else {
        return sum(&mut expr.parts().into_iter());
    };
    match generator.as_ref() {
        Generator::Int(_) | Generator::Float(_) => 1,
        Generator::Text { sizes, .. } => *sizes.end() + 1,
        Generator::Choice(all) => all.iter().map(largest_size).max().unwrap_or(1),
        Generator::Many { item, sizes, .. } => sum(&mut item.iter()).saturating_mul(*sizes.end()),
    }
}

/// A script with a value for each generator. `None` if a set could not be given enough items.
pub fn draw_script(template: &Script, random: &mut Rand64) -> Option<Script> {
    let mut script = template.clone();
    for statement in &mut script.0 {
        statement.expr = draw(&statement.expr, random)?;
    }
    Some(script)
}

fn draw(template: &Expr, random: &mut Rand64) -> Option<Expr> {
    let Expr::Generated(generator) = template else {
        let mut drawn = template.clone();
        for part in drawn.parts_mut() {
            *part = draw(part, random)?;
        }
        return Some(drawn);
    };

    Some(Expr::Value(match generator.as_ref() {
        Generator::Int(range) => Value::int(whole(range, random)),
        Generator::Float(range) => Value::Float(fraction(range, random)),
        Generator::Text { letters, sizes } => {
            let size = size(sizes, random);
            let picked = (0..size).map(|_| letters[place(letters.len(), random)]);
            Value::text(&String::from_iter(picked))
        }
        Generator::Choice(all) => return draw(&all[place(all.len(), random)], random),
        Generator::Many {
            shape,
            is_sorted,
            item,
            sizes,
        } => {
            let mut items = draw_items(*shape, item, sizes, random)?;
            if *is_sorted {
                items.sort_by(order);
            }
            return Some(Expr::Group(*shape, items));
        }
    }))
}

fn draw_items(
    shape: Shape,
    item: &[Expr],
    sizes: &RangeInclusive<usize>,
    random: &mut Rand64,
) -> Option<Vec<Expr>> {
    let wanted = size(sizes, random) * item.len();
    let (mut items, mut keys) = (Vec::new(), HashSet::new());
    for _ in 0..20 * wanted {
        let drawn: Vec<Expr> = item
            .iter()
            .map(|it| draw(it, random))
            .collect::<Option<_>>()?;
        if shape == Shape::List || keys.insert(format!("{:?}", drawn[0])) {
            items.extend(drawn);
        }
        if items.len() == wanted {
            break;
        }
    }
    (items.len() >= sizes.start() * item.len()).then_some(items)
}

/// As Python orders numbers, strings, and tuples of them.
pub fn order(a: &Expr, b: &Expr) -> Ordering {
    let (a, b) = (a.values(), b.values());
    let each = a.iter().zip(&b).map(|pair| match pair {
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.parse::<i128>().ok().cmp(&b.parse().ok()),
        (a, b) => a
            .as_number()
            .unwrap_or(0.0)
            .total_cmp(&b.as_number().unwrap_or(0.0)),
    });
    each.fold(Ordering::Equal, Ordering::then)
        .then(a.len().cmp(&b.len()))
}

fn place(count: usize, random: &mut Rand64) -> usize {
    random.rand_range(0..count as u64) as usize
}

fn size(sizes: &RangeInclusive<usize>, random: &mut Rand64) -> usize {
    whole(&(*sizes.start() as i64..=*sizes.end() as i64), random) as usize
}

fn whole(range: &RangeInclusive<i64>, random: &mut Rand64) -> i64 {
    let (least, most) = (*range.start(), *range.end());
    if random.rand_range(0..EDGES) == 0 {
        return [least, most, 0.clamp(least, most)][place(3, random)];
    }
    match most.abs_diff(least).checked_add(1) {
        Some(count) => least.wrapping_add_unsigned(random.rand_range(0..count)),
        None => random.rand_i64(),
    }
}

/// It has about four digits, so that a student can read it.
fn fraction(range: &RangeInclusive<f64>, random: &mut Rand64) -> f64 {
    let (least, most) = (*range.start(), *range.end());
    if random.rand_range(0..EDGES) == 0 {
        return [least, most, 0f64.clamp(least, most)][place(3, random)];
    }
    let exact = least + (most - least) * random.rand_float();
    let decimals = (3.0 - (most - least).log10()).clamp(0.0, 300.0) as usize;
    let rounded = format!("{exact:.decimals$}").parse();
    rounded.unwrap_or(exact).clamp(least, most)
}

#[cfg(test)]
mod tests {
    use super::super::parse::parse;
    use super::*;
    use std::collections::BTreeSet;

    fn draws(generator: &str) -> Option<Vec<Value>> {
        let script = parse(&format!("f({generator})"), &BTreeSet::new())
            .unwrap()
            .script;
        let mut random = Rand64::new(1);
        let each =
            (0..300).map(|_| draw_script(&script, &mut random)?.0[0].expr.parts()[0].constant());
        each.collect()
    }

    #[test]
    fn both_ends_of_a_range_are_drawn_and_nothing_beyond() {
        let lists = draws("$list($int(-2, 2), 1, 3)").unwrap();
        let sizes = BTreeSet::from_iter(lists.iter().map(|it| it.items().len()));
        let items = lists.iter().flat_map(Value::items);
        let numbers = BTreeSet::from_iter(items.map(|it| it.as_number().unwrap() as i64));

        assert_eq!(sizes, (1..=3).collect());
        assert_eq!(numbers, (-2..=2).collect());
    }

    #[test]
    fn sets_are_distinct_and_sorted_lists_are_sorted() {
        for set in draws("$set($int(1, 4), 3, 9)").unwrap() {
            let distinct = BTreeSet::from_iter(set.items().iter().map(Value::to_string));
            assert!(distinct.len() == set.items().len() && distinct.len() >= 3);
        }
        for list in draws("$sorted($float(-5, 5), 0, 9)").unwrap() {
            assert!(list.items().iter().map(Value::as_number).is_sorted());
        }
        assert_eq!(draws("$set($bool, 3, 3)"), None);
    }
}
