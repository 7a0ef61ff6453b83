//! On any Unix: follows a program as a process group, through wait-timeout and `ps`. It misses a
//! child that detaches.

use super::family::{Family, Sample, end_of};
use super::sys::{self, Spent};
use crate::sandbox::limits::{End, Limits};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io;
use std::os::fd::BorrowedFd;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// `ps` is asked once in this many ticks, since each time costs a process.
const PS_TICKS: u32 = 10;

pub struct Group {
    child: Child,
    /// What earlier children used, with the time of our own `ps` runs added.
    not_its_own: Spent,
    last: Sample,
    ticks: u32,
}

impl Group {
    pub fn new(child: Child) -> Group {
        Group {
            child,
            not_its_own: sys::spent_by_children(),
            last: Sample::default(),
            ticks: 0,
        }
    }

    fn ask_ps(&mut self) -> Option<Sample> {
        let cpu_before = sys::spent_by_children().cpu;
        let table = Command::new("/bin/ps")
            .args(["-A", "-o", "pgid=,rss=,time=,state="])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        self.not_its_own.cpu += sys::spent_by_children().cpu - cpu_before;

        let own_group = self.child.id().to_string();
        let mut sample = Sample::default();
        for line in String::from_utf8_lossy(&table.stdout).lines() {
            let columns: Vec<&str> = line.split_whitespace().collect();
            if let [group, kib, time, state] = columns[..]
                && group == own_group
            {
                sample.cpu += parse_time(time);
                sample.memory += kib.parse::<u64>().unwrap_or(0) << 10;
                sample.tasks += u32::from(!state.starts_with('Z'));
                sample.is_runnable |= state.starts_with('R');
            }
        }
        Some(sample)
    }
}

/// A time such as `1:02:03.5`.
fn parse_time(text: &str) -> Duration {
    let mut seconds = 0.0;
    for part in text.split(':') {
        seconds = seconds * 60.0 + part.parse().unwrap_or(0.0);
    }
    Duration::from_secs_f64(seconds)
}

impl Family for Group {
    fn end_fd(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>> {
        Ok(self.child.wait_timeout(patience)?.map(end_of))
    }

    fn sample(&mut self, _: &Limits) -> Sample {
        self.ticks += 1;
        if self.ticks.is_multiple_of(PS_TICKS) {
            self.last = self.ask_ps().unwrap_or_default();
        }
        self.last
    }

    fn sweep(&mut self) -> io::Result<Sample> {
        // The group may be empty by now, and the program itself may have moved to another.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        self.child.kill()?;
        self.child.wait()?;

        // The peak covers earlier programs too, so it is this one's only if it has grown.
        let all = sys::spent_by_children();
        let has_grown = all.peak_memory > self.not_its_own.peak_memory;
        Ok(Sample {
            cpu: all.cpu.saturating_sub(self.not_its_own.cpu),
            memory: if has_grown { all.peak_memory } else { 0 },
            ..Sample::default()
        })
    }
}
