//! Finds out through /proc whether a process waits for its terminal in `poll` or its like.

use super::procfs::numbers_in;
use libc::c_long;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};

/// Only so many descriptors of one call are looked at.
const MAX_DESCRIPTORS: usize = 1024;

#[derive(Clone, Copy)]
enum Call {
    Poll,
    Select,
    Epoll,
}

const CALLS: &[(c_long, Call)] = &[
    (libc::SYS_ppoll, Call::Poll),
    (libc::SYS_pselect6, Call::Select),
    (libc::SYS_epoll_pwait, Call::Epoll),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_poll, Call::Poll),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_select, Call::Select),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_epoll_wait, Call::Epoll),
];

/// `None` if the host does not tell.
pub fn waits_for_terminal(pid: i32) -> Option<bool> {
    let folder = format!("/proc/{pid}/task");
    for id in numbers_in(&folder) {
        let line = fs::read_to_string(format!("{folder}/{id}/syscall")).ok()?;
        let mut watched = descriptors(pid, &line).into_iter().flatten();
        if watched.any(|descriptor| is_terminal(pid, descriptor)) {
            return Some(true);
        }
    }
    Some(false)
}

/// Those from which a thread waits to read. The line has its call's number and arguments.
fn descriptors(pid: i32, line: &str) -> Option<Vec<usize>> {
    let mut words = line.split(' ');
    let number: c_long = words.next()?.parse().ok()?;
    let (_, call) = CALLS.iter().find(|(known, _)| *known == number)?;
    let mut arguments = words.map(|it| usize::from_str_radix(it.trim_start_matches("0x"), 16).ok());
    let (first, second) = (arguments.next()??, arguments.next()??);

    Some(match call {
        Call::Poll => {
            let entries = memory(pid, first, 8 * second.min(MAX_DESCRIPTORS))?;
            let reading = entries
                .chunks(8)
                .filter(|it| i16::from_ne_bytes([it[4], it[5]]) & libc::POLLIN != 0);
            reading
                .map(|it| u32::from_ne_bytes([it[0], it[1], it[2], it[3]]) as usize)
                .collect()
        }
        Call::Select => {
            let count = first.min(MAX_DESCRIPTORS);
            let bits = memory(pid, second, count.div_ceil(8))?;
            (0..count)
                .filter(|it| bits[it / 8] >> (it % 8) & 1 == 1)
                .collect()
        }
        Call::Epoll => {
            let about = fs::read_to_string(format!("/proc/{pid}/fdinfo/{first}")).ok()?;
            let targets = about
                .lines()
                .filter_map(|it| it.strip_prefix("tfd:")?.split_whitespace().next());
            targets
                .filter_map(|it| it.parse().ok())
                .take(MAX_DESCRIPTORS)
                .collect()
        }
    })
}

fn memory(pid: i32, address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    let all = File::open(format!("/proc/{pid}/mem")).ok()?;
    all.read_exact_at(&mut bytes, address as u64).ok()?;
    Some(bytes)
}

fn is_terminal(pid: i32, descriptor: usize) -> bool {
    // Linux numbers /dev/tty and the terminals of /dev/pts so.
    let file = fs::metadata(format!("/proc/{pid}/fd/{descriptor}"));
    file.is_ok_and(|it| matches!(rustix::fs::major(it.rdev()), 5 | 136..=143))
}
