//! Starts Python programs by a fork of an interpreter that has loaded no student's code.

use crate::language::plan::{Sources, StartCommand, words};
use crate::sandbox::Warm;
use crate::store::{Blob, Files};
use std::sync::Arc;

const FOLDER: &str = ".fairmark-warm";

/// Python looks for packages here as it starts, since the work folder is the home folder.
const USERS_PACKAGES: &str = ".local/";

/// `modules` are loaded ahead. The script must load each of them itself, before any student's code.
pub fn start(sources: &Sources, script: &str, modules: &[&str]) -> StartCommand {
    let command = words![sources.tools.main, sources.program.flags, [script]];
    let mut start = StartCommand::plain(command.clone());

    // A flag may change how Python starts, and the meter has a `sitecustomize` of its own.
    if sources.program.flags.is_empty() && !sources.is_counted() {
        let env = sources.tools.environment();
        let mut path = vec![FOLDER];
        path.extend(
            env.iter()
                .filter(|(name, _)| name == "PYTHONPATH")
                .map(|(_, it)| it.as_str()),
        );

        start.warm = Some(Arc::new(Warm {
            files: files(sources, modules),
            own_env: vec![("PYTHONPATH".into(), path.join(":"))],
            command,
            env,
            read_at_start: USERS_PACKAGES,
        }));
    }
    start
}

fn files(sources: &Sources, modules: &[&str]) -> Files {
    let folders = sources
        .tools
        .library_paths
        .iter()
        .map(|it| it.to_string_lossy());
    let each = [
        ("sitecustomize.py", include_str!("warm.py").to_owned()),
        ("folders", Vec::from_iter(folders).join("\n")),
        ("modules", modules.join("\n")),
    ];
    Files::from(each.map(|(name, text)| (format!("{FOLDER}/{name}"), Blob::new(text))))
}
