//! Decides whose turn it is.
//!
//! A student's wait must not rest on a hidden check, or its length would tell of one. So work that
//! nobody awaits gives up its place at once. And a job that takes far longer than its like steps
//! aside between two checks, so that an endless loop holds nobody up.

use super::active::{Active, Turn};
use super::pace::Pace;
use super::ticket::{Step, Ticket, Urgency};
use crate::support::stop::Stop;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A job that has lost its place has so long to reach the end of a check, and is then cancelled.
const TO_YIELD: Duration = Duration::from_millis(250);

/// Each holds a thread and its builds.
const MOST_PAUSED: usize = 32;

#[derive(Default)]
pub struct Line {
    waiting: Vec<Ticket>,
    active: Vec<Active>,
    pace: Pace,
    started: u64,
}

/// The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    urgency: Urgency,
    newer: u32,
    /// 0 unless it is slow, and then its whole seconds, so that slow jobs take turns.
    slowness: u64,
}

enum Candidate {
    Waiting(usize),
    Paused(usize),
}

/// A line of the queue's page.
pub struct QueueEntry {
    pub ticket: Ticket,
    pub state: QueueState,
}

pub enum QueueState {
    Running(Duration),
    Paused(Duration),
    Waiting,
}

fn rank_of(ticket: &Ticket) -> Rank {
    Rank {
        urgency: ticket.step.urgency(),
        newer: ticket.newer,
        slowness: if ticket.was_slow { u64::MAX } else { 0 },
    }
}

impl Line {
    /// The team's earlier attempts at the assignment move back behind this one.
    pub fn add_attempt(&mut self, tickets: Vec<Ticket>) {
        if let Some(new) = tickets.first() {
            let active = self.active.iter_mut().map(|active| &mut active.ticket);
            for old in self.waiting.iter_mut().chain(active) {
                let is_token = matches!(old.step, Step::Token(_));
                if old.team == new.team
                    && old.assignment == new.assignment
                    && old.receipt < new.receipt
                    && !is_token
                {
                    old.newer += 1;
                }
            }
        }
        self.add(tickets);
    }

    pub fn add(&mut self, mut tickets: Vec<Ticket>) {
        let active = self.active.iter().map(|it| &it.ticket);
        let receipts: HashSet<u64> = tickets.iter().map(|new| new.receipt).collect();
        let related = self
            .waiting
            .iter()
            .chain(active)
            .filter(|old| receipts.contains(&old.receipt));
        let known: HashSet<_> = related.map(Ticket::key).collect();
        tickets.retain(|new| !known.contains(&new.key()));
        self.waiting.extend(tickets);
    }

    /// Puts these in the place of all that is waiting.
    pub fn replace(&mut self, tickets: Vec<Ticket>) {
        self.waiting.clear();
        self.add(tickets);
    }

    /// Moves jobs aside as need be, and gives the tickets to start, each with its job's number.
    pub fn plan(&mut self, places: usize, now: Instant) -> Vec<(u64, Ticket)> {
        self.clear_the_way(now);

        let mut starts = Vec::new();
        while let Some((rank, candidate)) = self.best(now) {
            let taken = self.active.iter().filter(|it| it.has_a_place()).count();
            if taken >= places && !self.take_a_place_for(rank, now) {
                self.ask_to_pause_for(rank, now);
                break;
            }
            match candidate {
                Candidate::Paused(place) => self.active[place].resume(now),
                Candidate::Waiting(place) => starts.push(self.start(place, now)),
            }
        }
        starts
    }

    /// Cancels what has not yielded in time, and what stands before its own team's awaited work.
    fn clear_the_way(&mut self, now: Instant) {
        for place in 0..self.active.len() {
            let is_slow = self.rank(&self.active[place], now).slowness > 0;
            let active = &mut self.active[place];
            let own = &active.ticket;
            let is_outdated = own.step == Step::Public && is_slow && own.newer > 0;
            let gives_way = own.step.urgency() > Urgency::Awaited || is_outdated;
            let is_in_the_way = gives_way
                && self.waiting.iter().any(|it| {
                    let is_before =
                        rank_of(it) < rank_of(own) && it.step.urgency() == Urgency::Awaited;
                    is_before && it.team == own.team && it.is_ready(now)
                });

            match active.state {
                _ if is_in_the_way => active.cancel(),
                Turn::Yielding(until) if until <= now => active.cancel(),
                Turn::ToPause => active.state = Turn::Running,
                _ => {}
            }
        }
    }

    fn rank(&self, active: &Active, now: Instant) -> Rank {
        let slow = self.pace.slow_after(&active.ticket);
        let used = active.used_by(now);
        Rank {
            slowness: if used > slow { used.as_secs() } else { 0 },
            ..rank_of(&active.ticket)
        }
    }

    /// Of equals, the one that came first. A team has one job at a time.
    fn best(&self, now: Instant) -> Option<(Rank, Candidate)> {
        let mut best: Option<((Rank, u64), Candidate)> = None;
        for (place, paused) in self.active.iter().enumerate() {
            let key = (self.rank(paused, now), paused.ticket.receipt);
            if paused.state == Turn::Paused && best.as_ref().is_none_or(|(other, _)| key < *other) {
                best = Some((key, Candidate::Paused(place)));
            }
        }
        for (place, ticket) in self.waiting.iter().enumerate() {
            let key = (rank_of(ticket), ticket.receipt);
            let is_better = best.as_ref().is_none_or(|(other, _)| key < *other);
            if is_better && ticket.is_ready(now) && !self.is_busy(&ticket.team) {
                best = Some((key, Candidate::Waiting(place)));
            }
        }
        best.map(|((rank, _), candidate)| (rank, candidate))
    }

    fn is_busy(&self, team: &str) -> bool {
        self.active
            .iter()
            .any(|it| it.state != Turn::Cancelled && it.ticket.team == team)
    }

    /// Awaited work takes the place of the youngest job that nobody awaits, if there is one.
    fn take_a_place_for(&mut self, rank: Rank, now: Instant) -> bool {
        let running = self.active.iter_mut().filter(|it| it.has_a_place());
        let unawaited = running.filter(|it| it.ticket.step.urgency() > Urgency::Awaited);
        match unawaited.min_by_key(|it| it.used_by(now)) {
            Some(active) if rank.urgency == Urgency::Awaited => {
                active.state = Turn::Yielding(now + TO_YIELD);
                true
            }
            _ => false,
        }
    }

    fn ask_to_pause_for(&mut self, rank: Rank, now: Instant) {
        for place in 0..self.active.len() {
            if self.active[place].state == Turn::Running
                && rank < self.rank(&self.active[place], now)
            {
                self.active[place].state = Turn::ToPause;
            }
        }
    }

    fn start(&mut self, place: usize, now: Instant) -> (u64, Ticket) {
        let ticket = self.waiting.remove(place);
        self.started += 1;
        self.active
            .push(Active::new(self.started, ticket.clone(), now));
        (self.started, ticket)
    }

    fn job(&mut self, number: u64) -> Option<&mut Active> {
        self.active.iter_mut().find(|it| it.number == number)
    }

    /// Gives the job a way to be cancelled, or takes that away.
    pub fn set_stop(&mut self, number: u64, stop: Option<Stop>) {
        if let Some(active) = self.job(number) {
            active.stop = stop;
            if active.state == Turn::Cancelled {
                active.cancel();
            }
        }
    }

    /// The job is between two checks. Says whether it must wait there.
    pub fn must_wait(&mut self, number: u64, now: Instant) -> bool {
        let Some(active) = self.job(number) else {
            return false;
        };
        if matches!(active.state, Turn::ToPause | Turn::Yielding(_)) {
            active.pause(now);
            self.make_room(now);
        }
        self.job(number).is_some_and(|it| it.state == Turn::Paused)
    }

    /// If too many are paused, cancels the one whose turn would come last.
    fn make_room(&mut self, now: Instant) {
        let paused = self.active.iter().filter(|it| it.state == Turn::Paused);
        let ranks = Vec::from_iter(paused.map(|it| (self.rank(it, now), it.number)));
        if ranks.len() > MOST_PAUSED
            && let Some((rank, number)) = ranks.into_iter().max()
            && let Some(last) = self.job(number)
        {
            last.ticket.was_slow = rank.slowness > 0;
            last.cancel();
        }
    }

    /// The job has ended. Gives its ticket, which may be added again.
    pub fn end(&mut self, number: u64, is_done: bool, now: Instant) -> Option<Ticket> {
        let place = self.active.iter().position(|it| it.number == number)?;
        let active = self.active.remove(place);
        if is_done {
            self.pace.note(&active.ticket, active.used_by(now));
        }
        Some(active.ticket)
    }

    pub fn cancel_all(&mut self) {
        self.active.iter_mut().for_each(Active::cancel);
    }

    pub fn is_idle(&self) -> bool {
        self.active.is_empty()
    }

    /// How many attempts' public checks come before this one's. It says nothing of other work.
    pub fn ahead_of(&self, receipt: u64) -> usize {
        let public = self.waiting.iter().filter(|it| it.step == Step::Public);
        match public.clone().find(|it| it.receipt == receipt) {
            Some(own) => public
                .filter(|it| (it.newer, it.receipt) < (own.newer, receipt))
                .count(),
            None => 0,
        }
    }

    /// What is under way, and then what waits, in its order.
    pub fn entries(&self, now: Instant) -> Vec<QueueEntry> {
        let mut entries = Vec::new();
        for active in &self.active {
            let state = match active.state {
                Turn::Paused => QueueState::Paused(active.used_by(now)),
                _ => QueueState::Running(active.used_by(now)),
            };
            entries.push(QueueEntry {
                ticket: active.ticket.clone(),
                state,
            });
        }

        let mut waiting = self.waiting.clone();
        waiting.sort_by_key(|ticket| (rank_of(ticket), ticket.receipt));
        entries.extend(waiting.into_iter().map(|ticket| QueueEntry {
            ticket,
            state: QueueState::Waiting,
        }));
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticket(team: &str, receipt: u64, step: Step) -> Ticket {
        Ticket {
            receipt,
            assignment: "lab".into(),
            team: team.into(),
            edition: "e".into(),
            step,
            newer: 0,
            was_slow: false,
            failures: 0,
            problem: None,
        }
    }

    fn hand_in(line: &mut Line, team: &str, receipt: u64) {
        line.add_attempt(vec![
            ticket(team, receipt, Step::Public),
            ticket(team, receipt, Step::Hidden),
        ]);
    }

    fn started(line: &mut Line, places: usize, now: Instant) -> Vec<(u64, Step)> {
        let starts = line.plan(places, now).into_iter();
        starts
            .map(|(_, ticket)| (ticket.receipt, ticket.step))
            .collect()
    }

    #[test]
    fn each_students_newest_comes_first_then_hidden_checks_and_last_regrades() {
        let (mut line, now) = (Line::default(), Instant::now());
        line.add(vec![ticket("cy", 0, Step::Regrade)]);
        for receipt in 1..=3 {
            hand_in(&mut line, "ada", receipt);
        }
        hand_in(&mut line, "bob", 4);
        assert_eq!(line.ahead_of(4), 1);

        let mut order = Vec::new();
        while let Some((number, ticket)) = line.plan(1, now).pop() {
            order.push((ticket.receipt, ticket.step));
            line.end(number, true, now);
        }
        let mut wanted = Vec::from([3, 4, 2, 1].map(|receipt| (receipt, Step::Public)));
        wanted.extend([3, 4, 2, 1].map(|receipt| (receipt, Step::Hidden)));
        wanted.push((0, Step::Regrade));
        assert_eq!(order, wanted);
    }

    #[test]
    fn a_student_has_one_job_at_a_time() {
        let mut line = Line::default();
        hand_in(&mut line, "ada", 1);
        hand_in(&mut line, "ada", 2);
        assert_eq!(started(&mut line, 8, Instant::now()), [(2, Step::Public)]);
    }

    #[test]
    fn no_public_check_waits_for_a_hidden_one() {
        for (team, cancelled_after) in [("ada", Duration::ZERO), ("bob", TO_YIELD)] {
            let (mut line, now, stop) = (Line::default(), Instant::now(), Stop::without_deadline());
            line.add(vec![ticket("ada", 1, Step::Hidden)]);
            let (hidden, _) = line.plan(1, now).remove(0);
            line.set_stop(hidden, Some(stop.clone()));

            hand_in(&mut line, team, 2);
            assert_eq!(started(&mut line, 1, now), [(2, Step::Public)]);
            line.plan(1, now + cancelled_after);
            assert!(stop.check().is_err());
        }
    }

    #[test]
    fn no_number_of_slow_jobs_keeps_a_quick_one_waiting() {
        let (mut line, mut now) = (Line::default(), Instant::now());
        line.add(vec![ticket("0", 0, Step::Public)]);
        for receipt in 0..2 * MOST_PAUSED as u64 {
            let (endless, started) = line.plan(1, now).remove(0);
            assert_eq!(started.receipt, receipt);
            line.add(vec![ticket(
                &format!("{}", receipt + 1),
                receipt + 1,
                Step::Public,
            )]);

            now += Duration::from_secs(10);
            line.plan(1, now);
            if !line.must_wait(endless, now) {
                let cancelled = line.end(endless, false, now);
                line.add(Vec::from_iter(cancelled));
            }
            assert!(line.active.len() <= MOST_PAUSED);
        }
    }

    #[test]
    fn a_slow_job_steps_aside_between_checks_and_then_goes_on() {
        let (mut line, now) = (Line::default(), Instant::now());
        line.add(vec![ticket("ada", 1, Step::Public)]);
        let (endless, _) = line.plan(1, now).remove(0);
        line.add(vec![ticket("bob", 2, Step::Public)]);
        assert!(line.plan(1, now).is_empty() && !line.must_wait(endless, now));

        let later = now + Duration::from_secs(10);
        assert!(line.plan(1, later).is_empty() && line.must_wait(endless, later));
        let (quick, bobs) = line.plan(1, later).remove(0);
        assert_eq!(bobs.team, "bob");

        line.end(quick, true, later);
        assert!(line.plan(1, later).is_empty() && !line.must_wait(endless, later));
    }
}
