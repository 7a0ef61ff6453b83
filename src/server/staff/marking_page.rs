//! The page on which one hand-in is marked, with its code beside the rubric, and what that sends.

use super::tabs::Tabs;
use super::team::code_of;
use crate::course::{Desk, Field, Team, Typed};
use crate::report::{Part, staff_part};
use crate::results::{Points, ShownFile, Submission, Terms};
use crate::server::form::Form;
use crate::server::paths;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::service::Assigned;
use askama::Template;
use std::collections::{BTreeMap, BTreeSet};

const MOST_REUSABLE: usize = 200;

#[derive(Template)]
#[template(path = "server/staff/marking.html")]
struct MarkingPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    mark: Submission,
    results: Part,
    code: Vec<ShownFile>,
    version: String,
    /// Another marker who has it open.
    other: Option<String>,
    /// The name of each manual test, with its boxes.
    rubrics: Vec<(String, Vec<Boxes>)>,
    overrides: Vec<Boxes>,
    comment: Boxes,
    /// By the file and the line.
    line_comments: BTreeMap<(String, usize), Boxes>,
    reusable: Vec<String>,
}

/// The boxes of one field. They are called `points:KEY` and `text:KEY`.
struct Boxes {
    key: String,
    label: String,
    most: String,
    points: String,
    text: String,
}

/// Fills boxes with what the marker has just sent, or else with what is recorded.
struct Filler<'a> {
    id: &'a str,
    desk: &'a Desk,
    sent: Vec<Typed>,
}

pub fn draw(visit: &Visit, assigned: &Assigned, team: Team) -> Answer {
    // The marks are read first. So the page never claims to show a newer revision than it does.
    let desk = assigned.desk()?;
    let (work, edition) =
        visit.books(|books| Ok((books.work(assigned, team)?, books.edition(assigned)?)))?;
    let Some(attempt) = &work.counted else {
        return Err(Failure::bad(format!(
            "{} has no attempt to mark",
            work.team.id
        )));
    };
    let (mark, code) = visit.books(|books| {
        Ok((
            books.mark(assigned, &work)?,
            code_of(books, assigned, attempt)?,
        ))
    })?;

    let filler = Filler {
        id: &work.team.id,
        desk: &desk,
        sent: typed_in(&visit.form),
    };
    let (manual, automatic): (Vec<&Terms>, Vec<&Terms>) =
        edition.tests.iter().partition(|it| it.manual);
    let mut reusable = desk.reusable_comments();
    reusable.truncate(MOST_REUSABLE);

    Reply::page(&MarkingPage {
        visit,
        tabs: Tabs::of(visit, assigned, "/marking")?,
        results: staff_part(&mark, None)?,
        code: code.unwrap_or_default(),
        version: match visit.form.text("version") {
            "" => desk.version_of(&mark, &assigned.name),
            sent => sent.to_owned(),
        },
        other: visit
            .site
            .memory
            .other_markers(visit.id(), &assigned.name)
            .remove(&work.team.id),
        rubrics: manual
            .iter()
            .map(|it| (it.name.clone(), filler.rubric(it)))
            .collect(),
        overrides: automatic
            .iter()
            .map(|it| {
                filler.boxes(
                    Field::Override {
                        test: it.name.clone(),
                    },
                    &it.name,
                    it.max_score,
                )
            })
            .collect(),
        comment: filler.boxes(Field::Comment, "", Points::ZERO),
        line_comments: filler.line_comments(&mark),
        reusable,
        mark,
    })
}

impl Filler<'_> {
    fn boxes(&self, field: Field, label: &str, most: Points) -> Boxes {
        let recorded = self.desk.shown(self.id, field);
        let typed = self
            .sent
            .iter()
            .find(|it| it.field == recorded.field)
            .unwrap_or(&recorded);
        Boxes {
            key: serde_json::to_string(&typed.field).unwrap_or_default(),
            label: label.to_owned(),
            most: most.in_full(),
            points: typed.points.clone(),
            text: typed.text.clone(),
        }
    }

    /// A test with a rubric has a box for the whole only if a sheet has marked it so.
    fn rubric(&self, terms: &Terms) -> Vec<Boxes> {
        let test = &terms.name;
        let mut all = Vec::new();
        for item in &terms.rubric {
            let field = Field::Item {
                test: test.clone(),
                item: item.name.clone(),
            };
            all.push(self.boxes(field, &item.name, item.points));
        }

        let whole = self.boxes(
            Field::Mark { test: test.clone() },
            "as a whole",
            terms.max_score,
        );
        if all.is_empty() || !whole.points.is_empty() {
            all.push(whole);
        }
        all
    }

    fn line_comments(&self, mark: &Submission) -> BTreeMap<(String, usize), Boxes> {
        let mut places =
            BTreeSet::from_iter(mark.line_comments.iter().map(|it| (&it.file, it.line)));
        for typed in &self.sent {
            if let Field::Line { file, line } = &typed.field {
                places.insert((file, *line));
            }
        }

        let mut all = BTreeMap::new();
        for (file, line) in places {
            let field = Field::Line {
                file: file.clone(),
                line,
            };
            all.insert(
                (file.clone(), line as usize),
                self.boxes(field, &format!("{file}:{line}"), Points::ZERO),
            );
        }
        all
    }
}

impl MarkingPage<'_> {
    fn comment_at(&self, file: &str, line: &usize) -> Option<&Boxes> {
        self.line_comments.get(&(file.to_owned(), *line))
    }

    /// Those on lines that the files do not have, as after a new attempt.
    fn loose_comments(&self) -> Vec<&Boxes> {
        let mut loose = Vec::new();
        for ((name, line), boxes) in &self.line_comments {
            let lines = self
                .code
                .iter()
                .find(|file| file.name == *name)
                .and_then(|it| it.lines.as_ref());
            if !lines.is_some_and(|lines| (1..=lines.len()).contains(line)) {
                loose.push(boxes);
            }
        }
        loose
    }

    fn has_override(&self) -> bool {
        self.overrides.iter().any(|it| !it.points.is_empty())
    }
}

pub fn typed_in(form: &Form) -> Vec<Typed> {
    let mut fields = BTreeMap::new();
    for (name, _) in &form.fields {
        if let Some(("points" | "text", key)) = name.split_once(':')
            && let Ok(field) = serde_json::from_str::<Field>(key)
        {
            fields.insert(field, key);
        }
    }

    let each = fields.into_iter().map(|(field, key)| Typed {
        field,
        points: form.text(&format!("points:{key}")).to_owned(),
        text: form.text(&format!("text:{key}")).to_owned(),
    });
    let mut typed = Vec::from_iter(each);
    if form.is_ticked("confirm") {
        typed.push(Typed {
            field: Field::Confirmation,
            points: String::new(),
            text: String::new(),
        });
    }
    typed
}
