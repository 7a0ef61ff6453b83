//! The `rubric` of a manual test.

use super::at::At;
use super::source::Source;
use crate::results::{Points, RubricItem};
use crate::support::error::Result;
use std::collections::BTreeMap;

pub type RubricTable = BTreeMap<At<String>, At<Points>>;

/// The items, in the file's order. They must add up to the test's `worth`.
pub fn load_rubric(
    source: &Source,
    table: &At<RubricTable>,
    worth: Points,
) -> Result<Vec<RubricItem>> {
    let mut entries = Vec::from_iter(table.iter());
    entries.sort_by_key(|(name, _)| name.span().start);

    let mut items = Vec::new();
    for (name, points) in entries {
        source.check_name(name)?;
        if **points <= Points::ZERO {
            let problem = "an item of a rubric must be worth something";
            return Err(source.error(points.span(), problem, "write a number above 0"));
        }
        items.push(RubricItem {
            name: name.to_string(),
            points: **points,
        });
    }

    let sum: Points = items.iter().map(|item| item.points).sum();
    if sum != worth {
        let (sum, worth) = (sum.in_full(), worth.in_full());
        let problem = format!("the items add up to {sum}, but the test is worth {worth}");
        return Err(source.error(
            table.span(),
            problem,
            "change an item, or the test's `points`",
        ));
    }
    Ok(items)
}
