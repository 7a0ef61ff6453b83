//! What Linux tells of a process under /proc.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

/// Places in /proc/PID/stat, counted from the field after the name.
const STATE: usize = 0;
const PARENT: usize = 1;
const CPU_TIMES: std::ops::Range<usize> = 11..15;
const THREADS: usize = 17;
const RESIDENT_PAGES: usize = 21;

/// The sizes of files, by device and inode.
pub type FileSizes = HashMap<(u64, u64), u64>;

/// A process, or one thread of it.
pub struct Process {
    pub pid: i32,
    pub parent: i32,
    /// Its own CPU time, and that of the children that it reaped.
    pub cpu: Duration,
    pub thread_count: u32,
    pub resident_bytes: u64,
    state: u8,
}

pub fn all_pids() -> Vec<i32> {
    numbers_in("/proc")
}

/// How many processes and threads the host has now.
pub fn tasks_on_host() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split(['/', ' ']).nth(4)?.parse().ok()
}

impl Process {
    /// `None` if it has gone.
    pub fn read(pid: i32) -> Option<Process> {
        Process::parse(pid, &fs::read(format!("/proc/{pid}/stat")).ok()?)
    }

    fn parse(pid: i32, stat: &[u8]) -> Option<Process> {
        // The name, in brackets, may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let fields: Vec<&str> = std::str::from_utf8(after_name)
            .ok()?
            .split_whitespace()
            .collect();
        let ticks: u64 = CPU_TIMES.map(|index| number_at(&fields, index)).sum();

        Some(Process {
            pid,
            parent: number_at(&fields, PARENT) as i32,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            thread_count: number_at(&fields, THREADS) as u32,
            resident_bytes: number_at(&fields, RESIDENT_PAGES) * rustix::param::page_size() as u64,
            state: fields.get(STATE)?.bytes().next()?,
        })
    }

    /// Its first thread may have ended while the others go on.
    pub fn is_alive(&self) -> bool {
        self.state != b'Z' || self.thread_count > 1
    }

    /// Or it would be, if it had a core.
    pub fn is_computing(&self) -> bool {
        self.state == b'R'
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        self.state == b'D'
    }

    pub fn threads(&self) -> Vec<Process> {
        let folder = format!("/proc/{}/task", self.pid);
        let mut threads = Vec::new();
        for id in numbers_in(&folder) {
            if let Ok(stat) = fs::read(format!("{folder}/{id}/stat")) {
                threads.extend(Process::parse(id, &stat));
            }
        }
        threads
    }

    /// Resident memory, with each shared page split among those who share it.
    pub fn memory_share(&self) -> u64 {
        if let Some(share) = self.proportional_set_size() {
            return share;
        }

        // It may have ended, or else its first thread has, or the host keeps no shares.
        self.threads()
            .iter()
            .map(|thread| thread.resident_bytes)
            .max()
            .unwrap_or(0)
    }

    fn proportional_set_size(&self) -> Option<u64> {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).ok()?;
        let value = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        let kib: u64 = value.trim().strip_suffix(" kB")?.parse().ok()?;
        Some(kib << 10)
    }

    /// The files that it has open and that have no name.
    pub fn nameless_files(&self) -> FileSizes {
        let folder = format!("/proc/{}/fd", self.pid);
        let mut sizes = FileSizes::new();
        for fd in numbers_in(&folder) {
            if let Ok(file) = fs::metadata(format!("{folder}/{fd}"))
                && file.is_file()
                && file.nlink() == 0
            {
                sizes.insert((file.dev(), file.ino()), file.len());
            }
        }
        sizes
    }
}

fn number_at(fields: &[&str], index: usize) -> u64 {
    fields
        .get(index)
        .and_then(|field| field.parse().ok())
        .unwrap_or(0)
}

pub fn numbers_in(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pass_for_the_fields_that_follow_it() {
        let stat = b"7 (a) Z 1 \xff) R 6 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3 0 0 0 0";
        let process = Process::parse(7, stat).unwrap();

        assert_eq!((process.parent, process.thread_count), (6, 3));
        assert!(process.is_computing());
    }
}
