//! The probe helper for Rust, which a probe uses as the crate `fairmark`.
//!
//! A probe passes [`serve`] a function that performs the operation that a request names, and
//! answers with what it saw. It holds no expected value and gives no verdict.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::{BTreeMap, HashMap};
use std::fmt::{Display, Write as _};
use std::fs::File;
use std::hash::Hash;
use std::io::{Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static LIVE: AtomicIsize = AtomicIsize::new(0);
static COUNTERS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(1, Relaxed);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(1, Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The live blocks, once no other thread is running: one whose work has been awaited may still be
/// freeing its own. Each wait of a millisecond uses up some `patience`.
fn live(patience: &mut u32) -> isize {
    let is_running = |task: &std::fs::DirEntry| {
        let stat = std::fs::read_to_string(task.path().join("stat")).unwrap_or_default();
        stat.rsplit(") ")
            .next()
            .is_some_and(|fields| fields.starts_with(['R', 'D']))
    };
    let running = || {
        std::fs::read_dir("/proc/self/task")
            .into_iter()
            .flatten()
            .flatten()
            .filter(is_running)
            .count()
    };
    while *patience > 0 && running() > 1 {
        *patience -= 1;
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    LIVE.load(Relaxed)
}

fn send(text: &str) {
    // SAFETY: fairmark opens descriptor 4 for the probe, and it is never closed.
    let mut answers = ManuallyDrop::new(unsafe { File::from_raw_fd(4) });
    answers
        .write_all(text.as_bytes())
        .unwrap_or_else(|_| std::process::exit(70));
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('\n', "\\n")
        .replace('\t', "\\t")
}

/// Refuses the request, as one that this probe does not know or that makes no sense.
pub fn refuse(why: &str) -> ! {
    send(&format!("!{}\n", escape(why)));
    std::process::exit(70)
}

/// Adds to a counter. Add 0 at the start, so that the counter exists even if nothing is counted.
pub fn count(name: &'static str, by: u64) {
    let mut counters = COUNTERS.lock().unwrap();
    let count = counters.entry(name).or_default();
    *count = count.saturating_add(by);
}

/// To walk a graph is none of the student's work, though it calls their functions. So the count of
/// work is paused with 1, and goes on with -1.
#[cfg(counted)]
fn pause(by: i32) {
    unsafe extern "C" {
        safe fn __fairmark_pause(by: i32);
    }
    __fairmark_pause(by);
}

#[cfg(not(counted))]
fn pause(_: i32) {}

/// One request, and its answer so far.
pub struct Request<'a> {
    line: &'a str,
    answer: String,
    max_nodes: usize,
}

/// Calls `handle` with each request's first word and the request.
pub fn serve(mut handle: impl FnMut(&str, &mut Request)) {
    let mut input = String::new();
    // SAFETY: fairmark opens descriptor 3 for the probe, and nothing else uses it.
    unsafe { File::from_raw_fd(3) }
        .read_to_string(&mut input)
        .expect("a probe is started by fairmark");
    let mut max_nodes = 1_000_000;
    let mut patience = 2000;
    for line in input.split_terminator('\n') {
        let mut request = Request {
            line,
            answer: String::new(),
            max_nodes,
        };
        match request.word(0) {
            ".live" => request.say(live(&mut patience)),
            ".counters" => COUNTERS
                .lock()
                .unwrap()
                .iter()
                .for_each(|(name, n)| request.say(format_args!("{name}={n} "))),
            ".nodes" => max_nodes = request.parse(1),
            operation => handle(operation, &mut request),
        }
        send(&format!("={}\n", escape(&request.answer)));
    }
}

impl<'a> Request<'a> {
    /// Argument `i`, counted from 1, with all that follows it.
    pub fn rest(&self, i: usize) -> &'a str {
        self.line
            .splitn(i + 1, ' ')
            .nth(i)
            .unwrap_or_else(|| refuse("an argument is missing"))
    }

    /// Argument `i`, counted from 1.
    pub fn word(&self, i: usize) -> &'a str {
        self.rest(i).split(' ').next().unwrap_or_default()
    }

    /// Argument `i` as a number, or as anything else that parses.
    pub fn parse<T: FromStr>(&self, i: usize) -> T {
        self.word(i)
            .parse()
            .unwrap_or_else(|_| refuse("an argument does not parse"))
    }

    /// Adds to the answer, which starts empty.
    pub fn say(&mut self, value: impl Display) {
        write!(self.answer, "{value}").unwrap();
    }

    /// For `order` checks: handles the requests `compare` and `sort`, and refuses any other.
    pub fn order<T>(
        &mut self,
        values: &[T],
        equal: impl Fn(&T, &T) -> bool,
        less: impl Fn(&T, &T) -> bool,
    ) {
        match self.word(0) {
            "compare" => {
                let (a, b) = (
                    &values[self.parse::<usize>(1)],
                    &values[self.parse::<usize>(2)],
                );
                self.say(if equal(a, b) { "=" } else { "" });
                self.say(if less(a, b) { "<" } else { "" });
            }
            "sort" => {
                let firsts: Vec<usize> = (0..values.len()).step_by(2).collect();
                sort(&firsts, &|a, b| less(&values[a], &values[b]))
                    .iter()
                    .for_each(|i| self.say(format_args!("{i} ")));
            }
            _ => refuse("unknown operation"),
        }
    }

    /// For `graph` checks: reports all that can be reached from `start`. It ends on a cyclic or
    /// endless graph too.
    ///
    /// `describe` gives a node's value, its tags and its successors.
    pub fn dump<N: Clone + Eq + Hash>(
        &self,
        start: Option<N>,
        describe: impl Fn(&N) -> (String, Vec<&'static str>, Vec<N>),
    ) {
        pause(1);
        let mut numbers: HashMap<N, usize> = start.iter().map(|node| (node.clone(), 0)).collect();
        let mut nodes = Vec::from_iter(start);
        let (mut rows, mut done) = (String::new(), 0);
        while done < nodes.len().min(self.max_nodes) {
            let (value, tags, successors) = describe(&nodes[done]);
            write!(rows, "+{}\t", escape(&value)).unwrap();
            for next in successors.into_iter().take(1 << 16) {
                let number = *numbers.entry(next).or_insert_with_key(|next| {
                    nodes.push(next.clone());
                    nodes.len() - 1
                });
                write!(rows, "{number} ").unwrap();
            }
            writeln!(rows, "\t{}", tags.join(" ")).unwrap();
            done += 1;
            if rows.len() > 1 << 15 {
                send(&std::mem::take(&mut rows));
            }
        }
        send(&rows);
        pause(-1);
    }
}

/// A merge sort, since that ends whatever `less` answers, and has compared each value with the one
/// it puts next.
fn sort(items: &[usize], less: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    if items.len() < 2 {
        return items.to_vec();
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut right = sort(right, less).into_iter().peekable();
    let mut merged = Vec::new();
    for item in sort(left, less) {
        merged.extend(std::iter::from_fn(|| {
            right.next_if(|&other| less(other, item))
        }));
        merged.push(item);
    }
    merged.extend(right);
    merged
}

/// Objects that requests name by a word.
pub struct Slots<T>(BTreeMap<String, T>);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Slots(BTreeMap::new())
    }
}

impl<T> Slots<T> {
    pub fn put(&mut self, name: &str, object: T) {
        if self.0.insert(name.to_owned(), object).is_some() {
            refuse("that slot is taken");
        }
    }

    pub fn get(&self, name: &str) -> &T {
        self.0
            .get(name)
            .unwrap_or_else(|| refuse("that slot is empty"))
    }

    pub fn get_mut(&mut self, name: &str) -> &mut T {
        self.0
            .get_mut(name)
            .unwrap_or_else(|| refuse("that slot is empty"))
    }

    pub fn take(&mut self, name: &str) -> T {
        self.0
            .remove(name)
            .unwrap_or_else(|| refuse("that slot is empty"))
    }

    /// Drops every object.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
