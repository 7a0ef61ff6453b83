//! The top of `--help`, which parts the student's commands from the staff's.

use clap::Command;
use std::fmt::Write;

/// Each heading, by the name of the first command that stands under it.
const HEADINGS: [(&str, &str); 5] = [
    ("check", "For students"),
    ("new", "For staff, to write an assignment"),
    ("grade", "For staff, to grade a class"),
    ("serve", "For staff, to run a server"),
    ("doctor", "For anyone"),
];

pub fn with_headings(command: Command) -> Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let shown = Vec::from_iter(command.get_subcommands().filter(|it| !it.is_hide_set()));
    let width = shown
        .iter()
        .map(|it| it.get_name().len())
        .max()
        .unwrap_or(0);

    let mut list = String::new();
    for subcommand in shown {
        let name = subcommand.get_name();
        if let Some((_, heading)) = HEADINGS.iter().find(|(first, _)| *first == name) {
            _ = writeln!(list, "\n{header}{heading}:{header:#}");
        }
        let about = subcommand.get_about().cloned().unwrap_or_default();
        _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
    }

    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
