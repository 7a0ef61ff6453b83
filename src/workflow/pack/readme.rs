//! The page in every handout that says how to get fairmark, hand in and spend tokens.
//!
//! It is plain text, so nothing that a spec or a flag puts in it can become markup.

use super::ci::Supply;
use crate::intake::SUBMIT_ARCHIVE;
use crate::language::Track;
use crate::language::plan::Dependencies;
use crate::spec::{Spec, Tokens};
use crate::store::Files;
use crate::support::text::{self, count, escape};
use crate::support::units::Time;
use std::sync::Arc;

/// GitHub and GitLab show a file of this name on a repository's front page.
pub const USUAL_NAME: &str = "README.txt";
const OTHER_NAME: &str = "HOW-TO-HAND-IN";

const ON_A_SERVER: &str = "\
Upload them on the assignment's page of the course's server, or run these here:

    fairmark login LINK   signs you in, once, with your personal link
    fairmark submit       hands in, and prints the public results
    fairmark status       shows your deadline, your attempts and your tokens";

pub struct Readme<'a> {
    pub spec: &'a Spec,
    /// `None` if `pack` was told of no source of fairmark.
    pub supply: Option<&'a Supply>,
    pub has_ci: bool,
    /// Debian's names for what the public tests need, on one line.
    pub packages: &'a str,
    pub dependencies: &'a Dependencies,
    pub test_copies: &'a Files,
    pub has_release_checks: bool,
    /// Students download it from the course's server, and hand in there.
    pub is_from_server: bool,
}

impl Readme<'_> {
    pub fn text(&self) -> String {
        let mut paragraphs = vec![heading(&escape(&self.spec.name), '=')];
        if !self.spec.handout.is_empty() {
            let names = text::list(self.spec.handout.keys().map(escape));
            paragraphs.push(format!("The assignment is described in {names}."));
        }

        for (title, section) in [
            ("Getting fairmark", self.getting()),
            ("Checking your work", self.checking()),
            ("Handing in", self.handing_in()),
            ("Release tokens", self.tokens()),
        ] {
            paragraphs.push(heading(title, '-'));
            paragraphs.extend(section);
        }
        paragraphs.join("\n\n") + "\n"
    }

    /// How a student starts fairmark at the top of the handout.
    fn command(&self) -> &'static str {
        match self.supply {
            Some(Supply::Carried | Supply::Download(_)) => "./fairmark",
            Some(Supply::Git(_)) | None => "fairmark",
        }
    }

    fn getting(&self) -> Vec<String> {
        let mut paragraphs = vec!["fairmark is the program that grades this assignment.".into()];
        match self.supply {
            Some(Supply::Carried) => paragraphs.push(
                "It is the file called fairmark in this folder, and runs on x86-64 Linux or WSL.\n\
                 If it does not start, run: chmod +x fairmark"
                    .into(),
            ),
            Some(download @ Supply::Download(_)) => paragraphs.push(format!(
                "On Linux or WSL, download it into this folder:\n\n    {}",
                escape(download.command())
            )),
            Some(Supply::Git(url)) => paragraphs.push(format!(
                "Install it with Rust's cargo:\n\n    cargo install --locked --git {} fairmark",
                escape(shlex::try_quote(url).unwrap_or_default().as_bytes())
            )),
            None if self.spec.get_fairmark.is_some() => {}
            None if self.is_from_server => paragraphs.push(
                "If it is not installed, the course's server has it, on the page \"Terminal\"."
                    .into(),
            ),
            None => paragraphs.push(
                "This handout does not hold it. If it is not installed, ask the course staff \
                 for it."
                    .into(),
            ),
        }
        paragraphs.extend(self.spec.get_fairmark.as_deref().map(course_text));
        paragraphs
    }

    fn checking(&self) -> Vec<String> {
        let fairmark = self.command();
        let mut paragraphs = vec![
            "Work in this folder, and keep its hidden .fairmark folder. Run these here:".into(),
            format!(
                "    {fairmark} check               runs the public tests\n    \
                 {fairmark} check --test NAME   runs one of them\n    \
                 {fairmark} debug NAME          writes one that fails as a program for a \
                 debugger\n    \
                 {fairmark} check --watch       runs them each time that you save"
            ),
            "If a compiler is missing, fairmark says what to install.".into(),
        ];
        if !self.test_copies.is_empty() {
            paragraphs.push(format!(
                "You can read the public tests in {}.\n\
                 Those are copies, so a change to them changes no result.",
                text::first_few(self.test_copies.keys().map(escape).collect())
            ));
        }
        if !self.packages.is_empty() {
            paragraphs.push(format!(
                "The tests also need a framework or a library. \"{fairmark} doctor .\" says what this machine \
                 lacks.\n\
                 On Debian, Ubuntu or WSL, this installs it all:\n\n    sudo apt install {}",
                self.packages
            ));
        }
        if self.dependencies.need_fetching() {
            paragraphs.push(format!(
                "Your code may use these libraries, and no others. The first check sets them up,\n\
                 and may need the network.\n\n    {}",
                self.dependencies.each_in_words().join("\n    ")
            ));
        }
        if self.has_ci {
            paragraphs.push(
                "On GitHub and GitLab, each push also runs the public tests.\n\
                 That result is feedback, and not your mark."
                    .into(),
            );
        }
        paragraphs
    }

    fn handing_in(&self) -> Vec<String> {
        let tracks = &self.spec.tracks;
        let which = match tracks.len() {
            1 => "Only these files are graded:",
            _ => "Only these files are graded, in one of the languages:",
        };
        let lists: Vec<String> = tracks.iter().map(|track| files_of(track)).collect();
        if self.is_from_server {
            return vec![which.into(), lists.join("\n"), ON_A_SERVER.into()];
        }
        let place = match &self.spec.hand_in {
            Some(place) => course_text(place),
            None => "Hand that file in where your course takes its assignments.\n\
                     If you have not been told where, ask the course staff."
                .into(),
        };

        vec![
            which.into(),
            lists.join("\n"),
            format!(
                "\"{} submit\" makes sure that they are there and build, and writes \
                 {SUBMIT_ARCHIVE}.\nIt does not send the file anywhere.",
                self.command()
            ),
            place,
        ]
    }

    fn tokens(&self) -> Vec<String> {
        let terms = &self.spec.tokens;
        if !self.has_release_checks {
            return vec!["This assignment has no release tests, and so no tokens.".into()];
        }
        if terms.tokens == 0 {
            return vec![
                "This assignment's release tests are hidden, and it has no tokens.".into(),
            ];
        }

        let how = if self.is_from_server {
            "Spend one on an attempt's page, or with \"fairmark token\" after you hand in.".into()
        } else {
            format!(
                "If you hand in on Gradescope, spend one by uploading the file that\n\
                 \"{} submit --release\" writes. Otherwise, ask the course staff to spend one.",
                self.command()
            )
        };
        vec![
            "The release tests are hidden. You can spend a token to learn how they went.".into(),
            token_terms(terms),
            how,
        ]
    }
}

fn heading(title: &str, rule: char) -> String {
    let rule = rule.to_string().repeat(title.chars().count());
    format!("{title}\n{rule}")
}

/// A spec's free text, with its own line breaks.
fn course_text(text: &str) -> String {
    let lines: Vec<String> = text.trim().lines().map(escape).collect();
    lines.join("\n")
}

fn files_of(track: &Track) -> String {
    let required = text::list(track.files.iter().map(escape));
    let mut line = format!("    {}: {required}", escape(track.language.name()));
    if !track.optional.is_empty() {
        let optional = text::list(track.optional.iter().map(escape));
        line += &format!("; optionally {optional}");
    }
    line
}

fn token_terms(terms: &Tokens) -> String {
    let public = if terms.needs_public {
        "Every public check must pass first. If one fails, you keep the token."
    } else {
        "You may spend one even if a public check fails."
    };
    let named = match terms.named {
        0 => "It does not name those that fail.".into(),
        1 => "It names the first one that fails.".into(),
        many => format!("It names the first {many} that fail."),
    };

    format!(
        "- You have {}. Each comes back {} after you spend it.\n\
         - {public}\n\
         - A token shows your release points, and whether each release test passed.\n  {named}\n\
         - Asking again about the same files is free.",
        count(terms.tokens as usize, "token"),
        exactly(terms.period),
    )
}

/// In the largest unit that needs no rounding.
fn exactly(time: Time) -> String {
    let millis = time.0.as_millis() as usize;
    for (unit, length) in [("hour", 3_600_000), ("minute", 60_000), ("second", 1000)] {
        if millis.is_multiple_of(length) {
            return count(millis / length, unit);
        }
    }
    count(millis, "millisecond")
}

/// A name for the page that none of the `packed` files has. If it can be, it is also one that
/// would not be handed in as the student's work.
pub fn free_name(packed: &Files, tracks: &[Arc<Track>]) -> String {
    let mut taken: Vec<&String> = packed.keys().collect();
    for track in tracks {
        taken.extend(track.patterns().chain(track.provided.keys()));
    }
    // A student's file system may ignore case, and a folder takes a name too.
    let taken: Vec<String> = taken.into_iter().map(|path| top_name(path)).collect();

    let mut names = vec![format!("{OTHER_NAME}.txt"), OTHER_NAME.into()];
    // Beside a README of any other kind, a second one would hide it or be taken for it.
    if !taken.iter().any(|name| name.starts_with("README")) {
        names.insert(0, USUAL_NAME.into());
    }
    names.extend((2..taken.len() + 3).map(|number| format!("{OTHER_NAME}-{number}")));
    names.retain(|name| !taken.contains(&name.to_uppercase()));

    let unmatched = names
        .iter()
        .position(|name| !tracks.iter().any(|track| track.is_handed_in(name)));
    names.swap_remove(unmatched.unwrap_or(0))
}

/// The first part of a path, in capitals.
fn top_name(path: &str) -> String {
    let top = path.split('/').find(|part| *part != ".");
    top.unwrap_or_default().to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_never_rounded() {
        for (period, shown) in [
            ("2d", "48 hours"),
            ("100min", "100 minutes"),
            ("1s", "1 second"),
        ] {
            assert_eq!(exactly(period.parse().unwrap()), shown);
        }
    }
}
