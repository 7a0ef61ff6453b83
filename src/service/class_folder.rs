//! Writes the attempts that count as a class for `grade --class`, with their authors and times.

use super::books::Books;
use super::office::{Office, hand_in_of};
use super::setup::Assigned;
use crate::course::Counts;
use crate::intake::{self, Collected, Manifest};
use crate::language::Track;
use crate::report::page_name;
use crate::results::Received;
use crate::spec::Outline;
use crate::store::{self, Blob, Files};
use crate::support::error::{Context, Error, Result};
use std::path::Path;
use std::sync::Arc;

/// Gives how many there are.
pub fn write_class(office: &Office, assignment: &str, folder: &Path) -> Result<usize> {
    let setup = office.setup();
    let assigned = setup.assignment(assignment)?;
    let (receipts, hand_ins): (Vec<_>, Vec<_>) = office
        .books(&setup, |books| counted(books, assigned))?
        .into_iter()
        .unzip();
    if receipts.is_empty() {
        return Err(Error::Usage(format!(
            "nobody has handed {} in yet",
            assigned.name
        )));
    }
    let tracks = Outline::load(&assigned.files.spec)?.tracks;

    let folders = Vec::from_iter(hand_ins.iter().map(|it| folder.join(&it.folder)));
    let manifest =
        serde_json::to_vec_pretty(&Manifest::of(hand_ins)).or_grader("list the class")?;
    store::write_folder(
        folder,
        &Files::from([(Manifest::NAME.into(), Blob::new(manifest))]),
        |_| false,
    )?;
    for (own, receipt) in folders.iter().zip(receipts) {
        let files = plainest(office.uploaded_files(receipt)?, &tracks);
        store::write_folder(own, &files, |_| false)?;
    }
    Ok(folders.len())
}

/// Each with its receipt.
fn counted(books: &Books, assigned: &Assigned) -> Result<Vec<(u64, Collected)>> {
    let mut all = Vec::new();
    for work in books.all_work(assigned)? {
        let Some(attempt) = work.counted else {
            continue;
        };
        if assigned.rules.counts() == Counts::Best && books.outcome(assigned, &attempt)?.is_none() {
            return Err(Error::Usage(format!(
                "which attempt of {} is the best is not known until all are graded. Give --out \
                 too, or wait for the server",
                work.team.id
            )));
        }
        let collected = Collected {
            folder: page_name(&work.team.id)
                .trim_end_matches(".html")
                .to_owned(),
            id: work.team.id,
            people: books.people(&work.team.members),
            received: attempt.received,
        };
        all.push((attempt.receipt, collected));
    }
    Ok(all)
}

/// The files to grade, out of any archive. If anything had to be guessed to find those, it is the
/// upload as it came, so that `grade` notes the same.
fn plainest(upload: Files, tracks: &[Arc<Track>]) -> Files {
    match intake::open(&hand_in_of("", &upload, Received::default()), tracks) {
        Ok(work) if work.notes.is_empty() && !work.files.is_empty() => work.files,
        _ => upload,
    }
}
