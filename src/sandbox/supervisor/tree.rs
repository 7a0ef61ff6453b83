//! On Linux: follows every descendant of a program through /proc, however it detaches, and ends
//! them all.

use super::family::{DISK_TICKS, Family, Sample, Waiting, end_of};
use super::polls::waits_for_terminal;
use super::procfs::{self, FileSizes, Process};
use super::sys::{self, Reaped};
use crate::sandbox::limits::{End, Limits};
use rustix::process::{
    Pid, PidfdFlags, Signal, getpid, kill_process, kill_process_group, pidfd_open,
    set_child_subreaper,
};
use std::collections::HashSet;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

/// Children that have ended and were not waited for do not count as processes, up to this many.
pub const FREE_ZOMBIES: u32 = 256;

/// Makes this process the parent of every orphan below it, which is what lets a sweep find them.
pub fn adopt_orphans() -> io::Result<()> {
    std::fs::metadata("/proc/self/stat")?;
    Ok(set_child_subreaper(Some(getpid()))?)
}

pub struct Tree {
    root: Pid,
    end_fd: Option<OwnedFd>,
    end: Option<End>,
    /// Processes that are known not to be ours, and are not read again.
    strangers: HashSet<i32>,
    /// The totals of the processes that were reaped.
    reaped: Sample,
    /// The size of the program's inputs, which are nameless files that it did not make.
    input_bytes: u64,
    /// The uid under which to look into a process's files in /proc, where root may not.
    inspecting_uid: Option<u32>,
    samples: u32,
    /// The interpreter that the program is a fork of, until it is reaped. It is no part of it.
    pub spared: Option<Pid>,
}

impl Tree {
    pub fn new(root: Pid, input_bytes: u64, inspecting_uid: Option<u32>) -> Tree {
        Tree {
            root,
            end_fd: pidfd_open(root, PidfdFlags::empty()).ok(),
            end: None,
            strangers: HashSet::new(),
            reaped: Sample::default(),
            input_bytes,
            inspecting_uid,
            samples: 0,
            spared: None,
        }
    }

    fn inspect<T>(&self, look: impl FnOnce() -> T) -> T {
        let Some(uid) = self.inspecting_uid else {
            return look();
        };
        sys::set_file_access_id(uid);
        let seen = look();
        // Only root is given such a uid.
        sys::set_file_access_id(0);
        seen
    }

    fn descendants(&mut self) -> Vec<Process> {
        let all: HashSet<i32> = procfs::all_pids().into_iter().collect();
        self.strangers.retain(|pid| all.contains(pid));

        let supervisor = std::process::id() as i32;
        let unknown = all
            .difference(&self.strangers)
            .filter(|&&pid| pid != supervisor && Pid::from_raw(pid) != self.spared);
        let mut undecided: Vec<Process> = unknown.filter_map(|&pid| Process::read(pid)).collect();
        undecided.sort_by_key(|process| process.pid);

        // A child may have a lower id than its parent, so this takes several rounds.
        let mut ours = HashSet::from([supervisor]);
        let mut descendants = Vec::new();
        loop {
            let undecided_before = undecided.len();
            for process in std::mem::take(&mut undecided) {
                if ours.contains(&process.parent) {
                    ours.insert(process.pid);
                    descendants.push(process);
                } else if process.parent == 0 || self.strangers.contains(&process.parent) {
                    self.strangers.insert(process.pid);
                } else {
                    undecided.push(process);
                }
            }

            // The parent of one that is left may have ended just now. It is read again next time.
            if undecided.len() == undecided_before {
                return descendants;
            }
        }
    }

    /// Reaps every child that has ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match sys::reap_one() {
                Reaped::NoneIsLeft => return false,
                Reaped::NoneHasEnded => return true,
                Reaped::Child { pid, .. } if Some(pid) == self.spared => self.spared = None,
                Reaped::Child { pid, status, spent } => {
                    self.reaped.cpu += spent.cpu;
                    self.reaped.memory = self.reaped.memory.max(spent.peak_memory);
                    if pid == self.root && self.end.is_none() {
                        self.end = Some(end_of(status));
                    }
                }
            }
        }
    }

    /// Reaps nothing, since a loop that forks would take each slot that was freed.
    fn kill_until_all_are_dead(&mut self) {
        loop {
            let mut alive = self.descendants();
            alive.retain(Process::is_alive);
            self.reaped.tasks = self.reaped.tasks.max(alive.len() as u32);

            for pid in alive
                .iter()
                .filter_map(|process| Pid::from_raw(process.pid))
            {
                let _ = kill_process(pid, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(500));
            if alive.is_empty() {
                return;
            }
        }
    }

    fn nameless_bytes(&self, processes: &[Process]) -> u64 {
        let sizes: FileSizes =
            self.inspect(|| processes.iter().flat_map(Process::nameless_files).collect());
        sizes.values().sum::<u64>().saturating_sub(self.input_bytes)
    }
}

/// What some processes hold together, with each page counted once.
fn shared_memory(processes: &[Process], limit: u64) -> u64 {
    // When one ends during a count, its share passes to those that are read later. So a total that
    // is over the limit is believed only if it repeats.
    let mut least = u64::MAX;
    for _ in 0..4 {
        least = least.min(processes.iter().map(Process::memory_share).sum());
        if least <= limit {
            break;
        }
    }
    least
}

impl Family for Tree {
    fn end_fd(&self) -> Option<BorrowedFd<'_>> {
        self.end_fd.as_ref().map(AsFd::as_fd)
    }

    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>> {
        std::thread::sleep(patience.min(Duration::from_micros(200)));
        self.reap();
        Ok(self.end)
    }

    fn sample(&mut self, limits: &Limits) -> Sample {
        let processes = self.descendants();
        let mut sample = Sample {
            cpu: self.reaped.cpu,
            ..Sample::default()
        };
        let mut zombies = 0u32;

        for process in &processes {
            let threads = if process.thread_count > 1 {
                process.threads()
            } else {
                Vec::new()
            };
            let all = threads.iter().chain([process]);
            sample.memory += all
                .clone()
                .map(|task| task.resident_bytes)
                .max()
                .unwrap_or(0);
            // A parent that waits after `vfork` looks as if it waited for the disk.
            let is_parent = processes.iter().any(|other| other.parent == process.pid);
            sample.is_runnable |= all
                .clone()
                .any(|task| task.is_computing() || (task.is_waiting_for_disk() && !is_parent));
            sample.cpu += process.cpu;
            if process.is_alive() {
                sample.tasks += process.thread_count.max(1);
            } else {
                zombies += 1;
            }
        }
        sample.tasks += zombies.saturating_sub(FREE_ZOMBIES);

        self.samples += 1;
        if self.samples.is_multiple_of(DISK_TICKS) {
            sample.nameless_bytes = self.nameless_bytes(&processes);
        }

        // Forked processes share most of their pages, which the quick sum counts once for each.
        if sample.memory > limits.memory.0 && processes.len() > 1 {
            sample.memory = self.inspect(|| shared_memory(&processes, limits.memory.0));
        }
        sample
    }

    fn waiting(&mut self) -> Waiting {
        let mut processes = self.descendants();
        processes.retain(Process::is_alive);
        let polls: Option<Vec<bool>> = self.inspect(|| {
            processes
                .iter()
                .map(|it| waits_for_terminal(it.pid))
                .collect()
        });
        match polls {
            Some(polls) if polls.contains(&true) => Waiting::InPoll,
            Some(_) => Waiting::NotInPoll,
            None => Waiting::Unknown,
        }
    }

    fn sweep(&mut self) -> io::Result<Sample> {
        // Until the group's leader is reaped, its id cannot have gone to another process.
        if self.end.is_none() {
            let _ = kill_process_group(self.root, Signal::KILL);
        }
        // While any of it is left, so is a child of ours, which shows until we reap it.
        while self.reap() && (self.spared.is_none() || !self.descendants().is_empty()) {
            self.kill_until_all_are_dead();
        }
        Ok(self.reaped)
    }
}
