//! The supervisor process: it takes requests until the harness goes, and starts each program.

use super::layers::Refusal;
use super::protocol::{self, INPUTS, Limits, OUTPUTS, Ready, Reply, Request, SUPERVISOR, Setup};
use super::watch::{self, Family, Sink};
use super::{confine::Confinement, disk, portable};
use std::fs::{File, Permissions};
use std::io::{self, BufReader, Read, Seek};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

/// Where a probe reads its requests and writes its answers.
const PROBE_FDS: [i32; 2] = [3, 4];

/// The cap on a probe's answers, which bounds the harness's memory.
const MAX_ANSWERS: u64 = 128 << 20;

/// Acts as a supervisor, and never returns, if this process was started as one.
pub fn serve_if_asked() {
    if std::env::args_os()
        .next()
        .is_some_and(|name| name == SUPERVISOR)
    {
        std::process::exit(i32::from(serve().is_err()));
    }
}

struct Supervisor {
    channel: UnixStream,
    confinement: Arc<Confinement>,
    inputs: Vec<File>,
    outputs: Vec<File>,
}

fn serve() -> io::Result<()> {
    detach();
    // SAFETY: the harness passes its channel as descriptor 0, and nothing else here uses that.
    let channel = unsafe { UnixStream::from_raw_fd(0) };
    // Holding these two keeps every other descriptor off the numbers that a probe gets.
    let _reserved = [File::open("/dev/null")?, File::open("/dev/null")?];
    let mut reader = BufReader::new(channel.try_clone()?);
    let setup: Setup = protocol::receive(&mut reader)?;
    let supervisor = match Supervisor::new(&setup, channel.try_clone()?) {
        Ok(supervisor) => supervisor,
        Err(refusal) => return protocol::send(&channel, &Err::<Ready, _>(refusal)),
    };
    let confinement = &supervisor.confinement;
    let ready = Ready {
        work: confinement.work.clone(),
        uid: confinement.uid(),
        gaps: confinement.gaps.clone(),
    };
    protocol::send(&channel, &Ok::<_, Refusal>(ready))?;
    while let Ok(request) = protocol::receive(&mut reader) {
        if protocol::send(
            &channel,
            &supervisor.run(&request).map_err(|error| error.to_string()),
        )
        .is_err()
        {
            break;
        }
    }
    let emptied = crate::store::empty_folder(&confinement.work);
    channel.shutdown(std::net::Shutdown::Both).and(emptied)
}

/// Sheds what the process inherited, and leaves the terminal's session so that Ctrl-C cannot cut a sweep short.
fn detach() {
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = open
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: plain system calls. Nothing in this process owns a descriptor above 2 yet.
    unsafe {
        for fd in open.into_iter().chain(3..16).filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::setsid();
        libc::umask(0o022);
    }
}

impl Supervisor {
    fn new(setup: &Setup, channel: UnixStream) -> Result<Supervisor, Refusal> {
        let open = |name: &&str| {
            File::options()
                .read(true)
                .write(true)
                .open(setup.folder.join(name))
        };
        let inputs = INPUTS.iter().map(open).collect::<io::Result<_>>()?;
        let outputs = OUTPUTS.iter().map(open).collect::<io::Result<_>>()?;
        Ok(Supervisor {
            channel,
            confinement: Arc::new(Confinement::new(setup)?),
            inputs,
            outputs,
        })
    }

    fn run(&self, request: &Request) -> io::Result<Reply> {
        let input = |index: usize| {
            request.inputs[index]
                .map(|len| private_copy(&self.inputs[index], len))
                .transpose()
        };
        let (stdin, requests) = (input(0)?, input(1)?);
        let is_probe = requests.is_some();
        let cap = request.limits.output_cap().0;
        let mut sinks = Vec::new();
        let mut pipe = |file, cap, only_tail| -> io::Result<File> {
            let (reader, writer) = io::pipe()?;
            sinks.push(Sink::new(reader, file, cap, only_tail));
            let writer = File::from(OwnedFd::from(writer));
            // A program under another uid can then open /dev/stdout.
            let _ = writer.set_permissions(Permissions::from_mode(0o666));
            Ok(writer)
        };
        let mut command = self.command(request)?;
        command.stdin(stdin.map_or_else(Stdio::null, Stdio::from));
        command.stdout(pipe(&self.outputs[0], cap, is_probe)?);
        command.stderr(pipe(
            &self.outputs[1],
            request.limits.stderr_cap().0,
            is_probe,
        )?);
        let probe = match requests {
            Some(requests) => Some([requests, pipe(&self.outputs[2], MAX_ANSWERS, false)?]),
            None => None,
        };
        let folder = disk::Folder::new(&self.confinement.work, &request.limits);
        let child = self.spawn(command, probe, request.limits)?;
        let reply = watch::watch(
            self.family(child, request).as_mut(),
            sinks,
            &folder,
            &request.limits,
            self.channel.as_fd(),
        )?;
        folder.check_room(reply.end)?;
        Ok(reply)
    }

    fn command(&self, request: &Request) -> io::Result<Command> {
        let (program, args) = request
            .command
            .split_first()
            .ok_or_else(|| io::Error::other("the command is empty"))?;
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(&self.confinement.work)
            .env_clear()
            .env("HOME", &self.confinement.work)
            .env("TMPDIR", &self.confinement.work);
        command.envs([
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("LANG", "C.UTF-8"),
            ("TZ", "UTC"),
        ]);
        command.envs([("USER", "student"), ("LOGNAME", "student")]);
        command.envs(request.env.iter().cloned());
        Ok(command)
    }

    fn spawn(
        &self,
        mut command: Command,
        probe: Option<[File; 2]>,
        limits: Limits,
    ) -> io::Result<Child> {
        let confinement = Arc::clone(&self.confinement);
        let prepare = move || {
            for (file, target) in probe.iter().flatten().zip(PROBE_FDS) {
                // SAFETY: both descriptors are this process's own.
                check(unsafe { libc::dup2(file.as_raw_fd(), target) })?;
            }
            // SAFETY: a plain system call. It leads a group, as under a shell.
            check(unsafe { libc::setpgid(0, 0) })?;
            set_limits(&limits)?;
            confinement.enter(&limits)
        };
        // SAFETY: the supervisor has one thread, so its child may run any code before `exec`.
        unsafe { command.pre_exec(prepare) };
        // Another thread of the harness may have forked while the program's file was open for writing.
        for _ in 0..100 {
            match command.spawn() {
                Err(error) if error.raw_os_error() == Some(libc::ETXTBSY) => {
                    std::thread::sleep(watch::TICK)
                }
                result => return result,
            }
        }
        command.spawn()
    }

    #[cfg_attr(not(isolation), allow(unused_variables))]
    fn family(&self, child: Child, request: &Request) -> Box<dyn Family> {
        #[cfg(isolation)]
        if !self.confinement.gaps.contains_key(&super::Layer::Subreaper) {
            let inputs = request.inputs.iter().flatten().sum();
            return Box::new(super::tree::Tree::new(
                child.id(),
                inputs,
                self.confinement.disguise,
            ));
        }
        Box::new(portable::Group::new(child))
    }
}

/// Turns a system call's -1 into its error.
pub fn check<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// The kernel's own limits. They back up the watching, which is what gives the verdict.
fn set_limits(limits: &Limits) -> io::Result<()> {
    lower_limit(libc::RLIMIT_CPU as _, limits.cpu.0.as_secs() + 2)?;
    lower_limit(libc::RLIMIT_FSIZE as _, limits.disk.0 + 1)?;
    lower_limit(libc::RLIMIT_CORE as _, 0)?;
    lower_limit(libc::RLIMIT_NOFILE as _, 1024)?;
    // The usual stack, whatever the instructor's shell has. Compilers raise it for themselves.
    change_limit(libc::RLIMIT_STACK as _, |most| (most.min(8 << 20), most))
}

pub fn lower_limit(resource: i32, value: u64) -> io::Result<()> {
    change_limit(resource, |most| (most.min(value), most.min(value)))
}

/// `new` makes the soft and the hard limit from the old hard one.
fn change_limit(resource: i32, new: impl FnOnce(u64) -> (u64, u64)) -> io::Result<()> {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: each call gets a valid pointer.
    unsafe {
        check(libc::getrlimit(resource as _, &mut limit))?;
        (limit.rlim_cur, limit.rlim_max) = new(limit.rlim_max);
        check(libc::setrlimit(resource as _, &limit)).map(drop)
    }
}

/// The first `len` bytes of `spool` in a file that has no path, so that /dev/stdin leads nowhere else.
fn private_copy(mut spool: &File, len: u64) -> io::Result<File> {
    let mut copy = nameless_file()?;
    spool.rewind()?;
    io::copy(&mut spool.take(len), &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

#[cfg(isolation)]
fn nameless_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    unsafe {
        check(libc::memfd_create(c"input".as_ptr(), libc::MFD_CLOEXEC))
            .map(|fd| File::from_raw_fd(fd))
    }
}

#[cfg(not(isolation))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
