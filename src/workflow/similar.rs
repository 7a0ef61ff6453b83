//! Reads a class, and any earlier ones, and compares their hand-ins. It builds nothing.

use super::listener::Listener;
use crate::intake::{self, HandIn};
use crate::results::Mark;
use crate::similarity::{Comparison, Entrant, SimilarFolder};
use crate::spec::Outline;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text::{escape, first_few};
use std::path::{Path, PathBuf};

const MAX_HAND_INS: usize = 10_000;

pub struct Request {
    pub spec: PathBuf,
    pub class: PathBuf,
    /// The classes of earlier terms.
    pub earlier: Vec<PathBuf>,
    pub out: Option<PathBuf>,
    pub threads: usize,
}

pub fn similar(request: &Request, listener: &dyn Listener) -> Result<Comparison> {
    let spec = Outline::load(&request.spec)?;
    let out = request.out.as_deref().map(SimilarFolder::at).transpose()?;
    let reader = Reader {
        request,
        spec: &spec,
        listener,
    };

    let mut entrants = reader.entrants(&request.class, None, 0)?;
    for (path, term) in request.earlier.iter().zip(names_of_terms(&request.earlier)) {
        entrants.extend(reader.entrants(path, Some(&term), entrants.len())?);
    }

    let comparison = Comparison::of(&spec.name, &spec.tracks, entrants, request.threads);
    if let Some(caution) = comparison.caution() {
        listener.warn(caution);
    }
    if let Some(out) = out {
        let page = out.write(&comparison, request.threads)?;
        listener.note(&format!(
            "the matches are side by side in {}",
            page.display()
        ));
    }
    Ok(comparison)
}

/// Each is that of its folder or download, unless two would be the same.
fn names_of_terms(paths: &[PathBuf]) -> Vec<String> {
    let stems = Vec::from_iter(paths.iter().map(|path| HandIn::at(path).id));
    let mut names = Vec::new();
    for (path, stem) in paths.iter().zip(&stems) {
        let is_unique = stems.iter().filter(|other| *other == stem).count() == 1;
        names.push(if is_unique {
            stem.clone()
        } else {
            escape(&*path.to_string_lossy())
        });
    }
    names
}

struct Reader<'a> {
    request: &'a Request,
    spec: &'a Outline,
    listener: &'a dyn Listener,
}

impl Reader<'_> {
    /// `term` is the name of an earlier one.
    fn entrants(&self, class: &Path, term: Option<&str>, so_far: usize) -> Result<Vec<Entrant>> {
        let hand_ins = self.hand_ins(class)?;
        if so_far + hand_ins.len() > MAX_HAND_INS {
            let problem =
                "with this class, there are more than 10,000 hand-ins. Compare fewer at once";
            return Err(Error::in_file(class, problem));
        }

        let tracks = &self.spec.tracks;
        let opened = parallel::map(&hand_ins, self.request.threads, |it| {
            intake::open(it, tracks)
        });
        let (mut entrants, mut without_code) = (Vec::new(), Vec::new());
        for (hand_in, work) in hand_ins.iter().zip(opened) {
            let id = term.map_or(hand_in.id.clone(), |term| format!("{term}/{}", hand_in.id));
            match work {
                Ok(work) => {
                    let names = hand_in.submission(Mark::Absent).names();
                    let (is_earlier, track, files) = (term.is_some(), work.track, work.files);
                    let entrant = Entrant {
                        id,
                        names,
                        is_earlier,
                        track,
                        files,
                    };
                    match entrant.has_code() {
                        true => entrants.push(entrant),
                        false => without_code.push(entrant.id),
                    }
                }
                Err(why) => self.listener.warn(&format!("{id} is not compared: {why}")),
            }
        }

        if !without_code.is_empty() {
            self.listener.warn(&format!(
                "not compared, for want of a source in C, C++, Java, Python or Rust of up to 1 \
                 MiB: {}",
                first_few(without_code)
            ));
        }
        Ok(entrants)
    }

    fn hand_ins(&self, path: &Path) -> Result<Vec<HandIn>> {
        let mut class = intake::read_class(path, &self.spec.tracks)?;
        for note in &class.notes {
            self.listener.note(&note.to_string());
        }

        intake::leave_out(self.spec.source.folder(), path, &mut class.hand_ins);
        if let Some(out) = &self.request.out {
            intake::leave_out(out, path, &mut class.hand_ins);
        }
        Ok(class.hand_ins)
    }
}
