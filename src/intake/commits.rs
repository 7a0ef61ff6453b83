//! Puts the files of one commit in the place of a repository's folder.

use super::content::{Content, Part};
use super::git::{Commit, Repository};
use super::hand_in::HandIn;
use super::limits::MAX_BYTES;
use super::paths;
use super::select::open;
use crate::language::Track;
use crate::results::{Note, Received};
use crate::store::Digest;
use jiff::Timestamp;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Pick {
    /// The last that is no later than this.
    By(Timestamp),
    /// The newest. Its lateness is judged against this, if there is a deadline.
    Newest(Option<Timestamp>),
    /// The folder's own files count. They are known by their commit if they are the newest one's.
    Folder,
}

/// Does nothing to a hand-in that is no repository. If one cannot be read, its mark is withheld.
pub fn take_commit(hand_in: &mut HandIn, pick: Pick, tracks: &[Arc<Track>]) {
    let Some(folder) = hand_in.repository() else {
        return;
    };

    match (commit_of(hand_in, folder, pick), pick) {
        (Ok((mut committed, is_newest)), _) => {
            // A bare repository has no files beside its commits.
            let differs = is_newest
                && hash_of_work(hand_in, tracks)
                    .is_some_and(|own| Some(own) != hash_of_work(&committed, tracks));
            match (differs, pick) {
                (true, Pick::Folder) => return,
                (true, _) => committed.notes.push(Note::UncommittedChanges),
                (false, _) => {}
            }
            *hand_in = committed;
        }
        (Err(_), Pick::Folder) => {}
        (Err(why), _) => hand_in.parts = Err(why),
    }
}

/// `None` if no file of the assignment can be read.
fn hash_of_work(hand_in: &HandIn, tracks: &[Arc<Track>]) -> Option<Digest> {
    let files = open(hand_in, tracks).ok()?.files;
    (!files.is_empty()).then(|| Digest::of(&files))
}

/// The hand-in as it was at that commit, and whether that is the newest.
fn commit_of(hand_in: &HandIn, folder: &Path, pick: Pick) -> Result<(HandIn, bool), String> {
    let repository = Repository::open(folder).map_err(unreadable)?;
    let history = repository.history().map_err(unreadable)?;
    let place = place_in(&history, pick)?;
    let commit = &history[place];

    let mut committed = hand_in.clone();
    committed.parts = Ok(parts_of(&repository, commit).map_err(unreadable)?);
    committed.commit = Some(commit.hash.clone());
    committed.received = Some(Received {
        at: Some(commit.time.to_string()),
        late: None,
        next_commit: history[..place]
            .iter()
            .map(|it| it.time)
            .min()
            .map(|it| it.to_string()),
        receipt: None,
    });
    committed.notes.push(Note::Commit {
        hash: commit.hash.clone(),
        time: commit.time.to_string(),
        later: place,
    });

    if let Some(other) = repository
        .newest_elsewhere()
        .filter(|it| it.time > commit.time)
    {
        let time = other.time.to_string();
        committed.notes.push(Note::NewerOnAnotherBranch { time });
    }
    if let Pick::By(deadline) | Pick::Newest(Some(deadline)) = pick
        && commit.time <= deadline
        && let Some(late) = history[place..].iter().find(|it| it.time > deadline)
    {
        committed.notes.push(Note::CommitOutOfOrder {
            time: late.time.to_string(),
        });
    }
    Ok((committed, place == 0))
}

fn parts_of(repository: &Arc<Repository>, commit: &Commit) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    for (path, file) in repository.files(commit)? {
        let content = match file {
            Some(file) if file.size > MAX_BYTES => Content::TooLarge,
            Some(file) => Content::Committed(file),
            None => Content::Link,
        };
        parts.extend(paths::clean(&path)?.map(|path| Part::new(path, content)));
    }
    Ok(parts)
}

fn place_in(history: &[Commit], pick: Pick) -> Result<usize, String> {
    let Some(oldest) = history.last() else {
        return Err("the repository has no commit on the branch that is checked out".into());
    };
    let Pick::By(deadline) = pick else {
        return Ok(0);
    };
    let on_time = history.iter().position(|commit| commit.time <= deadline);
    on_time.ok_or_else(|| {
        format!(
            "the repository has no commit from before the deadline: its first is of {}. If it is a \
             shallow clone, fetch the rest. To grade late work, give an extension, or write \
             commit = \"newest\" in the policy",
            oldest.time
        )
    })
}

fn unreadable(why: String) -> String {
    format!("the repository cannot be read: {why}")
}
