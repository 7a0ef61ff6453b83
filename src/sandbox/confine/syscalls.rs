//! Seccomp filters. A refused call fails with an error, so that a program ends by its own logic and not by ours.

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, Lt, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;

/// Calls that are newer than the libc crate's list. Their numbers are the same on every architecture.
const FCHMODAT2: c_long = 452;
const XATTR_AT: [c_long; 3] = [463, 466, 469];

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and ways round a filter.
    SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    // Parts of the kernel that no assignment needs.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_fsopen, SYS_bpf,
    SYS_perf_event_open, SYS_userfaultfd, SYS_open_by_handle_at, SYS_inotify_add_watch, SYS_fanotify_init,
    // Places where something could be left for a later check, or another student, to find.
    SYS_keyctl, SYS_add_key, SYS_request_key, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,
    SYS_msgctl, SYS_semget, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// Their arguments lie behind a pointer, where a filter cannot look. libc falls back on the older call.
const UNKNOWN: &[c_long] = &[SYS_clone3, SYS_openat2];

/// Landlock lets these through on any file that the uid owns. They report success, since linkers call them.
const IGNORED: &[c_long] = &[
    SYS_fchmodat,
    FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
];

#[cfg(target_arch = "x86_64")]
const OLD_IGNORED: &[c_long] = &[
    SYS_chmod,
    SYS_chown,
    SYS_lchown,
    SYS_utime,
    SYS_utimes,
    SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_IGNORED: &[c_long] = &[];

/// The x32 interface has numbers of its own for `rt_sigqueueinfo` and `rt_tgsigqueueinfo`.
const X32_SIGQUEUE: &[c_long] = if cfg!(target_arch = "x86_64") {
    &[524, 536]
} else {
    &[]
};

/// A call, and tests on its arguments that must all hold for the rule to match.
type Rule = (c_long, Vec<(u8, SeccompCmpOp, u64)>);

fn always(calls: &[c_long]) -> impl Iterator<Item = Rule> {
    calls.iter().map(|&call| (call, Vec::new()))
}

/// Filters this process and all that it starts. `shares_uid` says that programs run as the harness's own user, and
/// `opens_own_files` that they can open some of that user's files outside their work folder.
pub fn install(shares_uid: bool, opens_own_files: bool) -> io::Result<()> {
    let mut refused: Vec<Rule> = always(REFUSED).chain(always(&XATTR_AT)).collect();
    refused.push((
        SYS_clone,
        vec![(0, MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER as u64)],
    ));
    // A datagram socket can send to any named socket without connecting.
    refused.push((SYS_socketpair, vec![(1, MaskedEq(0xf), SOCK_DGRAM as u64)]));
    refused.push((SYS_socketpair, vec![(1, MaskedEq(0xf), SOCK_RAW as u64)]));
    if shares_uid {
        let of_others = [
            SYS_prlimit64,
            SYS_sched_setaffinity,
            SYS_sched_setscheduler,
            SYS_sched_setparam,
            SYS_sched_setattr,
        ];
        refused.extend(of_others.map(|call| (call, vec![(0, Ne, 0)])));
        refused.extend(always(&[SYS_setpriority, SYS_ioprio_set, SYS_truncate]));
        // Before its third version, Landlock lets a read-only open truncate.
        let truncating = |argument| {
            vec![(
                argument,
                MaskedEq((O_ACCMODE | O_TRUNC) as u64),
                O_TRUNC as u64,
            )]
        };
        refused.push((SYS_openat, truncating(2)));
        #[cfg(target_arch = "x86_64")]
        refused.push((SYS_open, truncating(1)));
        // This one needs an open file. Without it, a copy that C++'s library makes cannot be read.
        let by_descriptor: &[c_long] = if opens_own_files { &[SYS_fchmod] } else { &[] };
        apply(
            always(IGNORED)
                .chain(always(OLD_IGNORED))
                .chain(always(by_descriptor)),
            0,
        )?;
    }
    apply(refused, EPERM)?;
    apply(always(UNKNOWN), ENOSYS)
}

/// Keeps this process and its children from signalling any process with a lower id, or any group but its own.
pub fn protect_older_processes() -> io::Result<()> {
    let own = std::process::id();
    let mut rules: Vec<Rule> = always(&[SYS_pidfd_send_signal])
        .chain(always(X32_SIGQUEUE))
        .collect();
    for call in [
        SYS_kill,
        SYS_tkill,
        SYS_tgkill,
        SYS_rt_sigqueueinfo,
        SYS_rt_tgsigqueueinfo,
    ] {
        rules.push((call, vec![(0, Ne, 0), (0, Lt, own.into())]));
        rules.push((
            call,
            vec![
                (0, MaskedEq(1 << 31), 1 << 31),
                (0, Ne, own.wrapping_neg().into()),
            ],
        ));
    }
    // From within an older group, a signal to its own group would reach that one.
    rules.push((SYS_setpgid, vec![(1, Ne, 0), (1, Lt, own.into())]));
    const F_SETOWN_EX: c_int = 15;
    rules.extend([F_SETOWN, F_SETOWN_EX].map(|command| (SYS_fcntl, vec![(1, Eq, command as u64)])));
    apply(rules, EPERM)
}

fn apply(rules: impl IntoIterator<Item = Rule>, errno: c_int) -> io::Result<()> {
    // The x32 interface has the same calls under these numbers.
    let aliases: &[c_long] = if cfg!(target_arch = "x86_64") {
        &[0, 0x4000_0000]
    } else {
        &[0]
    };
    let build = || -> Result<BpfProgram, seccompiler::BackendError> {
        let mut table: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
        for (call, tests) in rules {
            let test = |(argument, op, value)| {
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, op, value)
            };
            let tests = tests.into_iter().map(test).collect::<Result<Vec<_>, _>>()?;
            let rule = (!tests.is_empty())
                .then(|| SeccompRule::new(tests))
                .transpose()?;
            aliases
                .iter()
                .for_each(|alias| table.entry(call | alias).or_default().extend(rule.clone()));
        }
        SeccompFilter::new(
            table,
            SeccompAction::Allow,
            SeccompAction::Errno(errno as u32),
            std::env::consts::ARCH.try_into()?,
        )?
        .try_into()
    };
    seccompiler::apply_filter(&build().map_err(io::Error::other)?).map_err(io::Error::other)
}
