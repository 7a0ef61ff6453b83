//! Seccomp filters. A refused call fails with an error, so that a program ends by its own logic
//! and not by ours.

use libc::*;
use seccompiler::BackendError;
use seccompiler::SeccompCmpOp::{self, Eq, Lt, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;

/// Calls that are newer than the libc crate's list. Their numbers are the same on every
/// architecture.
const FCHMODAT2: c_long = 452;
const XATTR_AT: [c_long; 3] = [463, 466, 469];

const REFUSED: &[c_long] = &[
    // Ways round a filter.
    SYS_io_uring_setup,
    SYS_io_uring_enter,
    SYS_io_uring_register,
    // Parts of the kernel that no assignment needs.
    SYS_unshare,
    SYS_setns,
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_chroot,
    SYS_open_tree,
    SYS_fsopen,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_open_by_handle_at,
    SYS_inotify_add_watch,
    SYS_fanotify_init,
    // Places where something could be left for a later check, or another student, to find.
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];

/// Their arguments lie behind a pointer, where a filter cannot look. libc falls back on the older
/// call.
const UNKNOWN: &[c_long] = &[SYS_clone3, SYS_openat2];

/// Landlock lets these through on any file that the uid owns. They report success, since linkers
/// call them.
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

/// The same for `ptrace` and `process_vm_writev`.
const X32_TRACING: &[c_long] = if cfg!(target_arch = "x86_64") {
    &[521, 540]
} else {
    &[]
};

/// Their first argument is a process, and 0 is the caller itself.
const ON_A_PROCESS: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

/// As a first argument, these mean all of a user's processes.
const PRIORITY_OF_USER: u64 = 2;
const IO_PRIORITY_OF_USER: u64 = 3;

/// The x32 interface has the same calls as the usual one, with this bit set in their numbers.
const X32_BIT: c_long = 0x4000_0000;

const F_SETOWN_EX: c_int = 15;

/// A call, and conditions on its arguments that must all hold for the rule to match.
#[derive(Clone)]
struct Rule {
    call: c_long,
    conditions: Vec<Condition>,
}

#[derive(Clone)]
struct Condition {
    argument: u8,
    comparison: SeccompCmpOp,
    value: u64,
}

impl Rule {
    fn on(call: c_long) -> Rule {
        Rule {
            call,
            conditions: Vec::new(),
        }
    }

    fn on_each(calls: &[c_long]) -> Vec<Rule> {
        calls.iter().copied().map(Rule::on).collect()
    }

    fn when(mut self, argument: u8, comparison: SeccompCmpOp, value: u64) -> Rule {
        self.conditions.push(Condition {
            argument,
            comparison,
            value,
        });
        self
    }

    fn when_bits(self, argument: u8, mask: c_int, value: c_int) -> Rule {
        self.when(
            argument,
            MaskedEq(u64::from(mask as u32)),
            u64::from(value as u32),
        )
    }
}

/// What the other layers leave open.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// Programs run as the harness's own user.
    pub shares_uid: bool,
    /// They can open some of that user's files outside their work folder.
    pub opens_own_files: bool,
    /// A local socket could lead them to a service of the host's.
    pub reaches_local_sockets: bool,
}

/// Filters this process and all that it starts.
pub fn install(exposure: Exposure) -> io::Result<()> {
    let mut refused = Rule::on_each(&[REFUSED, &XATTR_AT].concat());
    refused.push(Rule::on(SYS_clone).when_bits(0, CLONE_NEWUSER, CLONE_NEWUSER));
    refused.extend(ways_to_the_network(exposure));

    if exposure.shares_uid {
        refused.extend(harmful_under_a_shared_uid());

        let mut ignored = Rule::on_each(&[IGNORED, OLD_IGNORED].concat());
        // This one needs an open file. Without it, a copy that C++'s library makes cannot be read.
        if exposure.opens_own_files {
            ignored.push(Rule::on(SYS_fchmod));
        }
        answer_with(0, ignored)?;
    }

    answer_with(EPERM, refused)?;
    answer_with(ENOSYS, Rule::on_each(UNKNOWN))
}

/// Where nothing else can be reached by one, a program's processes may talk through local sockets,
/// as those of Python's `multiprocessing` do.
fn ways_to_the_network(exposure: Exposure) -> Vec<Rule> {
    if !exposure.reaches_local_sockets {
        return vec![Rule::on(SYS_socket).when(0, Ne, AF_UNIX as u64)];
    }

    let mut rules = Rule::on_each(&[SYS_socket, SYS_connect, SYS_bind]);
    // A datagram socket can send to any named socket without connecting.
    for socket_type in [SOCK_DGRAM, SOCK_RAW] {
        rules.push(Rule::on(SYS_socketpair).when_bits(1, 0xf, socket_type));
    }
    rules
}

/// Calls that could change the user's other processes or files.
fn harmful_under_a_shared_uid() -> Vec<Rule> {
    let mut rules = Rule::on_each(&[SYS_setpriority, SYS_ioprio_set, SYS_truncate]);

    for call in ON_A_PROCESS {
        rules.push(Rule::on(*call).when(0, Ne, 0));
    }

    // Before its third version, Landlock lets a read-only open truncate.
    rules.push(Rule::on(SYS_openat).when_bits(2, O_ACCMODE | O_TRUNC, O_TRUNC));
    #[cfg(target_arch = "x86_64")]
    rules.push(Rule::on(SYS_open).when_bits(1, O_ACCMODE | O_TRUNC, O_TRUNC));
    rules
}

/// Keeps this process and its children from signalling any process with a lower id, or any group
/// but its own.
pub fn protect_older_processes() -> io::Result<()> {
    let own_id = u64::from(std::process::id());
    let own_group = u64::from(std::process::id().wrapping_neg());

    let mut rules = Rule::on_each(&[&[SYS_pidfd_send_signal], X32_SIGQUEUE].concat());
    for call in [
        SYS_kill,
        SYS_tkill,
        SYS_tgkill,
        SYS_rt_sigqueueinfo,
        SYS_rt_tgsigqueueinfo,
    ] {
        rules.push(Rule::on(call).when(0, Ne, 0).when(0, Lt, own_id));
        // A negative id names a group.
        rules.push(
            Rule::on(call)
                .when_bits(0, c_int::MIN, c_int::MIN)
                .when(0, Ne, own_group),
        );
    }

    // From within an older group, a signal to its own group would reach that one.
    rules.push(Rule::on(SYS_setpgid).when(1, Ne, 0).when(1, Lt, own_id));
    for command in [F_SETOWN, F_SETOWN_EX] {
        rules.push(Rule::on(SYS_fcntl).when(1, Eq, command as u64));
    }
    answer_with(EPERM, rules)
}

/// Keeps this process's descendants from changing anything that its later children would inherit:
/// its memory, its descriptors, its limits and its priority. They may still stop it or kill it.
pub fn protect_this_process() -> io::Result<()> {
    let own_id = u64::from(std::process::id());
    let mut rules = Rule::on_each(&[&[SYS_pidfd_getfd], X32_TRACING].concat());
    for call in ON_A_PROCESS
        .iter()
        .chain(&[SYS_process_vm_writev, SYS_pidfd_open])
    {
        rules.push(Rule::on(*call).when(0, Eq, own_id));
    }
    // It leads its group, so the number names that too.
    for call in [SYS_ptrace, SYS_setpgid, SYS_setpriority, SYS_ioprio_set] {
        rules.push(Rule::on(call).when(1, Eq, own_id));
    }
    rules.push(Rule::on(SYS_setpriority).when(0, Eq, PRIORITY_OF_USER));
    rules.push(Rule::on(SYS_ioprio_set).when(0, Eq, IO_PRIORITY_OF_USER));
    answer_with(EPERM, rules)
}

/// From now on, a call that matches a rule does nothing and gives `errno`, where 0 is success.
fn answer_with(errno: c_int, rules: Vec<Rule>) -> io::Result<()> {
    let filter = compile(errno, rules).map_err(io::Error::other)?;
    seccompiler::apply_filter(&filter).map_err(io::Error::other)
}

fn compile(errno: c_int, rules: Vec<Rule>) -> Result<BpfProgram, BackendError> {
    let mut table: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    for rule in rules {
        let mut conditions = Vec::new();
        for Condition {
            argument,
            comparison,
            value,
        } in rule.conditions
        {
            conditions.push(SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                comparison,
                value,
            )?);
        }

        // A call that is listed with no rule always matches.
        let of_call = table.entry(rule.call).or_default();
        if !conditions.is_empty() {
            of_call.push(SeccompRule::new(conditions)?);
        }
    }

    if cfg!(target_arch = "x86_64") {
        for (call, rules) in table.clone() {
            table.insert(call | X32_BIT, rules);
        }
    }

    let architecture = std::env::consts::ARCH.try_into()?;
    let on_match = SeccompAction::Errno(errno as u32);
    SeccompFilter::new(table, SeccompAction::Allow, on_match, architecture)?.try_into()
}
