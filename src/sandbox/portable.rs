//! On any Unix: follows a program as a process group, through wait-timeout and `ps`. It misses a child that detaches.

use super::protocol::{End, Limits};
use super::watch::{Family, Sample};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// `ps` is asked once in this many ticks, since each time costs a process.
const PS_TICKS: u32 = 10;

pub fn cpu_time(usage: &libc::rusage) -> Duration {
    let time =
        |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
    time(usage.ru_utime) + time(usage.ru_stime)
}

/// The CPU time and the peak memory of all children that this process has ever reaped.
fn children() -> (Duration, u64) {
    // SAFETY: `rusage` is plain data, and the pointer is valid.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    (
        cpu_time(&usage),
        usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
    )
}

pub struct Group {
    child: Child,
    /// What [`children`] gave before this program, with the time of our own `ps` runs added.
    before: (Duration, u64),
    last: Sample,
    ticks: u32,
}

impl Group {
    pub fn new(child: Child) -> Group {
        Group {
            child,
            before: children(),
            last: Sample::default(),
            ticks: 0,
        }
    }

    fn ask_ps(&mut self) -> Option<Sample> {
        let cpu_before = children().0;
        let table = Command::new("/bin/ps")
            .args(["-A", "-o", "pgid=,rss=,time=,state="])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        self.before.0 += children().0 - cpu_before;
        let mut sample = Sample::default();
        for line in String::from_utf8_lossy(&table.stdout).lines() {
            if let [group, kib, time, state] = line.split_whitespace().collect::<Vec<_>>()[..]
                && group == self.child.id().to_string()
            {
                let seconds = time
                    .split(':')
                    .fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
                sample.cpu += Duration::from_secs_f64(seconds);
                sample.memory += kib.parse::<u64>().unwrap_or(0) << 10;
                sample.tasks += u32::from(!state.starts_with('Z'));
                sample.runnable |= state.starts_with('R');
            }
        }
        Some(sample)
    }
}

impl Family for Group {
    fn end_fd(&self) -> Option<RawFd> {
        None
    }

    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>> {
        let status = self.child.wait_timeout(patience)?;
        Ok(status.map(|status| {
            status
                .code()
                .map_or(End::Signalled(status.signal().unwrap_or(0)), End::Exited)
        }))
    }

    fn sample(&mut self, _: &Limits) -> Sample {
        self.ticks += 1;
        if self.ticks.is_multiple_of(PS_TICKS) {
            self.last = self.ask_ps().unwrap_or_default();
        }
        self.last
    }

    fn sweep(&mut self) -> io::Result<Sample> {
        // SAFETY: a plain system call, on the group that the program was started in.
        unsafe { libc::killpg(self.child.id() as i32, libc::SIGKILL) };
        // It may have moved to another group.
        self.child.kill().and_then(|()| self.child.wait())?;
        let (cpu, peak) = children();
        // The peak covers earlier programs too, so it is this one's only if it has grown.
        let memory = if peak > self.before.1 { peak } else { 0 };
        Ok(Sample {
            cpu: cpu.saturating_sub(self.before.0),
            memory,
            ..Sample::default()
        })
    }
}
