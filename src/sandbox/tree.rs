//! On Linux: follows every descendant of a program through /proc, however it detaches, and ends them all.

use super::protocol::{End, Limits};
use super::supervisor::check;
use super::watch::{Family, Sample};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

/// Children that have ended and were not waited for are not counted as processes, up to this many.
pub const ZOMBIES: u32 = 256;

/// Makes this process the parent of every orphan below it, which is what lets a sweep find them.
pub fn adopt_orphans() -> io::Result<()> {
    fs::metadata("/proc/self/stat")?;
    // SAFETY: a plain system call.
    check(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }).map(drop)
}

/// The fields of /proc/PID/stat that matter here.
struct Process {
    pid: i32,
    parent: i32,
    state: u8,
    /// Its own CPU time and that of the children it reaped, in clock ticks.
    ticks: u64,
    threads: u32,
    pages: u64,
}

impl Process {
    fn read(pid: i32, path: &str) -> Option<Process> {
        let stat = fs::read(path).ok()?;
        // The name, in brackets, may hold anything.
        let after_name = std::str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let number = |index: usize| {
            fields
                .get(index)
                .and_then(|field| field.parse::<u64>().ok())
                .unwrap_or(0)
        };
        Some(Process {
            pid,
            parent: number(1) as i32,
            state: *fields.first()?.as_bytes().first()?,
            ticks: (11..=14).map(number).sum(),
            threads: number(17) as u32,
            pages: number(21),
        })
    }

    fn is_alive(&self) -> bool {
        self.state != b'Z' || self.threads > 1
    }

    /// Its threads, whose first may have ended while the others go on.
    fn tasks(&self) -> Vec<Process> {
        let folder = format!("/proc/{}/task", self.pid);
        numbers_in(&folder)
            .into_iter()
            .filter_map(|id| Process::read(id, &format!("{folder}/{id}/stat")))
            .collect()
    }

    /// Resident memory with each shared page split among its sharers.
    fn own_share(&self) -> Option<u64> {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).ok()?;
        let kib = rollup
            .lines()
            .find_map(|line| line.strip_prefix("Pss:"))?
            .trim()
            .strip_suffix(" kB")?;
        kib.parse::<u64>().ok().map(|kib| kib << 10)
    }

    fn nameless_files(&self, found: &mut HashMap<(u64, u64), u64>) {
        let folder = format!("/proc/{}/fd", self.pid);
        for file in numbers_in(&folder)
            .into_iter()
            .filter_map(|fd| fs::metadata(format!("{folder}/{fd}")).ok())
        {
            if file.is_file() && file.nlink() == 0 {
                found.insert((file.dev(), file.ino()), file.len());
            }
        }
    }
}

/// What some processes hold together, with each page counted once.
fn shared_memory(processes: &[Process], page: u64, limits: &Limits) -> u64 {
    let share = |process: &Process| {
        // It may have ended, or else its first thread has, or the host keeps no shares.
        let now = || {
            process
                .tasks()
                .iter()
                .map(|task| task.pages * page)
                .max()
                .unwrap_or(0)
        };
        process.own_share().unwrap_or_else(now)
    };
    let total = || processes.iter().map(share).sum::<u64>();
    // When one ends during a count, its share passes to those that are read later. So too high a total must repeat.
    (0..3).fold(total(), |least, _| {
        if least > limits.memory.0 {
            least.min(total())
        } else {
            least
        }
    })
}

fn numbers_in(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

pub struct Tree {
    root: i32,
    end_fd: Option<OwnedFd>,
    end: Option<End>,
    /// Processes that are known not to be ours, which are not read again.
    strangers: HashSet<i32>,
    /// The totals of the processes that were reaped.
    reaped: Sample,
    /// The size of the program's inputs, which are nameless files that it did not make.
    inputs: u64,
    /// The uid to pose as when it looks into a process.
    disguise: Option<u32>,
    samples: u32,
}

impl Tree {
    pub fn new(root: u32, inputs: u64, disguise: Option<u32>) -> Tree {
        // SAFETY: the new descriptor has no other owner.
        let end_fd = unsafe {
            check(libc::syscall(libc::SYS_pidfd_open, root, 0))
                .map(|fd| OwnedFd::from_raw_fd(fd as RawFd))
        };
        let (strangers, reaped) = (HashSet::new(), Sample::default());
        Tree {
            root: root as i32,
            end_fd: end_fd.ok(),
            end: None,
            strangers,
            reaped,
            inputs,
            disguise,
            samples: 0,
        }
    }

    fn inside<T>(&self, look: impl FnOnce() -> T) -> T {
        // SAFETY: plain system calls. Only root has a disguise, so 0 is the id to go back to.
        let pose = |id: u32| unsafe { (libc::setfsgid(id), libc::setfsuid(id)) };
        self.disguise.map(pose);
        let seen = look();
        self.disguise.map(|_| pose(0));
        seen
    }

    fn descendants(&mut self) -> Vec<Process> {
        let all: HashSet<i32> = numbers_in("/proc").into_iter().collect();
        self.strangers.retain(|pid| all.contains(pid));
        let read = |&pid: &i32| Process::read(pid, &format!("/proc/{pid}/stat"));
        let mut rest: Vec<Process> = all.difference(&self.strangers).filter_map(read).collect();
        let mut ours = HashSet::from([std::process::id() as i32]);
        let mut found = Vec::new();
        loop {
            let before = found.len() + self.strangers.len();
            rest.sort_by_key(|process| process.pid);
            for process in std::mem::take(&mut rest) {
                if ours.contains(&process.parent) {
                    ours.insert(process.pid);
                    found.push(process);
                } else if process.pid != std::process::id() as i32
                    && (process.parent == 0 || self.strangers.contains(&process.parent))
                {
                    self.strangers.insert(process.pid);
                } else {
                    // Its parent may have ended just now. It is read again next time.
                    rest.push(process);
                }
            }
            if found.len() + self.strangers.len() == before {
                return found;
            }
        }
    }

    /// Reaps every child that has ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain data, and both pointers are valid.
            let (pid, usage) = unsafe {
                let mut usage = std::mem::zeroed();
                (
                    libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage),
                    usage,
                )
            };
            if pid <= 0 {
                return pid == 0;
            }
            self.reaped.cpu += super::portable::cpu_time(&usage);
            self.reaped.memory = self.reaped.memory.max(usage.ru_maxrss as u64 * 1024);
            if pid == self.root && self.end.is_none() {
                let signalled = libc::WIFSIGNALED(status);
                self.end = Some(if signalled {
                    End::Signalled(libc::WTERMSIG(status))
                } else {
                    End::Exited(libc::WEXITSTATUS(status))
                });
            }
        }
    }
}

impl Family for Tree {
    fn end_fd(&self) -> Option<RawFd> {
        self.end_fd.as_ref().map(AsRawFd::as_raw_fd)
    }

    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>> {
        std::thread::sleep(patience.min(Duration::from_micros(200)));
        self.reap();
        Ok(self.end)
    }

    fn sample(&mut self, limits: &Limits) -> Sample {
        // SAFETY: plain calls.
        let (page, hertz) = unsafe {
            (
                libc::sysconf(libc::_SC_PAGESIZE) as u64,
                libc::sysconf(libc::_SC_CLK_TCK) as u64,
            )
        };
        let mut sample = Sample {
            cpu: self.reaped.cpu,
            ..Sample::default()
        };
        let mut nameless = HashMap::new();
        let mut processes = self.descendants();
        self.samples += 1;
        for process in &mut processes {
            let threads = if process.threads > 1 {
                process.tasks()
            } else {
                Vec::new()
            };
            process.pages = threads
                .iter()
                .map(|thread| thread.pages)
                .fold(process.pages, u64::max);
            sample.runnable |= threads
                .iter()
                .chain([&*process])
                .any(|task| matches!(task.state, b'R' | b'D'));
            sample.cpu += Duration::from_millis(process.ticks * 1000 / hertz);
            sample.tasks += if process.is_alive() {
                process.threads.max(1)
            } else {
                0
            };
            sample.memory += process.pages * page;
            if self.samples.is_multiple_of(super::watch::DISK_TICKS) {
                self.inside(|| process.nameless_files(&mut nameless));
            }
        }
        sample.tasks += (processes
            .iter()
            .filter(|process| !process.is_alive())
            .count() as u32)
            .saturating_sub(ZOMBIES);
        sample.nameless = nameless.values().sum::<u64>().saturating_sub(self.inputs);
        // Forked processes share most of their pages, which the quick sum counts once for each.
        if sample.memory > limits.memory.0 && processes.len() > 1 {
            sample.memory = self.inside(|| shared_memory(&processes, page, limits));
        }
        sample
    }

    fn sweep(&mut self) -> io::Result<Sample> {
        if self.end.is_none() {
            // SAFETY: a plain system call. The group's leader is not reaped, so its id is still the program's.
            unsafe { libc::killpg(self.root, libc::SIGKILL) };
        }
        while self.reap() {
            // Nothing is reaped until all are dead: a fork loop would take each freed slot.
            loop {
                let left = self.descendants();
                let alive: Vec<&Process> =
                    left.iter().filter(|process| process.is_alive()).collect();
                self.reaped.tasks = self.reaped.tasks.max(alive.len() as u32);
                for process in &alive {
                    // SAFETY: a plain system call, on a descendant of this process.
                    unsafe { libc::kill(process.pid, libc::SIGKILL) };
                }
                std::thread::sleep(Duration::from_micros(500));
                if alive.is_empty() {
                    break;
                }
            }
        }
        Ok(self.reaped)
    }
}
