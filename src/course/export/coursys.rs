//! Writes CourSys's marking JSON, for one marking component.

use super::marks::Export;
use crate::course::people::authors;
use crate::results::{Person, PersonId, Submission};
use crate::support::error::{Error, Result};
use serde_json::{Value, json};
use std::collections::HashSet;

/// Keys that CourSys gives a meaning of its own, so that no component can have them as its slug.
const RESERVED: [&str; 10] = [
    "userid",
    "group",
    "late_percent",
    "mark_penalty",
    "mark_penalty_reason",
    "overall_comment",
    "the_mark",
    "attach_type",
    "attach_filename",
    "attach_data",
];
const MAX_COMMENT: usize = 5000;

pub fn marks(export: &mut Export) -> Result<Value> {
    let component = export.column.unwrap_or_default();
    if component.is_empty() || RESERVED.contains(&component) {
        let fix = "give --column the slug of the activity's marking component, such as auto-tests";
        return Err(Error::Usage(fix.into()));
    }

    let mut records = Vec::new();
    let mut seen = HashSet::new();
    for submission in &export.results.submissions {
        let Some(entry) = entry(export, submission) else {
            continue;
        };
        for author in authors(submission) {
            let Some(id) = user_id(&author) else {
                export.warnings.push(format!(
                    "{} is left out: no user id is known. Grade with a --roster that has one",
                    submission.id
                ));
                continue;
            };
            if !seen.insert(id.to_owned()) {
                return Err(Error::Usage(format!(
                    "{id} has two hand-ins, and CourSys refuses a repeated student. \
                     Remove one, and grade again"
                )));
            }
            // CourSys starts the slug of every group in this way.
            let key = if id.starts_with("g-") {
                "group"
            } else {
                "userid"
            };
            records.push(json!({key: id, component: entry}));
        }
    }

    export.written = records.len();
    Ok(json!({"combine": true, "marks": records}))
}

/// The policy is in the mark already, so CourSys is given no late percentage of its own.
fn entry(export: &mut Export, submission: &Submission) -> Option<Value> {
    let mut mark = export.mark(submission)?;
    if export.cap {
        mark = mark.min(submission.max_score);
    }

    let raw = submission.score()?.out_of(submission.max_score);
    let mut lines = vec![format!("Tests: {raw}")];
    if let Some(standing) = &submission.standing {
        lines.extend(standing.reasons.iter().cloned());
    }
    let comment: String = lines.join("\n").chars().take(MAX_COMMENT).collect();
    Some(json!({"mark": mark.as_shown(), "comment": comment, "display_raw": true}))
}

/// A login, or that of an e-mail address.
fn user_id(person: &Person) -> Option<&str> {
    person.ids.iter().find_map(|id| match id {
        PersonId::Plain(id) => id.split('@').next(),
        _ => None,
    })
}
