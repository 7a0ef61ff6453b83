//! What the server remembers between requests, and may forget at a restart.

use crate::similarity::Comparison;
use crate::support::parallel::lock;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const MOST_WRONG_TRIES: u32 = 20;
const TRIES_COUNT_FOR: Duration = Duration::from_secs(600);

/// A marker is taken to be at a hand-in for so long after they opened it.
const MARKER_STAYS: Duration = Duration::from_secs(300);

/// Each may hold an upload, a page or a download.
const MOST_CONNECTIONS_OF_ONE: usize = 64;

#[derive(Default)]
pub struct Memory {
    /// For the next page of each session, by its secret's guard.
    messages: Mutex<HashMap<String, Vec<Message>>>,
    wrong_tries: Mutex<HashMap<IpAddr, (Instant, u32)>>,
    /// By the marker: the assignment and the team that they last opened, and when.
    markers: Mutex<HashMap<String, (String, String, Instant)>>,
    /// By the person. Each of their connections holds a clone.
    connections: Mutex<HashMap<String, Arc<()>>>,
    /// The last that each of the staff made for an LMS: its name and its bytes.
    pub exports: Mutex<HashMap<String, (String, Vec<u8>)>>,
    /// The last that was made, with the receipts that it is of.
    pub comparison: Mutex<Option<(Vec<u64>, Arc<Comparison>)>>,
    /// Held while a whole class is in memory, so that only one is.
    pub whole_class: Mutex<()>,
}

/// The other end of one connection.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    place: Arc<Mutex<Option<Arc<()>>>>,
}

impl Peer {
    pub fn at(address: IpAddr) -> Peer {
        let place = Arc::default();
        Peer { address, place }
    }
}

#[derive(Clone)]
pub struct Message {
    /// Its class in the style sheet.
    pub tone: &'static str,
    pub text: String,
}

impl Memory {
    pub fn leave_message(&self, session: &str, message: Message) {
        lock(&self.messages)
            .entry(session.to_owned())
            .or_default()
            .push(message);
    }

    pub fn take_messages(&self, session: &str) -> Vec<Message> {
        lock(&self.messages).remove(session).unwrap_or_default()
    }

    /// Counts a wrong try at signing in, and says whether that address has had too many.
    pub fn is_one_try_too_many(&self, address: IpAddr) -> bool {
        let mut all = lock(&self.wrong_tries);
        all.retain(|_, (since, _)| since.elapsed() < TRIES_COUNT_FOR);
        let (_, tries) = all.entry(address).or_insert((Instant::now(), 0));
        *tries = tries.saturating_add(1);
        *tries > MOST_WRONG_TRIES
    }

    pub fn note_marker(&self, marker: &str, assignment: &str, team: &str) {
        lock(&self.markers).insert(
            marker.into(),
            (assignment.into(), team.into(), Instant::now()),
        );
    }

    /// Who else is at each team's hand-in.
    pub fn other_markers(&self, marker: &str, assignment: &str) -> HashMap<String, String> {
        let mut others = HashMap::new();
        for (other, (theirs, team, since)) in lock(&self.markers).iter() {
            if other != marker && theirs == assignment && since.elapsed() < MARKER_STAYS {
                others.insert(team.clone(), other.clone());
            }
        }
        others
    }

    /// Counts the connection as this person's until it closes, unless they have too many.
    pub fn admits(&self, peer: &Peer, person: &str) -> bool {
        let mut place = lock(&peer.place);
        *place = None;

        let mut connections = lock(&self.connections);
        let theirs = connections.entry(person.to_owned()).or_default();
        if Arc::strong_count(theirs) <= MOST_CONNECTIONS_OF_ONE {
            *place = Some(Arc::clone(theirs));
        }
        place.is_some()
    }
}
