//! Tells that an `--out` folder is a copy, although its results have only the whole paths of the
//! course's files, as those of the first release do.

use super::places::{LEVELS_ABOVE, is_same};
use serde::Deserialize;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

/// A file near an `--out` folder whose path ends like that of the file which the folder remembers.
pub struct Namesake {
    pub path: PathBuf,
    /// Results of the same assignment lie just as far from the remembered file.
    pub is_in_a_copy: bool,
}

/// The one that is nearer to `folder` than `place` is, if there is any.
pub fn nearer_namesake(place: &Path, folder: &Path, assignment: &str) -> Option<Namesake> {
    let (place, folder) = (place.canonicalize().ok()?, folder.canonicalize().ok()?);
    let mut found = None;
    for top in folder.ancestors().take(1 + LEVELS_ABOVE) {
        if place.starts_with(top) {
            break;
        }
        for original_top in place.ancestors().skip(1) {
            let path = top.join(place.strip_prefix(original_top).ok()?);
            if !path.is_file() || is_same(&path, &place) {
                continue;
            }

            let original = original_top.join(folder.strip_prefix(top).ok()?);
            let is_in_a_copy = assignment_in(&original).is_some_and(|name| name == assignment);
            let namesake = Namesake { path, is_in_a_copy };
            if is_in_a_copy {
                return Some(namesake);
            }
            found.get_or_insert(namesake);
        }
    }
    found
}

fn assignment_in(folder: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Heading {
        assignment: String,
    }

    let file = BufReader::new(File::open(folder.join("results.json")).ok()?);
    let heading: Heading = serde_json::from_reader(file).ok()?;
    Some(heading.assignment)
}
