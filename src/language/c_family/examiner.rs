//! Has gcc or clang look for variables that are used before they are set.

use crate::language::plan::{Examiner, argument, words};
use crate::support::text::{clip, shell_words};
use regex::Regex;
use std::sync::LazyLock;

pub static EXAMINER: Examiner = Examiner {
    zeroing_flag: "-ftrivial-auto-var-init=zero",
    warning_command,
    first_unset,
};

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    let said = r"(?:variable )?['‘]\*?(\w+)[^\n]* (?:used )?uninitialized";
    Regex::new(&format!(r"(?m)^(?:\./)?(.+?):(\d+):\d+: warning: {said}")).expect("a valid pattern")
});

fn warning_command(flags: &[String], file: &str) -> String {
    let mut flags = flags.to_vec();
    flags.retain(|it| !it.starts_with("-Werror") && it != "-w");
    let rest = ["-O1", "-Wall", "-S", "-o", "/dev/null", &argument(file)];
    format!("${{CC:-$CXX}} {}", shell_words(&words![flags, rest]))
}

fn first_unset(warnings: &str, file: &str) -> Option<(String, u32)> {
    let mut found = WARNING
        .captures_iter(warnings)
        .map(|it| it.extract::<3>().1);
    let [_, line, name] = found.find(|[path, ..]| *path == file)?;
    Some((clip(name, 40), line.parse().ok()?))
}
