//! Writes the spec of a problem package.

use super::groups::{Folder, Group, SAMPLE};
use super::package::{Package, USUAL_SECONDS};
use crate::language::BUILT_IN;
use std::fmt::Write;
use toml::Value;

pub struct Draft<'a> {
    pub name: String,
    pub package: &'a Package<'a>,
    pub groups: &'a [Group],
    pub has_reference: bool,
    /// The files of the problem's statement.
    pub statement: &'a [String],
}

fn string(text: &str) -> Value {
    Value::from(text)
}

fn list<T: AsRef<str>>(items: &[T]) -> Value {
    Value::Array(items.iter().map(|it| string(it.as_ref())).collect())
}

impl Draft<'_> {
    pub fn spec(&self) -> String {
        let mut spec = String::new();
        // Writing to a string cannot fail.
        let _ = self.write(&mut spec);
        spec
    }

    fn write(&self, spec: &mut String) -> std::fmt::Result {
        writeln!(spec, "format = 1\nname = {}", string(&self.name))?;
        if self.has_reference {
            writeln!(spec, "reference = \"reference\"")?;
        }
        writeln!(spec, "handout = {}", list(self.statement))?;

        for language in BUILT_IN {
            let (contest, name) = (&language.contest, language.name);
            writeln!(
                spec,
                "\n[language.{name}]\nfiles = {}",
                list(&[contest.sources])
            )?;
            for (key, words) in [("optional", contest.headers), ("flags", contest.flags)] {
                if !words.is_empty() {
                    writeln!(spec, "{key} = {}", list(words))?;
                }
            }
            writeln!(
                spec,
                "programs.solution = {{ sources = {} }}",
                list(&[contest.sources])
            )?;
        }

        let millis = (self.package.seconds().unwrap_or(USUAL_SECONDS) * 1000.0).ceil();
        let mib = self.package.memory_mib().ceil();
        writeln!(
            spec,
            "\n[limits]\ncpu = \"{millis}ms\"\nmemory = \"{mib}MiB\""
        )?;

        for group in self.groups {
            let points = (group.points * 1e6).round() / 1e6;
            writeln!(
                spec,
                "\n[[test]]\nname = {}\npoints = {points}",
                string(&group.name)
            )?;
            if group.name != SAMPLE {
                writeln!(spec, "visibility = \"secret\"")?;
            }
            if group.is_summed {
                writeln!(spec, "credit = \"proportional\"")?;
            }
            if !group.needs.is_empty() {
                writeln!(spec, "needs = {}", list(&group.needs))?;
            }
            for folder in &group.folders {
                self.write_check(spec, group, folder)?;
            }
        }
        Ok(())
    }

    fn write_check(&self, spec: &mut String, group: &Group, folder: &Folder) -> std::fmt::Result {
        let validator = self.package.validator();
        let kind = if validator.is_some() {
            "checker"
        } else {
            "output"
        };
        let pairs = string(&format!("{}/*.in", glob::Pattern::escape(&folder.path)));
        writeln!(
            spec,
            "\n[[test.check]]\nkind = \"{kind}\"\nprogram = \"solution\"\npairs = {pairs}"
        )?;

        let Some(validator) = validator else {
            return write_comparison(spec, &folder.validator_args);
        };
        let protocol = if self.package.is("interactive") {
            "interactive"
        } else {
            "kattis"
        };
        writeln!(
            spec,
            "checker = {}\nprotocol = \"{protocol}\"",
            string(&validator)
        )?;
        if !folder.validator_args.is_empty() {
            writeln!(spec, "checker_args = {}", list(&folder.validator_args))?;
        }
        if self.package.is("scoring") {
            // The samples earn nothing, whatever their score.
            let best = if group.points > 0.0 {
                group.best_score()
            } else {
                1.0
            };
            writeln!(spec, "best_score = {best:?}")?;
        }
        Ok(())
    }
}

/// What Kattis's default validator does with these arguments.
fn write_comparison(spec: &mut String, arguments: &[String]) -> std::fmt::Result {
    let has = |flag: &str| arguments.iter().any(|it| it == flag);
    let mut tolerances = String::new();
    for (flag, key) in [
        ("float_tolerance", "tolerance"),
        ("float_absolute_tolerance", "absolute_tolerance"),
        ("float_relative_tolerance", "relative_tolerance"),
    ] {
        let given = arguments.windows(2).rfind(|pair| pair[0] == flag);
        if let Some(tolerance) = given.and_then(|pair| pair[1].parse::<f64>().ok()) {
            writeln!(tolerances, "{key} = {tolerance:?}")?;
        }
    }

    if !has("space_change_sensitive") || !tolerances.is_empty() {
        write!(spec, "compare = \"tokens\"\n{tolerances}")?;
    }
    if !has("case_sensitive") {
        writeln!(spec, "ignore = [\"case\"]")?;
    }
    Ok(())
}
