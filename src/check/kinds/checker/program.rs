//! The checker as a program of its own: how it is built, and how it is run apart from the student's.

use crate::check::resolver::Resolver;
use crate::check::run::{Finished, Input, Subject};
use crate::language::plan::Program;
use crate::language::{BuiltIn, Language, Track, refers_to};
use crate::results::{GraderFault, Judged, Verdict};
use crate::sandbox::Limits;
use crate::spec::{self, At};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text::owned;
use crate::support::units::{Size, Time};
use std::path::Path;

pub const PROGRAM: &str = "checker";

pub const LIMITS: Limits = Limits {
    cpu: Time::secs(30),
    wall: Time::secs(61),
    output: Some(Size::mib(1)),
    ..Limits::RUN
};

/// A track whose only files are the course's. With `is_optimised`, it is built as a contest would.
pub fn track(name: &At<String>, is_optimised: bool, resolver: &Resolver) -> Result<Track> {
    let path = resolver.spec.source.existing(name)?;
    let (files, mut sources) = if path.is_dir() {
        let files = spec::read_folder(&path)
            .map_err(|why| resolver.spec.source.unreadable(name.span(), &path, why))?;
        let sources = Vec::from_iter(files.keys().cloned());
        (files, sources)
    } else {
        (
            with_headers(&path, name, resolver)?,
            vec![base_name(name).to_owned()],
        )
    };

    sources.sort_by_key(|it| !it.to_lowercase().contains("main"));
    let built_in = sources.iter().find_map(|it| BuiltIn::of_file(it));
    let has_scripts = files.contains_key("build") || files.contains_key("run");
    let (language, program) = match built_in {
        _ if has_scripts => {
            let program = Program {
                build: files.contains_key("build").then(|| "./build".to_owned()),
                run: Some(owned(["./run"])),
                ..Program::default()
            };
            (
                built_in.map_or(Language::named("script"), Language::BuiltIn),
                program,
            )
        }
        Some(built_in) => {
            sources.retain(|it| BuiltIn::of_file(it).is_some_and(|it| it.name == built_in.name));
            let flags = if is_optimised {
                owned(built_in.contest.flags)
            } else {
                Vec::new()
            };
            (
                Language::BuiltIn(built_in),
                Program {
                    sources,
                    flags,
                    ..Program::default()
                },
            )
        }
        None => {
            let help =
                "name a .c, .cpp, .cc, .cxx, .rs, .py or .java file, or a folder of such files";
            return Err(resolver.error_at(name.span(), "no toolchain builds this file", help));
        }
    };

    let mut track = Track::empty(language);
    track.provided = files;
    track.programs.insert(PROGRAM.into(), program);
    Ok(track)
}

/// A source, and the headers beside it that it includes in turn.
fn with_headers(path: &Path, name: &At<String>, resolver: &Resolver) -> Result<Files> {
    let source = resolver.file(name)?;
    let mut files = Files::from([(base_name(name).to_owned(), source.clone())]);
    let beside = path.parent().and_then(|it| it.read_dir().ok());
    let mut headers = Vec::from_iter(beside.into_iter().flatten().flatten().map(|it| it.path()));
    headers.retain(|it| {
        it.extension()
            .is_some_and(|it| it == "h" || it == "hpp" || it == "hh")
    });

    let mut unread = vec![source];
    while let Some(file) = unread.pop() {
        let text = file.text()?;
        let is_named = |it: &mut std::path::PathBuf| refers_to(&text, &it.to_string_lossy());
        for header in headers.extract_if(.., is_named) {
            let blob = resolver.read(&header, name.span())?;
            files.insert(
                base_name(&header.to_string_lossy()).to_owned(),
                blob.clone(),
            );
            unread.push(blob);
        }
    }
    Ok(files)
}

/// The run and its exit code. However it fails, that is the course's fault.
pub fn run(checker: &Subject, input: &Input) -> Judged<(Finished, i32)> {
    let finished = checker.run(input, checker.limits).map_err(blame)?;
    let code = finished.survived_or_shown(checker).map_err(blame)?;
    Ok((finished, code))
}

pub fn blame(mut verdict: Box<Verdict>) -> Box<Verdict> {
    verdict.reason = GraderFault::CheckerFailed(Box::new(verdict.reason)).into();
    verdict
}
