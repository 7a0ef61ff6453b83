//! Fetches an assignment's handout, and unpacks it.

use super::client::Client;
use crate::support::error::{Context, Error, Result};
use crate::support::files::is_new_or_empty;
use crate::support::http::segment;
use crate::support::text::{escape, suggest};
use std::io::Cursor;
use std::path::Path;

/// Gives all the languages that there is a handout for. With none named, it takes the first.
pub fn download(
    client: &Client,
    assignment: &str,
    language: Option<&str>,
    folder: &Path,
) -> Result<Vec<String>> {
    if !is_new_or_empty(folder) {
        return Err(Error::in_file(
            folder,
            "this exists already. Give --out a new or empty folder",
        ));
    }
    let languages = client.details(assignment)?.languages;
    let language = language
        .or(languages.first().map(String::as_str))
        .unwrap_or_default();
    if !languages.iter().any(|known| known == language) {
        let (help, language) = (suggest(language, &languages), escape(language));
        return Err(Error::Usage(format!(
            "there is no handout in `{language}`: {help}"
        )));
    }

    let zip = client.get(&format!(
        "/api/assignments/{}/handout/{}",
        segment(assignment),
        segment(language)
    ))?;
    let unpacked = zip::ZipArchive::new(Cursor::new(zip)).and_then(|mut zip| zip.extract(folder));
    unpacked.or_grader(format_args!("unpack the handout into {}", folder.display()))?;
    Ok(languages)
}
