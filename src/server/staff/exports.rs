//! The marks as downloads.

use super::tabs::Tabs;
use crate::course::export::{Controls, Scale};
use crate::report::csv;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::support::error::{Context, Result};
use crate::support::parallel::lock;
use crate::support::text::count;
use crate::workflow::Notebook;
use crate::workflow::export::{Request, Target, export_these};
use askama::Template;
use std::path::PathBuf;

#[derive(Template)]
#[template(path = "server/staff/exports.html")]
struct ExportsPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    made: Option<Made>,
}

/// A file for an LMS, which is offered only together with its warnings.
struct Made {
    marks: usize,
    remarks: Vec<String>,
}

impl ExportsPage<'_> {
    fn is_chosen(&self, lms: &str) -> bool {
        self.visit.form.text("lms") == lms
    }
}

pub fn page(visit: &Visit) -> Answer {
    page_with(visit, None)
}

fn page_with(visit: &Visit, made: Option<Made>) -> Answer {
    let tabs = Tabs::of(visit, visit.assigned()?, "/exports")?;
    Reply::page(&ExportsPage { visit, tabs, made })
}

pub fn download(visit: &Visit) -> Answer {
    let (assigned, file) = (visit.assigned()?, visit.named("file"));
    if file == "for-lms" {
        let made = lock(&visit.site.memory.exports).get(visit.id()).cloned();
        let (name, bytes) = made.ok_or(Failure::not_found())?;
        return Ok(Reply::download(&name, bytes));
    }

    let bytes = visit.whole_class(|| {
        visit.books(|books| {
            let mut bytes = Vec::new();
            match file {
                "marking.csv" => bytes = books.marking_sheet(assigned)?,
                "grades.csv" => {
                    csv::write(&mut bytes, &books.class(assigned)?).or_grader("write the marks")?
                }
                "results.json" => serde_json::to_writer(&mut bytes, &books.class(assigned)?)
                    .or_grader("write the marks")?,
                _ => return Ok(None),
            }
            Ok(Some(bytes))
        })
    })?;
    Ok(Reply::download(
        &format!("{}-{file}", assigned.name),
        bytes.ok_or(Failure::not_found())?,
    ))
}

pub fn term_sheet(visit: &Visit) -> Answer {
    let sheet = visit.whole_class(|| visit.books(|books| books.term_sheet()))?;
    let mut bytes = Vec::new();
    sheet
        .write(&mut bytes)
        .or_grader("write the term's sheet")?;
    Ok(Reply::download("term.csv", bytes))
}

pub fn make(visit: &Visit) -> Answer {
    let made = visit.whole_class(|| make_for_lms(visit));
    visit.or_again(made.and_then(|made| page_with(visit, Some(made))), page)
}

fn make_for_lms(visit: &Visit) -> Result<Made, Failure> {
    let (assigned, lms) = (visit.assigned()?, visit.form.text("lms"));
    let folder = tempfile::tempdir().or_grader("make a temporary folder")?;
    let extension = if lms == "coursys" { "json" } else { "csv" };
    let request = request_of(visit, folder.path().join(format!("marks.{extension}")))?;

    let (notebook, sheet) = (Notebook::default(), visit.form.files.first());
    let exported = export_these(
        visit.books(|books| books.class(assigned))?,
        &request,
        &notebook,
    );
    let marks = exported
        .map_err(|error| match sheet {
            Some(sheet) => sheet.named_in_error(error),
            None => error,
        })?
        .marks_written;

    let bytes = std::fs::read(&request.out).or_grader("read the export")?;
    let name = format!("{}-{lms}.{extension}", assigned.name);
    lock(&visit.site.memory.exports).insert(visit.id().to_owned(), (name, bytes));
    let remarks = notebook
        .lines()
        .into_iter()
        .map(|line| sheet.map_or(line.clone(), |it| it.named_in(&line)));
    Ok(Made {
        marks,
        remarks: remarks.collect(),
    })
}

fn request_of(visit: &Visit, out: PathBuf) -> Result<Request, Failure> {
    let form = &visit.form;
    let sheet = match &form.files[..] {
        [sheet] => Ok(sheet.path.to_path_buf()),
        _ => Err(Failure::bad(
            "Choose the gradebook or the worksheet that you downloaded",
        )),
    };
    let target = match form.text("lms") {
        "canvas" => Target::Canvas { gradebook: sheet? },
        "moodle" => Target::Moodle { worksheet: sheet? },
        "coursys" => Target::Coursys,
        _ => return Err(Failure::bad("Choose Canvas, Moodle or CourSys")),
    };
    let scale = match form.text("most").trim() {
        "" => form.is_ticked("scale").then_some(Scale::ToColumn),
        most => Some(Scale::To(most.parse().map_err(Failure::bad)?)),
    };

    let column = form.text("column").trim();
    Ok(Request {
        results: "the marks on the server".into(),
        target,
        column: (!column.is_empty()).then(|| column.to_owned()),
        cap: form.is_ticked("cap"),
        scale,
        zeros: form.is_ticked("zeros"),
        controls: Controls::FORM,
        out,
    })
}
