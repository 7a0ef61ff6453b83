//! Spreads a class over threads. A thread takes a whole hand-in while any are left, and then helps
//! with the one that has the most tasks to start.

use super::grading::{Grader, Grading};
use crate::intake::HandIn;
use crate::results::Submission;
use crate::support::parallel::{self, lock};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// The submissions, in the order of `hand_ins`.
pub fn grade_all(grader: &Grader, hand_ins: &[HandIn], threads: usize) -> Vec<Submission> {
    let queue = Queue {
        hand_ins: hand_ins.len(),
        state: Mutex::default(),
        opened: Condvar::new(),
    };
    parallel::in_order(parallel::on_threads(threads, || {
        work(grader, hand_ins, &queue)
    }))
}

/// One thread's share. It gives the submissions that this thread finished, each with its index.
fn work<'a>(
    grader: &'a Grader,
    hand_ins: &'a [HandIn],
    queue: &Queue<'a>,
) -> Vec<(usize, Submission)> {
    let mut finished = Vec::new();
    while let Some(turn) = queue.next_turn() {
        let open = match turn {
            Turn::Help(open) => open,
            Turn::Open(ticket) => match Grading::open(grader, &hand_ins[ticket.index]) {
                Ok(grading) => ticket.share(grading),
                Err(withheld) => {
                    finished.push((ticket.index, *withheld));
                    continue;
                }
            },
        };

        if let Some(submission) = open.grading.work() {
            finished.push((open.index, submission));
        }
    }
    finished
}

struct Queue<'a> {
    hand_ins: usize,
    state: Mutex<State<'a>>,
    /// Signalled each time that the opening of a hand-in ends.
    opened: Condvar,
}

#[derive(Default)]
struct State<'a> {
    next_hand_in: usize,
    being_opened: usize,
    open: Vec<Arc<OpenHandIn<'a>>>,
}

struct OpenHandIn<'a> {
    index: usize,
    grading: Grading<'a>,
}

enum Turn<'q, 'a> {
    Open(Ticket<'q, 'a>),
    Help(Arc<OpenHandIn<'a>>),
}

impl<'a> Queue<'a> {
    /// `None` once no task is left to start.
    fn next_turn(&self) -> Option<Turn<'_, 'a>> {
        let mut state = lock(&self.state);
        loop {
            state.open.retain(|open| open.grading.tasks_to_start() > 0);

            if state.next_hand_in < self.hand_ins {
                let index = state.next_hand_in;
                state.next_hand_in += 1;
                state.being_opened += 1;
                return Some(Turn::Open(Ticket { queue: self, index }));
            }

            let busiest = state
                .open
                .iter()
                .max_by_key(|open| open.grading.tasks_to_start());
            if let Some(open) = busiest {
                return Some(Turn::Help(Arc::clone(open)));
            }

            // A hand-in that another thread is still opening may bring more tasks.
            if state.being_opened == 0 {
                return None;
            }
            state = self
                .opened
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// The right to open one hand-in. However that ends, dropping this wakes the threads that wait.
struct Ticket<'q, 'a> {
    queue: &'q Queue<'a>,
    index: usize,
}

impl<'a> Ticket<'_, 'a> {
    /// Lets other threads help with the hand-in.
    fn share(self, grading: Grading<'a>) -> Arc<OpenHandIn<'a>> {
        let index = self.index;
        let open = Arc::new(OpenHandIn { index, grading });

        // With no task at all, it is finished by whoever works on it, so only one thread may.
        if open.grading.tasks_to_start() > 0 {
            lock(&self.queue.state).open.push(Arc::clone(&open));
        }
        open
    }
}

impl Drop for Ticket<'_, '_> {
    fn drop(&mut self) {
        lock(&self.queue.state).being_opened -= 1;
        self.queue.opened.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::fake::{Asked, FakeRun, FakeRunner};
    use crate::engine::testing::{expected_of, grade_with};
    use crate::results::testing::points;
    use crate::results::{Points, Status, Visibility};
    use crate::support::stop::Stop;
    use std::sync::Barrier;

    /// A test whose tables are each one run. A table is given as its checks' names and
    /// visibilities.
    fn test_of(credit: &str, tables: &[&[(&str, &str)]]) -> String {
        let mut text = format!("[[test]]\nname = 't'\npoints = 1\ncredit = '{credit}'\n");
        for checks in tables {
            text += "[[test.check]]\nkind = 'scripted'\nprogram = 'main'\nparts = [";
            for (name, visibility) in *checks {
                text += &format!("{{ name = '{name}', visibility = '{visibility}' }},");
            }
            text += "]\n";
        }
        text
    }

    /// It fails each check whose name begins with `bad`.
    fn by_name(asked: &Asked) -> FakeRun {
        let names = asked.input.args.iter();
        let lines = names.map(|name| {
            if name.starts_with("bad") {
                "no\n"
            } else {
                "pass\n"
            }
        });
        FakeRun::printing(lines.collect::<String>())
    }

    fn grade(tests: &str, student: &FakeRunner, threads: usize) -> Submission {
        grade_with(
            &expected_of(tests),
            student,
            1,
            threads,
            &Stop::without_deadline(),
        )
        .remove(0)
    }

    fn statuses(submission: &Submission) -> Vec<Status> {
        let checks = submission.tests[0].checks.iter();
        checks.map(|check| check.verdict.status()).collect()
    }

    #[test]
    fn a_hidden_check_is_skipped_once_one_no_more_hidden_has_lost_the_test() {
        let tests = test_of(
            "all-or-nothing",
            &[
                &[("bad-public", "public")],
                &[("bad-secret", "secret")],
                &[("bad-release", "release")],
                &[("release", "release")],
                &[("secret", "secret")],
                &[("public", "public")],
            ],
        );
        let student = FakeRunner::new(by_name);

        let found = statuses(&grade(&tests, &student, 1));

        use Status::{Passed, Skipped, Wrong};
        assert_eq!(found, [Wrong, Wrong, Wrong, Skipped, Skipped, Passed]);
        assert_eq!(student.runs(), 4);
    }

    #[test]
    fn nothing_is_skipped_where_each_check_earns_its_share() {
        let tests = test_of(
            "proportional",
            &[&[("bad", "secret")], &[("good", "secret")]],
        );

        assert_eq!(
            grade(&tests, &FakeRunner::new(by_name), 1).score(),
            Some(points("0.5"))
        );
    }

    #[test]
    fn a_run_is_skipped_only_if_none_of_its_checks_is_needed() {
        let tests = test_of(
            "all-or-nothing",
            &[
                &[("good", "public"), ("bad", "secret")],
                &[("a", "public"), ("b", "secret")],
                &[("c", "secret"), ("d", "secret")],
            ],
        );
        let student = FakeRunner::new(by_name);

        let found = statuses(&grade(&tests, &student, 1));

        use Status::{Passed, Skipped, Wrong};
        assert_eq!(found, [Passed, Wrong, Passed, Passed, Skipped, Skipped]);
        assert_eq!(student.runs(), 2);
    }

    #[test]
    fn a_check_that_ran_only_because_a_thread_was_early_is_skipped_all_the_same() {
        let tests = test_of(
            "all-or-nothing",
            &[
                &[("bad", "secret")],
                &[("good", "secret")],
                &[("bad-too", "secret")],
            ],
        );
        // No run ends before all three have begun.
        let barrier = Barrier::new(3);
        let in_step = FakeRunner::new(move |asked| {
            barrier.wait();
            by_name(asked)
        });

        let on_three = grade(&tests, &in_step, 3);

        assert_eq!(in_step.runs(), 3);
        assert_eq!(
            statuses(&on_three),
            [Status::Wrong, Status::Skipped, Status::Skipped]
        );
        assert_eq!(on_three, grade(&tests, &FakeRunner::new(by_name), 1));
    }

    #[test]
    fn each_check_of_a_run_has_its_own_name_weight_and_visibility() {
        let tests = "[[test]]\nname = 't'\npoints = 8\ncredit = 'proportional'\n\
                     [[test.check]]\nname = 'suite'\nkind = 'scripted'\nprogram = 'main'\n\
                     parts = [{ name = 'bad' }, { name = 'b', weight = 3, visibility = 'secret' }]";

        let submission = grade(tests, &FakeRunner::new(by_name), 1);

        let [first, second] = &submission.tests[0].checks[..] else {
            panic!("there should be two checks");
        };
        assert_eq!(
            (first.name.as_str(), first.visibility),
            ("t/suite/bad", Visibility::Public)
        );
        assert_eq!(
            (second.name.as_str(), second.visibility),
            ("t/suite/b", Visibility::Secret)
        );
        assert_eq!(submission.score(), Some(points("6")));
    }

    #[test]
    fn every_hand_in_is_graded_once_and_in_order_at_any_number_of_threads() {
        let expected = expected_of(&test_of("proportional", &[&[("a", "public")][..]; 5]));

        for threads in [1, 2, 7, 40] {
            let student = FakeRunner::new(by_name);
            let class = grade_with(&expected, &student, 25, threads, &Stop::without_deadline());

            let ids: Vec<String> = class.iter().map(|own| own.id.clone()).collect();
            assert_eq!(ids, Vec::from_iter((0..25).map(|id| id.to_string())));
            assert!(class.iter().all(|own| own.score() == Some(Points::ONE)));
            assert_eq!(student.runs(), 25 * 5);
        }
    }

    #[test]
    fn no_hand_in_is_opened_after_a_cancel() {
        let expected = expected_of(&test_of("proportional", &[&[("a", "public")]]));
        let stop = Stop::without_deadline();
        let canceller = stop.clone();
        let student = FakeRunner::new(move |asked| {
            canceller.cancel();
            by_name(asked)
        });

        let class = grade_with(&expected, &student, 3, 1, &stop);

        let scores: Vec<Option<Points>> = class.iter().map(Submission::score).collect();
        assert_eq!(scores, [Some(Points::ONE), None, None]);
    }
}
