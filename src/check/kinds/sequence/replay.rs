//! Gives a failing sequence to a student, to run by themselves.

use super::shrink::Example;
use super::step::{Step, requests_of};
use crate::check::run::{Failed, Replay, Subject};

pub fn replay(all: &[Vec<Step>], subject: &Subject, example: Example, failed: &Failed) -> Replay {
    let steps = &example.fault.steps;
    if example.is_right_alone {
        let own = all.iter().position(|it| it.starts_with(steps));
        let so_far = &all[..own.map_or(all.len(), |it| it + 1)];
        return subject.replay_by_probe(&one_after_another(so_far));
    }

    let answer = steps.last().and_then(|it| it.answer.as_ref());
    let has_value = answer.is_some_and(|it| !it.is_empty());
    let as_code = subject.replay_as_code(&requests_of(steps), has_value, failed);
    as_code
        .unwrap_or_else(|| subject.replay_by_probe(&one_after_another(std::slice::from_ref(steps))))
}

/// Each ends with the request that destroys its objects.
pub fn one_after_another(sequences: &[Vec<Step>]) -> Vec<String> {
    let mut requests = Vec::new();
    for steps in sequences {
        requests.extend(requests_of(steps));
        requests.push("reset".into());
    }
    requests
}
