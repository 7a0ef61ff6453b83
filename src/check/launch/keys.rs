//! The keys that say how a program is started, and the launches that they come to.

use super::pairs;
use super::start::{Launch, Variant};
use super::text_file::TextFiles;
use crate::check::resolver::Resolver;
use crate::spec::At;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::stays_inside;
use std::collections::BTreeMap;
use std::path::Path;

/// Declares a kind's `Keys`, with those that say how the program is started. It is a macro since
/// serde's `flatten` would lose the places of values, and let unknown keys pass.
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
            /// A glob of NAME.in files. Each makes a check, with NAME.out or NAME.ans as its
            /// answer.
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
            fn launch(&self) -> LaunchKeys<'_> {
                LaunchKeys {
                    args: &self.args,
                    each_args: self.each_args.as_ref(),
                    stdin: self.stdin.as_ref(),
                    stdin_file: self.stdin_file.as_ref(),
                    pairs: self.pairs.as_ref(),
                    files: &self.files,
                    verbatim: self.verbatim,
                }
            }
        }
    };
}
pub(in crate::check) use keys_with_launch;

/// What a `files` key puts in a program's folder.
pub fn input_files(paths: &BTreeMap<String, At<String>>, resolver: &Resolver) -> Result<Files> {
    let mut files = Files::new();
    for (name, path) in paths {
        if !stays_inside(name) {
            let problem = format!("`{name}` is outside the program's folder");
            return Err(resolver.error_at(path.span(), problem, "use a plain relative name"));
        }
        files.insert(name.clone(), resolver.file(path)?);
    }
    Ok(files)
}

pub struct LaunchKeys<'a> {
    pub args: &'a [String],
    pub each_args: Option<&'a At<Vec<Vec<String>>>>,
    pub stdin: Option<&'a At<String>>,
    pub stdin_file: Option<&'a At<String>>,
    pub pairs: Option<&'a At<String>>,
    pub files: &'a BTreeMap<String, At<String>>,
    pub verbatim: bool,
}

impl<'a> LaunchKeys<'a> {
    /// The paths and globs in these keys, and those in `more` of the kind's own.
    pub fn paths(&self, more: impl IntoIterator<Item = &'a At<String>>) -> Vec<&'a str> {
        let own = self.files.values().chain(self.stdin_file).chain(self.pairs);
        own.chain(more).map(|path| path.as_str()).collect()
    }

    pub fn variants(&self, resolver: &Resolver) -> Result<Vec<Variant>> {
        let base = self.base(resolver)?;

        if let Some(glob) = self.pairs {
            if self.each_args.is_some() || base.stdin.is_some() {
                let problem = "`pairs` gives each check its own stdin";
                let help = "remove `stdin`, `stdin_file` and `each_args`";
                return Err(resolver.error_at(glob.span(), problem, help));
            }
            return pairs::variants(&self.text_files(resolver), glob, &base);
        }

        let Some(each_args) = self.each_args else {
            return Ok(vec![Variant::new(None, base)]);
        };
        if each_args.is_empty() {
            let span = each_args.span();
            return Err(resolver.error_at(span, "`each_args` is empty", "list some arguments"));
        }

        let mut variants = Vec::new();
        for (number, more) in (1u32..).zip(each_args.iter()) {
            let mut launch = base.clone();
            launch.args.extend_from_slice(more);
            variants.push(Variant::new(Some(number.to_string()), launch));
        }
        Ok(variants)
    }

    /// What all the variants share.
    fn base(&self, resolver: &Resolver) -> Result<Launch> {
        let files = input_files(self.files, resolver)?;
        let further_args = self
            .each_args
            .iter()
            .flat_map(|lists| lists.iter().flatten());
        if self
            .args
            .iter()
            .chain(further_args)
            .any(|arg| arg.contains('\0'))
        {
            let help = "no program can be given one: pass it on stdin";
            return Err(resolver.error("an argument holds a NUL", help));
        }

        Ok(Launch {
            args: self.args.to_vec(),
            stdin: self.inline_or_file(resolver, "stdin", self.stdin, self.stdin_file)?,
            stdin_name: self.stdin_file.map(|name| name.to_string()),
            files,
        })
    }

    /// The text of `key`, which is given either inline or as the path of a file.
    pub fn inline_or_file(
        &self,
        resolver: &Resolver,
        key: &str,
        inline: Option<&At<String>>,
        file: Option<&At<String>>,
    ) -> Result<Option<Blob>> {
        let Some(file) = file else {
            return Ok(inline.map(|text| Blob::new(text.as_bytes())));
        };
        if inline.is_some() {
            let problem = format!("`{key}` is given twice, inline and as a file");
            return Err(resolver.error_at(file.span(), problem, "keep one"));
        }

        let saved = resolver.file(file)?;
        let meant = self
            .text_files(resolver)
            .as_meant(Path::new(file.as_str()), saved)?;
        Ok(Some(meant))
    }

    fn text_files<'r>(&self, resolver: &'r Resolver) -> TextFiles<'r> {
        TextFiles {
            resolver,
            verbatim: self.verbatim,
        }
    }
}
