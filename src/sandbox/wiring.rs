//! What a program's standard streams are joined to, and the descriptors that a supervisor is handed
//! for that. It cannot open them itself, once it is confined.

use super::protocol::Streams;
use rustix::fs::{Mode, OFlags};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    LocalModes, OptionalActions, OutputModes, Winsize, tcgetattr, tcsetattr, tcsetwinsize,
};
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

/// What ends the input of a terminal, when it is typed at the start of a line.
pub const END_OF_INPUT: &str = "\u{4}";

const MAX_DESCRIPTORS: usize = 5;

#[derive(Clone, Copy, Default)]
pub enum Wiring<'a> {
    /// It reads a file, and what it prints is kept.
    #[default]
    Files,
    /// All three streams are a terminal. Each of these is typed when it waits for input, and it is
    /// hung up on once it has read the last.
    Terminal(&'a [String]),
    /// It reads the one pipe and prints to the other, so it cannot be run a second time.
    Pipes {
        stdin: BorrowedFd<'a>,
        stdout: BorrowedFd<'a>,
        /// It only serves the program at the other ends, and must never wait for a turn.
        is_partner: bool,
    },
}

impl Wiring<'_> {
    pub(super) fn open(self) -> io::Result<(Streams, Vec<OwnedFd>)> {
        Ok(match self {
            Wiring::Files => (Streams::Files, Vec::new()),
            Wiring::Terminal(typed) => (Streams::Terminal(typed.to_vec()), open_terminal()?),
            Wiring::Pipes { stdin, stdout, .. } => (
                Streams::Pipes,
                vec![stdin.try_clone_to_owned()?, stdout.try_clone_to_owned()?],
            ),
        })
    }
}

/// The user's side, the program's side, and the program's side again for a look that never blocks.
fn open_terminal() -> io::Result<Vec<OwnedFd>> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
    #[cfg(target_os = "linux")]
    let flags = flags | OpenptFlags::CLOEXEC;
    let users = openpt(flags)?;
    grantpt(&users)?;
    unlockpt(&users)?;

    let (name, flags) = (
        ptsname(&users, Vec::new())?,
        OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
    );
    let programs = rustix::fs::open(&name, flags, Mode::empty())?;
    let peephole = rustix::fs::open(&name, flags | OFlags::NONBLOCK, Mode::empty())?;

    // What is read from it is then just what the program printed.
    let mut settings = tcgetattr(&programs)?;
    settings.local_modes.remove(LocalModes::ECHO);
    settings.output_modes.remove(OutputModes::OPOST);
    tcsetattr(&programs, OptionalActions::Now, &settings)?;
    let size = Winsize {
        ws_row: 24,
        ws_col: 80,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    tcsetwinsize(&programs, size)?;
    Ok(vec![users, programs, peephole])
}

/// Sends some bytes, and the descriptors with them.
pub fn send_descriptors(
    socket: impl AsFd,
    bytes: &[u8],
    descriptors: &[OwnedFd],
) -> io::Result<()> {
    let borrowed = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
    let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut room);
    control.push(SendAncillaryMessage::ScmRights(&borrowed));
    sendmsg(
        socket,
        &[IoSlice::new(bytes)],
        &mut control,
        SendFlags::empty(),
    )?;
    Ok(())
}

/// Reads a socket, and keeps the descriptors that come with what it reads.
pub struct Receiver<'a> {
    pub socket: &'a UnixStream,
    pub descriptors: Vec<OwnedFd>,
}

impl Read for Receiver<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut room);
        let received = recvmsg(
            self.socket,
            &mut [IoSliceMut::new(buffer)],
            &mut control,
            RecvFlags::empty(),
        )?;

        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                for descriptor in descriptors {
                    rustix::io::fcntl_setfd(&descriptor, rustix::io::FdFlags::CLOEXEC)?;
                    self.descriptors.push(descriptor);
                }
            }
        }
        Ok(received.bytes)
    }
}
