//! Reads `results.json`.

use crate::results::{self, Results};
use crate::support::error::{self, Context, Error, Result};
use serde::Deserialize;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub const RESULTS: &str = "results.json";

/// Reads a results file, or the one in a folder.
pub fn read_results(path: &Path) -> Result<Results> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<u64>,
    }

    let path = if path.is_dir() {
        &path.join(RESULTS)
    } else {
        path
    };
    match serde_json::from_reader::<_, Results>(open(path)?) {
        Ok(results) => {
            error::check_format(path, Some(results.format.into()), results::FORMAT)?;
            Ok(results)
        }
        Err(why) => {
            // A file of another format is not damaged, however little of it can be read.
            if let Ok(Version { format }) = serde_json::from_reader(open(path)?) {
                error::check_format(path, format, results::FORMAT)?;
            }
            let problem =
                format!("these results are damaged ({why}). Move the file away, and grade again");
            Err(Error::in_file(path, problem))
        }
    }
}

fn open(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).reading(path)
}

/// The staff's results of this assignment's whole class, if a folder has any. It need not exist.
pub fn class_results(folder: &Path, assignment: &str) -> Result<Option<Results>> {
    let path = folder.join(RESULTS);
    if !path.exists() {
        return Ok(None);
    }
    let results = read_results(&path)?;
    if results.assignment != assignment || results.is_students_copy || results.shard.is_some() {
        let problem = format!(
            "these are not the staff's results of {assignment} for the whole class. Name the \
             folder that has those"
        );
        return Err(Error::in_file(&path, problem));
    }
    Ok(Some(results))
}
