//! Writes CourSys's marking JSON, for one marking component.

use super::Export;
use crate::results::Points;
use crate::support::error::{Error, Result};
use serde_json::{Value, json};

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

pub fn marks(export: &mut Export) -> Result<Value> {
    let Some(component) = export
        .column
        .filter(|slug| !RESERVED.contains(slug) && !slug.is_empty())
    else {
        return Err(Error::Usage(
            "give --column the slug of the activity's marking component, such as auto-tests".into(),
        ));
    };
    let (mut records, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for submission in &export.results.submissions {
        let Some(mark) = export.mark(submission) else {
            continue;
        };
        let mark: Points = (if export.cap {
            mark.min(submission.max_score)
        } else {
            mark
        })
        .to_string()
        .parse()
        .map_err(Error::Usage)?;
        // The policy is in the mark already, so CourSys is given no late percentage of its own.
        let reasons = submission
            .standing
            .iter()
            .flat_map(|standing| standing.reasons.clone());
        let comment = [format!(
            "Tests: {}",
            submission
                .score
                .unwrap_or_default()
                .out_of(submission.max_score)
        )]
        .into_iter()
        .chain(reasons)
        .collect::<Vec<_>>()
        .join("\n");
        let entry = json!({"mark": mark, "comment": comment.chars().take(5000).collect::<String>(), "display_raw": true});
        for author in submission.authors() {
            let Some(id) = author
                .ids
                .iter()
                .find(|id| !id.contains(':'))
                .map(|id| id.split('@').next().unwrap_or(id).to_owned())
            else {
                export.warnings.push(format!(
                    "{} is left out: no user id is known. Grade with a --roster that has one",
                    submission.id
                ));
                continue;
            };
            if !seen.insert(id.clone()) {
                return Err(Error::Usage(format!(
                    "{id} has two hand-ins, and CourSys refuses a repeated student. Remove one, and grade again"
                )));
            }
            records.push(json!({if id.starts_with("g-") { "group" } else { "userid" }: id, component: entry}));
        }
    }
    export.written = records.len();
    Ok(json!({"combine": true, "marks": records}))
}
