//! The `pairs` key: a launch for each NAME.in, with NAME.out or NAME.ans as its answer.

use super::start::{Launch, Variant};
use super::text_file::TextFiles;
use crate::check::resolver::Resolver;
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::{Context, Result};
use crate::support::text;
use std::path::{Path, PathBuf};

pub fn variants(files: &TextFiles, glob: &At<String>, base: &Launch) -> Result<Vec<Variant>> {
    let spec_folder = files.resolver.spec.source.folder();
    let spec_folder = spec_folder.canonicalize().reading(spec_folder)?;
    let inputs = find_inputs(files.resolver, &spec_folder, glob)?;
    let shared_folder = shared_folder(&inputs).unwrap_or(&spec_folder);

    let mut variants = Vec::new();
    for input in &inputs {
        let launch = Launch {
            stdin: Some(read(files, input, glob)?),
            stdin_name: Some(name_below(&spec_folder, input)),
            ..base.clone()
        };
        let name = name_below(shared_folder, &input.with_extension(""));
        let mut variant = Variant::new(Some(name), launch);

        let answers = ["out", "ans"].map(|extension| input.with_extension(extension));
        if let Some(answer) = answers.iter().find(|answer| answer.exists()) {
            variant.answer = Some(read(files, answer, glob)?);
        }
        variants.push(variant);
    }
    Ok(variants)
}

/// At least one path. They are in the order that a person would count them: 2.in before 10.in.
fn find_inputs(resolver: &Resolver, folder: &Path, glob: &At<String>) -> Result<Vec<PathBuf>> {
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(glob.as_str());
    let options = glob::MatchOptions {
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = glob::glob_with(&pattern.to_string_lossy(), options)
        .map_err(|why| resolver.error_at(glob.span(), "this is not a valid glob", why.msg))?;

    let mut inputs: Vec<PathBuf> = found.flatten().collect();
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    if inputs.is_empty() {
        let help = "paths start from this file's folder";
        return Err(resolver.error_at(glob.span(), "no NAME.in file matches this", help));
    }

    inputs.sort_by_cached_key(|path| {
        let folder = path.parent().map(Path::to_owned);
        (folder, path.as_os_str().len(), path.clone())
    });
    Ok(inputs)
}

/// The deepest folder that holds them all.
fn shared_folder(paths: &[PathBuf]) -> Option<&Path> {
    let mut folders = paths.first()?.ancestors().skip(1);
    folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)))
}

fn name_below(folder: &Path, path: &Path) -> String {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    text::escape(relative.to_string_lossy().as_bytes())
}

fn read(files: &TextFiles, path: &Path, glob: &At<String>) -> Result<Blob> {
    files.as_meant(path, files.resolver.read(path, glob.span())?)
}
