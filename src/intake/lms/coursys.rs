//! CourSys's download: `summary.csv`, and a folder for each user id or group.

use super::clues::Clues;
use crate::intake::content::Part;
use crate::intake::elsewhere::typed_text;
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::intake::select::{Work, open, open_last_attempt};
use crate::language::{Track, matches};
use crate::results::{Note, Received};
use crate::support::sheet::Sheet;
use crate::support::text;
use jiff::civil::DateTime;
use std::collections::BTreeMap;
use std::sync::Arc;

const SUMMARY: &str = "summary.csv";
const HEADINGS: [&str; 2] = ["Userid", "Last Submission"];
const LATE_NOTICE: &str = "LATE.txt";

/// One of the times that a student handed in, where the download has them all.
struct Attempt {
    /// The folder's name, which spells `time`.
    name: String,
    time: DateTime,
    parts: Vec<Part>,
}

pub fn read(level: &mut Level, clues: &Clues) -> Result<Option<Vec<HandIn>>, String> {
    let Some(mut times) = level.read(SUMMARY)?.and_then(|bytes| times_by_id(&bytes)) else {
        return Ok(None);
    };
    level.remove(SUMMARY);
    level.remove("clone-all.sh");

    let mut hand_ins = Vec::new();
    for id in level.names() {
        if !level.is_file(&id) {
            let time = times.remove(&id).unwrap_or_default();
            let parts = level.take(&id, &id);
            hand_ins.push(read_folder(&id, parts, parse_time(&time)?, clues.tracks)?);
        }
    }

    for id in times.keys() {
        let why = format!("{SUMMARY} lists this hand-in, but the download has no folder for it");
        hand_ins.push(HandIn::refused(id, why));
    }
    Ok(Some(hand_ins))
}

/// When each student last handed in, or `None` if this summary is not CourSys's.
fn times_by_id(summary: &[u8]) -> Option<BTreeMap<String, String>> {
    let sheet = Sheet::parse(SUMMARY.as_ref(), summary).ok()?;
    let heading = (0..sheet.rows.len()).find(|row| sheet.columns(*row, &HEADINGS).len() == 2)?;
    let columns = sheet.columns(heading, &HEADINGS);

    let mut times = BTreeMap::new();
    for row in heading + 1..sheet.rows.len() {
        let id = sheet.cell(row, columns[0]);
        if !id.is_empty() {
            times.insert(id.to_owned(), sheet.cell(row, columns[1]).to_owned());
        }
    }
    Some(times)
}

fn parse_time(written: &str) -> Result<Option<DateTime>, String> {
    if written.is_empty() {
        return Ok(None);
    }
    match DateTime::strptime("%Y/%m/%d %H:%M:%S", written) {
        Ok(time) => Ok(Some(time)),
        Err(_) => Err(format!(
            "{SUMMARY} has the time `{}`, which is not like 2031/03/04 09:15:00. \
             Use the file as CourSys wrote it",
            text::clip(written, 40)
        )),
    }
}

/// One student's folder. `time` is what the summary says of it.
fn read_folder(
    id: &str,
    parts: Vec<Part>,
    mut time: Option<DateTime>,
    tracks: &[Arc<Track>],
) -> Result<HandIn, String> {
    let mut top = Level::of(&parts)?;
    let mut attempts = take_attempts(&mut top);
    let mut hand_in = HandIn::new(id, parts);

    // CourSys leaves its own files at the top, or in the last attempt.
    let mut levels = vec![top];
    if let Some(last) = attempts.pop() {
        hand_in.notes.push(Note::LastAttempt {
            attempts: attempts.len() + 1,
            time: last.name,
        });
        levels.push(Level::of(&last.parts)?);
        hand_in.parts = Ok(last.parts);
        time = time.or(Some(last.time));
    }
    fill_in(&mut hand_in, attempts, tracks);

    if let Some(name) = only_text(&levels)
        && open(&hand_in, tracks).is_ok_and(|work| work.files.is_empty())
    {
        hand_in.parts = Err(typed_text(&name));
    }
    if levels.iter().any(|level| level.has("MISSING_FILE.txt")) {
        let why = "CourSys has lost a file of this hand-in, as its MISSING_FILE.txt says";
        hand_in.parts = Err(why.into());
    }
    let is_late = levels.iter().any(|level| level.has(LATE_NOTICE));
    if time.is_some() || is_late {
        hand_in.received = Some(Received {
            at: time.map(|time| time.to_string()),
            late: Some(is_late),
            ..Received::default()
        });
    }
    Ok(hand_in)
}

/// The name of a text file, if nothing else was handed in. That is how CourSys stores typed text.
fn only_text(levels: &[Level]) -> Option<String> {
    let mut names: Vec<String> = levels.iter().flat_map(Level::names).collect();
    names.retain(|name| name != LATE_NOTICE);

    if names.iter().all(|name| name.ends_with(".txt")) {
        names.pop()
    } else {
        None
    }
}

/// With the oldest first.
fn take_attempts(folder: &mut Level) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    for name in folder.names() {
        if let Ok(time) = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &name) {
            let parts = folder.take(&name, "");
            attempts.push(Attempt { name, time, parts });
        }
    }
    attempts
}

/// An attempt holds only the components that were handed in that time. So each file that the last
/// one lacks is taken from the latest of the `earlier` ones that has it.
fn fill_in(hand_in: &mut HandIn, earlier: Vec<Attempt>, tracks: &[Arc<Track>]) {
    if earlier.is_empty() {
        return;
    }
    let Ok(mut work) = open_last_attempt(hand_in, tracks) else {
        return;
    };

    let files_in_last = work.files.len();
    for attempt in earlier.into_iter().rev() {
        match open(&HandIn::new(&hand_in.id, attempt.parts), tracks) {
            Ok(old) => take_lacking_files(&mut work, old, &attempt.name),
            Err(why) if work.track.lacking(&work.files).next().is_some() => {
                hand_in.parts = Err(format!(
                    "files are missing, and in the attempt of {}, {why}",
                    attempt.name
                ));
                return;
            }
            Err(_) => {}
        }
    }

    if work.files.len() > files_in_last {
        // The last attempt's unused files were listed while it still lacked the others.
        work.notes
            .retain(|note| !matches!(note, Note::NotUsed { .. }));
        hand_in.notes.extend(work.notes);
        hand_in.parts = HandIn::of_files(&hand_in.id, &work.files).parts;
    }
}

fn take_lacking_files(work: &mut Work, old: Work, time: &str) {
    let takes_all = work.files.is_empty();
    if !takes_all && old.track.language != work.track.language {
        return;
    }

    let lacking: Vec<String> = work.track.lacking(&work.files).cloned().collect();
    work.track = old.track;
    for (name, blob) in old.files {
        // Under a glob that is met, an old file of another name is most likely an old version of a
        // new one.
        let is_wanted = lacking.iter().any(|pattern| matches(pattern, &name))
            || (work.track.lists(&name) && !work.files.contains_key(&name));
        if takes_all || is_wanted {
            work.files.insert(name.clone(), blob);
            let time = time.to_owned();
            work.notes.push(Note::FromEarlierAttempt { name, time });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_keeps_its_times_under_a_title_and_in_any_order() {
        let times = times_by_id(b"Lab 1,\nLast Submission,Userid\n2031/03/04 09:15:00,ada\n");
        assert_eq!(times.unwrap()["ada"], "2031/03/04 09:15:00");
        assert_eq!(times_by_id(b"Userid,Mark\nada,3\n"), None);
    }
}
