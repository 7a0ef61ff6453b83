//! CourSys: `summary.csv`, and a folder for each user id or group.

use super::{Content, HandIn, Level, Track, index_file};

use crate::intake::open;
use crate::language::matches;
use crate::results::Received;
use crate::support::sheet::Sheet;
use crate::support::text;
use jiff::civil::DateTime;
use std::collections::BTreeMap;

const SUMMARY: &str = "summary.csv";

pub fn read(level: &mut Level, languages: &[Track]) -> Result<Option<Vec<HandIn>>, String> {
    let sheet =
        index_file(level, SUMMARY)?.and_then(|bytes| Sheet::parse(SUMMARY.as_ref(), &bytes).ok());
    let Some(sheet) = sheet.filter(|sheet| {
        !sheet.rows.is_empty() && sheet.columns(0, &["Userid", "Last Submission"]) == [0, 1]
    }) else {
        return Ok(None);
    };
    let mut times: BTreeMap<&str, &str> = (1..sheet.rows.len())
        .map(|row| (sheet.cell(row, 0), sheet.cell(row, 1)))
        .collect();
    times.remove("");
    level
        .0
        .retain(|name, _| name != SUMMARY && name != "clone-all.sh");
    let folders: Vec<String> = level
        .0
        .keys()
        .filter(|name| level.file(name).is_none())
        .cloned()
        .collect();
    let mut hand_ins = Vec::new();
    for id in &folders {
        let mut hand_in = HandIn::new(id, level.0.remove(id).unwrap_or_default());
        let mut top = Level::of(&hand_in.parts)?;
        let attempt_time = |name: &String| DateTime::strptime("%Y-%m-%d-%H-%M-%S", name).ok();
        let mut attempts: Vec<_> = top
            .0
            .clone()
            .into_iter()
            .filter(|(name, _)| attempt_time(name).is_some())
            .collect();
        let latest = attempts.last().and_then(|(name, _)| attempt_time(name));
        if let Some((last, parts)) = attempts.pop() {
            hand_in.notes.push(format!(
                "took the last of {}, {last}",
                text::count(attempts.len() + 1, "attempt")
            ));
            top.0.extend(Level::of(&parts)?.0);
            hand_in.parts = parts;
        }
        fill_in(&mut hand_in, attempts, languages);
        if top.0.contains_key("MISSING_FILE.txt") {
            hand_in.refused = Some(
                "CourSys has lost a file of this hand-in, as its MISSING_FILE.txt says".into(),
            );
        }
        let late = top.0.contains_key("LATE.txt");
        let written = times.remove(id.as_str()).unwrap_or_default();
        let at = DateTime::strptime("%Y/%m/%d %H:%M:%S", written).ok();
        if at.is_none() && !written.is_empty() {
            return Err(format!(
                "{SUMMARY} has the time `{}`, which is not like 2031/03/04 09:15:00. Use the file as CourSys wrote it",
                text::clip(written, 40)
            ));
        }
        let at = at.or(latest).map(|time| time.to_string());
        hand_in.received = (at.is_some() || late).then_some(Received {
            at,
            late: Some(late),
        });
        hand_ins.push(hand_in);
    }
    hand_ins.extend(times.keys().map(|id| {
        HandIn::refused(
            id,
            format!("{SUMMARY} lists this hand-in, but the download has no folder for it"),
        )
    }));
    Ok(Some(hand_ins))
}

/// An attempt holds only the components that were handed in that time. So each file that the last one lacks is taken
/// from the latest of the `earlier` ones that has it.
fn fill_in(
    hand_in: &mut HandIn,
    earlier: Vec<(String, Vec<(String, Content)>)>,
    languages: &[Track],
) {
    let Some(mut work) = (!earlier.is_empty())
        .then(|| open(hand_in, languages).ok())
        .flatten()
    else {
        return;
    };
    let own = work.files.len();
    for (time, parts) in earlier.into_iter().rev() {
        let lacking: Vec<String> = work.language.lacking(&work.files).cloned().collect();
        let old = match open(&HandIn::new(&hand_in.id, parts), languages) {
            Ok(old)
                if work.files.is_empty()
                    || old.language.language.to_string() == work.language.language.to_string() =>
            {
                old
            }
            Err(why) if !lacking.is_empty() => {
                return hand_in.refused = Some(format!(
                    "files are missing, and in the attempt of {time}, {why}"
                ));
            }
            _ => continue,
        };
        let takes_all = work.files.is_empty();
        work.language = old.language;
        for (name, blob) in old.files {
            // Under a glob, an old file of another name is most likely an old version of a new one.
            let is_wanted = lacking.iter().any(|pattern| matches(pattern, &name))
                || (work.language.patterns().any(|own| *own == name)
                    && !work.files.contains_key(&name));
            if takes_all || is_wanted {
                work.notes.push(format!(
                    "took {} from the attempt of {time}",
                    text::escape(&name)
                ));
                work.files.insert(name, blob);
            }
        }
    }
    if work.files.len() > own {
        hand_in.notes.extend(
            work.notes
                .into_iter()
                .filter(|note| !note.starts_with("not used")),
        );
        hand_in.parts = HandIn::of_files(&hand_in.id, &work.files).parts;
    }
}
