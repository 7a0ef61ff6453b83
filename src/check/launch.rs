//! How the `output` and `checker` kinds start a program: arguments, stdin and input files.

use super::run::{Finished, Input};
use super::{Resolver, Subject};
use crate::results::{Judged, Status, Verdict};
use crate::sandbox::{Limits, Stream};
use crate::spec::At;
use crate::store::{Blob, Files};
use crate::support::error::{Context, Result};
use crate::support::files::stays_inside;
use crate::support::text;
use crate::support::units::Size;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

/// Declares a kind's `Keys`, with those that say how the program is started.
macro_rules! keys_with_launch {
    ($($own:tt)*) => {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct Keys {
            /// The program's arguments.
            #[serde(default)]
            args: Vec<String>,
            /// Lists of further arguments. Each makes a check of its own.
            each_args: Option<At<Vec<Vec<String>>>>,
            /// The program's standard input. By default it is closed.
            stdin: Option<At<String>>,
            /// A file that holds the standard input.
            stdin_file: Option<At<String>>,
            /// A glob of NAME.in files. Each makes a check, with NAME.out or NAME.ans as its answer.
            pairs: Option<At<String>>,
            /// Files to put in the program's folder: the name there, and the path here.
            #[serde(default)]
            files: std::collections::BTreeMap<String, At<String>>,
            /// Take files byte for byte, with any byte-order mark and CRLF line ends.
            #[serde(default)]
            verbatim: bool,
            $($own)*
        }

        impl Keys {
            fn launch(&self) -> crate::check::launch::LaunchKeys<'_> {
                let Keys { args, each_args, stdin, stdin_file, pairs, files, verbatim, .. } = self;
                crate::check::launch::LaunchKeys { args, each_args, stdin, stdin_file, pairs, files, verbatim: *verbatim }
            }
        }
    };
}
pub(super) use keys_with_launch;

pub struct LaunchKeys<'a> {
    pub args: &'a [String],
    pub each_args: &'a Option<At<Vec<Vec<String>>>>,
    pub stdin: &'a Option<At<String>>,
    pub stdin_file: &'a Option<At<String>>,
    pub pairs: &'a Option<At<String>>,
    pub files: &'a BTreeMap<String, At<String>>,
    pub verbatim: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub args: Vec<String>,
    pub stdin: Option<Blob>,
    /// The file that stdin came from, for the command that repeats the run.
    stdin_name: Option<String>,
    pub files: Files,
}

/// One of the checks that a table makes.
pub struct Variant {
    pub name: Option<String>,
    pub launch: Launch,
    /// The NAME.out or NAME.ans of a pair.
    pub answer: Option<Blob>,
}

impl LaunchKeys<'_> {
    pub fn variants(&self, resolver: &Resolver) -> Result<Vec<Variant>> {
        let mut files = Files::new();
        for (name, path) in self.files {
            if !stays_inside(name) {
                return Err(resolver.error_at(
                    path.span(),
                    format!("`{name}` is outside the program's folder"),
                    "use a plain relative name",
                ));
            }
            files.insert(name.clone(), resolver.file(path)?);
        }
        if self
            .args
            .iter()
            .chain(self.each_args.iter().flat_map(|each| each.iter().flatten()))
            .any(|arg| arg.contains('\0'))
        {
            return Err(resolver.error(
                "an argument holds a NUL",
                "no program can be given one: pass it on stdin",
            ));
        }
        let stdin = self.inline_or_file(resolver, "stdin", self.stdin, self.stdin_file)?;
        let base = Launch {
            args: self.args.to_vec(),
            stdin,
            stdin_name: self.stdin_file.as_deref().cloned(),
            files,
        };
        match (self.pairs, self.each_args) {
            (Some(glob), each) if each.is_some() || base.stdin.is_some() => Err(resolver.error_at(
                glob.span(),
                "`pairs` gives each check its own stdin",
                "remove `stdin`, `stdin_file` and `each_args`",
            )),
            (Some(glob), _) => self.pairs(resolver, glob, &base),
            (None, Some(each)) if each.is_empty() => {
                Err(resolver.error_at(each.span(), "`each_args` is empty", "list some arguments"))
            }
            (None, Some(each)) => {
                let variant = |(index, more): (usize, &Vec<String>)| Variant {
                    name: Some((index + 1).to_string()),
                    launch: Launch {
                        args: [self.args, more].concat(),
                        ..base.clone()
                    },
                    answer: None,
                };
                Ok(each.iter().enumerate().map(variant).collect())
            }
            (None, None) => Ok(vec![Variant {
                name: None,
                launch: base,
                answer: None,
            }]),
        }
    }

    fn pairs(
        &self,
        resolver: &Resolver,
        pattern: &At<String>,
        base: &Launch,
    ) -> Result<Vec<Variant>> {
        let folder = resolver
            .spec
            .source
            .folder()
            .canonicalize()
            .reading(resolver.spec.source.folder())?;
        let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&**pattern);
        let options = glob::MatchOptions {
            require_literal_leading_dot: true,
            ..glob::MatchOptions::new()
        };
        let found = glob::glob_with(&full.to_string_lossy(), options).map_err(|why| {
            resolver.error_at(pattern.span(), "this is not a valid glob", why.msg)
        })?;
        let mut paths: Vec<_> = found
            .flatten()
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .collect();
        // 2.in before 10.in
        paths.sort_by_key(|path| {
            (
                path.parent().map(Path::to_owned),
                path.as_os_str().len(),
                path.clone(),
            )
        });
        let Some(first) = paths.first() else {
            return Err(resolver.error_at(
                pattern.span(),
                "no NAME.in file matches this",
                "paths start from this file's folder",
            ));
        };
        let shared = first
            .ancestors()
            .skip(1)
            .find(|parent| paths.iter().all(|path| path.starts_with(parent)))
            .unwrap_or(&folder);
        let variant = |path: &std::path::PathBuf| {
            let below = |top: &Path, path: &Path| {
                text::escape(
                    path.strip_prefix(top)
                        .unwrap_or(path)
                        .to_string_lossy()
                        .as_bytes(),
                )
            };
            let answer = ["out", "ans"]
                .iter()
                .map(|extension| path.with_extension(extension))
                .find(|answer| answer.exists());
            let read =
                |path: &Path| self.text_file(resolver, path, resolver.read(path, pattern.span())?);
            Ok(Variant {
                name: Some(below(shared, &path.with_extension(""))),
                launch: Launch {
                    stdin: Some(read(path)?),
                    stdin_name: Some(below(&folder, path)),
                    ..base.clone()
                },
                answer: answer.as_deref().map(read).transpose()?,
            })
        };
        paths.iter().map(variant).collect()
    }

    /// The value of `key`, or the contents of the file at `key_file`.
    pub fn inline_or_file(
        &self,
        resolver: &Resolver,
        key: &str,
        inline: &Option<At<String>>,
        file: &Option<At<String>>,
    ) -> Result<Option<Blob>> {
        match (inline, file) {
            (Some(_), Some(file)) => Err(resolver.error_at(
                file.span(),
                format!("`{key}` is given twice, inline and as a file"),
                "keep one",
            )),
            (_, Some(file)) => self
                .text_file(resolver, Path::new(&**file), resolver.file(file)?)
                .map(Some),
            (inline, None) => Ok(inline.as_ref().map(|text| Blob::new(text.as_bytes()))),
        }
    }

    /// A file as its author meant it: an editor's byte-order mark or CRLF would otherwise fail the whole class.
    fn text_file(&self, resolver: &Resolver, path: &Path, blob: Blob) -> Result<Blob> {
        let start = blob.start(1 << 20)?;
        let mark = encoding_rs::Encoding::for_bom(&start);
        let is_binary = mark.is_none() && start.contains(&0);
        if self.verbatim
            || is_binary
            || (mark.is_none() && !start.windows(2).any(|pair| pair == b"\r\n"))
        {
            return Ok(blob);
        }
        let what = if mark.is_some() {
            "a byte-order mark"
        } else {
            "CRLF line ends"
        };
        resolver.warnings.borrow_mut().push(format!(
            "{} was saved with {what}. It is read as plain UTF-8 with LF line ends; `verbatim = true` keeps its bytes",
            path.display()
        ));
        let plain = || {
            resolver.oracle.scratch.keep_written(|out| {
                let mut reader =
                    std::io::BufReader::new(crate::support::decoding::without_mark(blob.open()?));
                let mut line = Vec::new();
                while reader.read_until(b'\n', &mut line)? > 0 {
                    std::io::Write::write_all(out, &crate::support::decoding::without_crlf(&line))?;
                    line.clear();
                }
                Ok(())
            })
        };
        plain().or_grader(format_args!("convert {}", path.display()))
    }
}

impl Launch {
    /// Runs the program. Unless the spec caps its output, the cap scales with the `expected` bytes.
    pub fn run<'a>(&self, subject: &Subject<'a>, expected: u64) -> Judged<Finished> {
        let output = subject
            .limits
            .output
            .or(Some(Size(2 * expected + (1 << 20))));
        let input = Input {
            args: &self.args,
            stdin: self.stdin.as_ref(),
            files: Some(&self.files),
            requests: None,
        };
        subject.run(
            &input,
            Limits {
                output,
                ..subject.limits
            },
        )
    }

    /// Adds to a failure the input that caused it, and the command that repeats it.
    pub fn explain(&self, finished: &Finished, mut verdict: Verdict) -> Judged<Verdict> {
        if verdict.status != Status::Wrong && verdict.status != Status::GraderError {
            let start = finished.run.start(Stream::Stdout, 400)?;
            let mut lines = text::head(&start, 3, 80);
            if finished.run.len(Stream::Stdout) > 400 {
                lines.truncate(3);
                lines.push(text::CUT.into());
            }
            verdict = verdict.lines("its output began", lines);
        }
        let stdin = self
            .stdin
            .as_ref()
            .map(|stdin| stdin.start(1 << 16))
            .transpose()?
            .unwrap_or_default();
        let mut input = text::head(&stdin, 6, 80);
        if self
            .stdin
            .as_ref()
            .is_some_and(|whole| whole.len > stdin.len() as u64)
        {
            input.truncate(6);
            input.push(text::CUT.into());
        }
        let quote = |word: &String| shlex::try_quote(word).map_or(word.clone(), String::from);
        let command = finished
            .command
            .iter()
            .map(quote)
            .collect::<Vec<_>>()
            .join(" ");
        let command = match &self.stdin_name {
            Some(name) => format!("{command} < {}", quote(name)),
            None if stdin.is_empty() => command,
            None if stdin.len() <= 120 => format!("printf {} | {command}", printf_format(&stdin)),
            None => format!("{command} < INPUT"),
        };
        let files = if self.files.is_empty() {
            String::new()
        } else {
            format!("    # beside {}", text::list(self.files.keys()))
        };
        Ok(verdict
            .lines("input", input)
            .lines("to repeat", vec![text::clip(command + &files, 400)]))
    }
}

/// The arguments from which `printf` prints exactly these bytes.
fn printf_format(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b'\n' => "\\n".into(),
        b'%' => "%%".into(),
        b' '..=b'~' if byte != b'\'' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!(
        "{}'{}'",
        if bytes.starts_with(b"-") { "-- " } else { "" },
        bytes.iter().map(spell).collect::<String>()
    )
}
