//! Writes CourSys's marking JSON, for one marking component.

use super::marks::{Export, feedback};
use super::scale::Marked;
use crate::course::groups::SLUG_START;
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
        return Err(Error::Usage(format!(
            "give {} the slug of the activity's marking component, such as auto-tests",
            export.controls.column
        )));
    }

    let submissions = &export.results.submissions;
    let is_group_activity = submissions.iter().any(is_groups);

    let mut records = Vec::new();
    let mut seen = HashSet::new();
    for submission in submissions {
        let Some(mark) = export.mark(submission) else {
            continue;
        };
        if is_group_activity && submission.is_absent() {
            let why = "CourSys cannot import one student's mark into a group activity";
            export.leave(&submission.id, why);
            continue;
        }

        let entry = entry(export, submission, mark)?;
        let key = if is_groups(submission) {
            "group"
        } else {
            "userid"
        };
        for id in recipients(submission, is_group_activity, &mut export.warnings) {
            if !seen.insert(id.clone()) {
                return Err(Error::Usage(format!(
                    "{id} has two hand-ins, and CourSys refuses a repeated student. \
                     Remove one, and grade again"
                )));
            }
            records.push(json!({key: id, component: entry}));
        }
    }

    export.written = records.len();
    Ok(json!({"combine": true, "marks": records}))
}

/// Whether its id is the slug of a group.
fn is_groups(submission: &Submission) -> bool {
    submission.id.starts_with(SLUG_START) && !submission.id.contains('@')
}

/// A group's slug, whoever its members are, or else the user id of each author.
fn recipients(
    submission: &Submission,
    is_group_activity: bool,
    warnings: &mut Vec<String>,
) -> Vec<String> {
    let id = &submission.id;
    if is_groups(submission) {
        return vec![id.clone()];
    }
    if is_group_activity {
        warnings.push(format!(
            "{id} is one student among groups. If this is a group activity, \
             take that record out of the file, since CourSys cannot import it"
        ));
    }

    let mut user_ids = Vec::new();
    for author in authors(submission) {
        match user_id(&author) {
            Some(user_id) => user_ids.push(user_id.to_owned()),
            None => warnings.push(format!(
                "{id} is left out: no user id is known. The roster must have one"
            )),
        }
    }
    user_ids
}

/// The policy is in the mark already, so CourSys is given no late percentage of its own.
fn entry(export: &mut Export, submission: &Submission, mark: Marked) -> Result<Value> {
    let scaled = export.scaled(mark, None)?;
    let mut score = scaled.score;
    if export.cap {
        score = score.min(scaled.out_of);
    }

    let raw = submission.score().unwrap_or_default();
    let what = if submission.pending().is_some() {
        "Tests and hand marks"
    } else {
        "Tests"
    };
    let mut lines = vec![format!("{what}: {}", raw.out_of(mark.out_of))];
    if let Some(standing) = &submission.standing {
        lines.extend(standing.reasons.iter().cloned());
    }
    if scaled.out_of != mark.out_of {
        lines.push(format!("Scaled to {}", score.out_of(scaled.out_of)));
    }
    lines.extend(feedback(submission));

    let whole = lines.join("\n");
    let comment: String = whole.chars().take(MAX_COMMENT).collect();
    if comment != whole {
        let id = &submission.id;
        export.warnings.push(format!(
            "the comment for {id} is cut to CourSys's 5,000 characters"
        ));
    }
    Ok(json!({"mark": score.as_shown(), "comment": comment, "display_raw": true}))
}

/// A login, or that of an e-mail address.
fn user_id(person: &Person) -> Option<&str> {
    person.ids.iter().find_map(|id| match id {
        PersonId::Plain(id) => id.trim_start_matches('#').split('@').next(),
        _ => None,
    })
}
