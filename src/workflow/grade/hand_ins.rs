//! Finds the files to grade for each student.

use super::request::Request;
use crate::course::{Course, Origins, OutFolder};
use crate::intake::{self, Clues, HandIn};
use crate::results::Results;
use crate::spec::Spec;
use crate::support::error::{Context, Error, Result};
use crate::workflow::listener::Listener;

pub fn find_hand_ins(
    request: &Request,
    spec: &Spec,
    course: &Course,
    earlier: Option<&Results>,
    origins: &mut Origins,
    listener: &dyn Listener,
) -> Result<Vec<HandIn>> {
    let mut hand_ins = Vec::new();
    if let Some(path) = &request.class {
        let clues = Clues {
            tracks: &spec.tracks,
            ask_roster: &course.settler(),
        };
        let class = intake::read_class_with(path, &clues)?;
        for note in &class.notes {
            listener.note(&note.to_string());
        }
        hand_ins = class.hand_ins;

        // The results, or the spec itself, may be kept in the class's folder.
        intake::leave_out(spec.source.folder(), path, &mut hand_ins);
        if let Some(out) = &request.out {
            intake::leave_out(out, path, &mut hand_ins);
        }
    }

    for path in &request.hand_ins {
        path.metadata().reading(path)?;
        let hand_in = origins.name(path, course, earlier);
        if hand_in.id != HandIn::at(path).id {
            let (path, id) = (path.display(), &hand_in.id);
            listener.note(&format!("{path} is graded as {id}, by the roster"));
        }
        if hand_ins.iter().any(|other| other.id == hand_in.id) {
            let problem = format!("another hand-in is also called {}. Rename one", hand_in.id);
            return Err(Error::in_file(path, problem));
        }
        hand_ins.push(hand_in);
    }

    if hand_ins.is_empty() {
        let problem = "there is nothing to grade. Name a hand-in, or give --class";
        return Err(Error::Usage(problem.into()));
    }
    origins.find_renames(&hand_ins, course, earlier);
    Ok(hand_ins)
}

/// Puts the files that staff have left in the folder in the place of hand-ins' own.
pub fn use_fixes(
    out: &OutFolder,
    hand_ins: &mut [HandIn],
    request: &Request,
    listener: &dyn Listener,
) -> Result<()> {
    let fixes = out.fixes();
    if !fixes.is_dir() {
        return Ok(());
    }

    let unused = intake::apply_fixes(&fixes, hand_ins)?;
    if request.is_whole_class() {
        for id in unused {
            let fixes = fixes.display();
            listener.warn(&format!("{fixes}/{id} is not used: no hand-in has that id"));
        }
    }
    Ok(())
}

pub fn tell_origins(origins: &Origins, listener: &dyn Listener) {
    for (id, path) in origins.followed() {
        let path = path.display();
        listener.note(&format!("{id} is graded from {path}, as the last time"));
    }
    for id in origins.overruled() {
        listener.warn(&format!(
            "{id} is graded from `fixed` in the --out folder, and not from the files that you \
             named. To use those, remove the fix"
        ));
    }
}
