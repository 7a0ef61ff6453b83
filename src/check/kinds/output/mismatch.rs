//! Names what stands at the first difference between two streams, as a tutor would.

use super::spot::{Spot, Word, name_of_first, show};
use crate::results::{Blank, Mismatch, NumberSlip};
use crate::support::text::is_invisible;
use bstr::ByteSlice;

/// `by_tokens` is set where spacing does not count, and a word is all that stands between spaces.
pub fn mismatch(want: &Spot, have: &Spot, by_tokens: bool) -> Mismatch {
    let wanted = name_of_first(want.rest(), by_tokens);
    let found = match have.erased() {
        Some(erased) => format!("`{}` and a backspace (\\b)", show(erased)),
        None => name_of_first(have.rest(), by_tokens),
    };

    if have.erased().is_none() {
        if !by_tokens && let Some(blank) = of_blanks(want, have) {
            return blank;
        }
        if let Some((wanted, found)) = differing_words(want, have) {
            match number_slip(&wanted.text, &found.text) {
                Some(slip) => return of_numbers(&wanted, &found, slip),
                None if by_tokens => {}
                None => {
                    let (wanted, found) = (name_of(&wanted, want), name_of(&found, have));
                    return Mismatch::Other { found, wanted };
                }
            }
        }
    }

    if want.rest().is_empty() {
        Mismatch::TooLong { found }
    } else if have.rest() == b"" && want.rest() == b"\n" {
        let wanted = "a line end and another line".into();
        Mismatch::TooShort { wanted }
    } else if have.rest().is_empty() {
        Mismatch::TooShort { wanted }
    } else {
        Mismatch::Other { found, wanted }
    }
}

/// Set if the streams agree again after a run of blanks on one side.
fn of_blanks(want: &Spot, have: &Spot) -> Option<Mismatch> {
    if have.rest().is_empty() && want.rest() == b"\n" && want.lines.len() == 1 && have.column > 0 {
        return Some(Mismatch::NoLastLineEnd);
    }
    if let Some((blank, before)) = surplus(have, want) {
        return Some(Mismatch::Extra { blank, before });
    }
    let (blank, before) = surplus(want, have)?;
    Some(Mismatch::Missing { blank, before })
}

/// The blank that `more` has and `less` has not, and what follows it on the line of `less`.
fn surplus(more: &Spot, less: &Spot) -> Option<(Blank, Option<String>)> {
    let first = more.rest().chars().next()?;
    if first != ' ' && !is_invisible(first) {
        return None;
    }

    // A window ends with its line.
    let following = more.lines.iter().skip(1).take(8).flat_map(|it| &it.start);
    let onwards = Vec::from_iter(more.rest().iter().chain(following).copied());
    let after = onwards.trim_start_with(|c| c == first);
    let is_at_line_end = matches!(less.rest(), b"" | b"\n");
    let agrees = match (after.chars().next(), less.rest().chars().next()) {
        (None | Some('\n'), _) if first != '\n' => is_at_line_end,
        (next, others) => next == others,
    };
    if !agrees {
        return None;
    }

    let blank = match first {
        ' ' => Blank::Space,
        '\n' => Blank::LineEnd,
        _ => Blank::Other(name_of_first(more.rest(), false)),
    };
    Some((
        blank,
        (!is_at_line_end).then(|| name_of_first(less.rest(), false)),
    ))
}

/// The whole words in which the streams differ, if each has one there.
fn differing_words(want: &Spot, have: &Spot) -> Option<(Word, Word)> {
    let (wanted, found) = (want.word()?, have.word()?);
    let is_inside_one = [&wanted, &found]
        .iter()
        .any(|it| it.starts_before && it.ends_after);
    (is_inside_one || (wanted.ends_after && found.ends_after)).then_some((wanted, found))
}

/// A letter beyond ASCII may look like another, and a word too long to show whole would hide it.
fn name_of(word: &Word, spot: &Spot) -> String {
    let letter = if word.ends_after {
        spot.rest().chars().next()
    } else {
        None
    };
    let name = match letter {
        Some(letter) if word.is_cut => format!("`{letter}`"),
        _ => format!("`{}`", word.text),
    };
    match letter {
        Some(letter) if !letter.is_ascii() => format!("{name} (with U+{:04X})", u32::from(letter)),
        _ => name,
    }
}

fn of_numbers(wanted: &Word, found: &Word, slip: NumberSlip) -> Mismatch {
    Mismatch::Number {
        found: format!("`{}`", found.text),
        wanted: format!("`{}`", wanted.text),
        slip,
    }
}

pub fn number_slip(wanted: &str, found: &str) -> Option<NumberSlip> {
    if let (Ok(right), Ok(wrong)) = (wanted.parse::<i128>(), found.parse::<i128>()) {
        let has_wrapped = wrong == i128::from(right as i32);
        return match right == wrong {
            true => Some(NumberSlip::Spelling),
            false => has_wrapped.then_some(NumberSlip::Overflow),
        };
    }

    let (right, wrong) = (wanted.parse::<f64>().ok()?, found.parse::<f64>().ok()?);
    let (wanted_decimals, found_decimals) = (decimals(wanted), decimals(found));
    if right == wrong && wanted_decimals == found_decimals {
        return Some(NumberSlip::Spelling);
    }
    if right != wrong && (wrong == right.trunc() || wrong == right.floor()) {
        return Some(NumberSlip::FractionLost);
    }

    // A right number with fewer decimals has been rounded, and one with more would round to it.
    let shared = wanted_decimals.min(found_decimals);
    let is_rounded = (right - wrong).abs() <= 0.500_001 * 10f64.powi(-(shared as i32));
    let may_be_chance = shared == 0 && right != wrong;
    (is_rounded && !may_be_chance && wanted_decimals != found_decimals)
        .then_some(NumberSlip::Decimals(wanted_decimals))
}

fn decimals(number: &str) -> usize {
    let (_, fraction) = number.split_once('.').unwrap_or_default();
    fraction.bytes().take_while(u8::is_ascii_digit).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_number_is_traced_to_the_right_one_only_where_it_follows_from_it() {
        for (wanted, found, slip) in [
            ("5.67", "5.00", Some(NumberSlip::FractionLost)),
            ("-6.75", "-7", Some(NumberSlip::FractionLost)),
            ("5.67", "5.666667", Some(NumberSlip::Decimals(2))),
            ("3", "3.0", Some(NumberSlip::Decimals(0))),
            ("05", "5", Some(NumberSlip::Spelling)),
            ("6227020800", "1932053504", Some(NumberSlip::Overflow)),
            ("36", "28", None),
            ("3", "3.4", None),
            ("5.67", "5.66", None),
            ("5.67", "five", None),
        ] {
            assert_eq!(number_slip(wanted, found), slip, "{found} for {wanted}");
        }
    }
}
