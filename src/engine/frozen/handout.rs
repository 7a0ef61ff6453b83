//! Cuts an assignment down to what a student may have.

use super::expected::{Expected, FrozenTest};
use super::task::{FrozenCheck, Task, TaskState};
use crate::check::Case;
use crate::language::Track;
use crate::language::plan::Program;
use crate::results::{Points, Terms, Visibility};
use crate::store::Files;
use crate::support::error::{Error, Result};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

impl Expected {
    /// The public checks, and of the others only what it takes to count the undecided points.
    pub fn for_handout(&self) -> Result<Expected> {
        let mut handout = self.clone();
        handout.reference = None;
        for test in &mut handout.tests {
            handout.rehearsals.extend(rehearsal_of(test));
            let mut tasks = Vec::new();
            for task in &test.tasks {
                tasks.extend(public_and_hidden_parts(task)?);
            }
            test.tasks = tasks;
        }
        rename_hidden_tests(&mut handout.tests);

        let mut tracks = Vec::new();
        for track in &handout.tracks {
            let all_tasks = handout.all_tasks();
            let tasks = all_tasks.filter(|task| task.languages.contains(&track.language));
            let programs = tasks.filter_map(|task| task.procedure.program.as_ref());
            tracks.push(Arc::new(public_track(track, &programs.collect())?));
        }
        handout.tracks = tracks;
        Ok(handout)
    }

    /// Hides each check that is more hidden than `known`, so that it is not run, and takes no time.
    pub fn up_to(&self, known: Visibility) -> Result<Expected> {
        let mut cut = self.clone();
        for test in &mut cut.tests {
            let mut tasks = Vec::new();
            for task in &test.tasks {
                tasks.extend(known_and_hidden_parts(task, known)?);
            }
            test.tasks = tasks;
        }
        Ok(cut)
    }
}

/// What a student can run in place of this test's public checks that a handout may not hold.
fn rehearsal_of(test: &FrozenTest) -> Option<FrozenTest> {
    let name = format!("{}/on-your-code", test.terms.name);
    let mut tasks = Vec::new();
    for task in &test.tasks {
        let is_public = task
            .checks
            .iter()
            .any(|it| it.visibility == Visibility::Public);
        let (Some(case), true) = (task.case().and_then(Case::rehearsal), is_public) else {
            continue;
        };

        let mut rehearsal = task.clone();
        rehearsal.procedure.state = TaskState::Ready(case);
        rehearsal.checks = vec![FrozenCheck {
            name: match tasks.len() {
                0 => name.clone(),
                earlier => format!("{name}/{}", earlier + 1),
            },
            visibility: Visibility::Public,
            weight: Points::ONE,
            reference: None,
        }];
        tasks.push(rehearsal);
    }

    let terms = Terms {
        name,
        max_score: Points::ZERO,
        visibility: Visibility::Public,
        extra: false,
        needs: Vec::new(),
        ..test.terms.clone()
    };
    (!tasks.is_empty()).then_some(FrozenTest { terms, tasks })
}

fn public_and_hidden_parts(task: &Task) -> Result<Vec<Task>> {
    if task.case().and_then(Case::rehearsal).is_some() {
        let mut hidden = task.hidden();
        for check in hidden
            .checks
            .iter_mut()
            .filter(|it| it.visibility == Visibility::Public)
        {
            check.visibility = Visibility::Secret;
        }
        return Ok(vec![hidden]);
    }
    known_and_hidden_parts(task, Visibility::Public)
}

/// A task with checks on both sides of `known` becomes two.
fn known_and_hidden_parts(task: &Task, known: Visibility) -> Result<Vec<Task>> {
    let mut known_places = Vec::new();
    for (place, check) in task.checks.iter().enumerate() {
        if check.visibility <= known {
            known_places.push(place);
        }
    }
    if known_places.len() == task.checks.len() {
        return Ok(vec![task.clone()]);
    }

    let mut hidden = task.hidden();
    hidden.checks.retain(|check| check.visibility > known);
    if known_places.is_empty() {
        return Ok(vec![hidden]);
    }

    let mut shown = task.clone();
    shown.checks.retain(|check| check.visibility <= known);
    if let TaskState::Ready(case) = &mut shown.procedure.state {
        *case = case
            .narrowed(&known_places)
            .ok_or_else(|| inseparable(task))?;
    }
    Ok(vec![shown, hidden])
}

fn inseparable(task: &Task) -> Error {
    Error::Usage(format!(
        "{} has public and hidden checks in one run, so a handout would give the hidden ones away. \
         Put those in a [[test.check]] of their own",
        task.name()
    ))
}

/// A test with no public check gets a number, since its name may give it away. The number follows a
/// tab, which the name of a spec's test cannot hold.
fn rename_hidden_tests(tests: &mut [FrozenTest]) {
    let mut new_names: HashMap<String, String> = HashMap::new();
    for test in tests {
        let terms = &mut test.terms;
        let is_public_manual = terms.manual && terms.visibility == Visibility::Public;
        if test.tasks.iter().all(Task::is_hidden) && !is_public_manual {
            terms.rubric.clear();
            let number = format!("\t{}", new_names.len());
            new_names.insert(std::mem::replace(&mut terms.name, number.clone()), number);
        }

        // A test needs only earlier ones.
        for needed in &mut terms.needs {
            if let Some(number) = new_names.get(needed) {
                needed.clone_from(number);
            }
        }
    }
}

/// Drops the programs and probes that no public check uses, since they may hold hidden inputs.
fn public_track(track: &Track, checked: &HashSet<&String>) -> Result<Track> {
    let mut used = HashSet::new();
    for (name, program) in &track.programs {
        // A plain program stays, for `submit` to build.
        if checked.contains(name) || is_plain(program, track)? {
            used.insert(name);
            used.extend(&program.fallback);
        }
    }

    let mut public = track.clone();
    public.programs.retain(|name, _| used.contains(name));
    public.probes = Files::new();
    for program in public.programs.values() {
        public.probes.extend(track.probes_of(program)?);
    }
    Ok(public)
}

/// Whether it is made of nothing but the student's files and provided ones.
fn is_plain(program: &Program, track: &Track) -> Result<bool> {
    Ok(track.probes_of(program)?.is_empty()
        && program.replace.is_empty()
        && program.run.is_none()
        && program.fallback.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::engine::testing::{expected_of, grade_with};
    use crate::results::testing::{SECRET, points};
    use crate::results::{Reveal, StudentView};
    use crate::store::{self, Scratch};
    use crate::support::stop::Stop;

    fn mixed_run(more_keys: &str) -> Expected {
        expected_of(&format!(
            "[[test]]\nname = 't'\npoints = 6\ncredit = 'proportional'\n\
             [[test.check]]\nkind = 'scripted'\nprogram = 'main'\n{more_keys}\n\
             parts = [\
               {{ name = 'a', weight = 2 }}, \
               {{ name = '{SECRET}', weight = 3, visibility = 'secret' }}, \
               {{ name = 'b' }}]"
        ))
    }

    fn view(expected: &Expected) -> StudentView {
        let student =
            FakeRunner::new(|asked| FakeRun::printing("pass\n".repeat(asked.input.args.len())));
        let class = grade_with(expected, &student, 1, 1, &Stop::without_deadline());
        StudentView::of(&class[0], Reveal::Nothing)
    }

    #[test]
    fn a_stored_handout_of_a_mixed_run_shows_what_the_spec_shows_and_holds_nothing_hidden() {
        let whole = mixed_run("");
        let files = whole
            .for_handout()
            .unwrap()
            .to_files(&Scratch::new().unwrap())
            .unwrap();
        let folder = tempfile::tempdir().unwrap();
        store::write_folder(folder.path(), &files, |_| false).unwrap();

        let from_handout = view(&Expected::load(folder.path()).unwrap());

        assert_eq!(from_handout, view(&whole));
        assert_eq!(from_handout.mark().score(), Some(points("3")));
        assert_eq!(from_handout.undecided, Some(points("3")));
        assert!(
            !files[".fairmark/checks.json"]
                .text()
                .unwrap()
                .contains(SECRET)
        );
    }

    #[test]
    fn a_mixed_run_that_cannot_be_split_is_refused() {
        let refusal = mixed_run("inseparable = true").for_handout().err();

        assert!(matches!(refusal, Some(Error::Usage(_))));
    }
}
