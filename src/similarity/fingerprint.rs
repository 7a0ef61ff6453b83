//! Reduces a hand-in to the features that it may share with another.

use super::dead_code::dead_tokens;
use super::entrant::sources;
use super::tokens::{Class, Piece, Token, Tokens};
use crate::language::Track;
use crate::language::syntax::Parsed;
use crate::store::Files;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A run of so many tokens is one feature of structure, and of so many words one of a comment.
const RUN: usize = 6;
const PHRASE: usize = 3;

/// What code counts for that seems never to run. It still counts for something, since that is only
/// a guess, and since a copy may have the same.
const IDLE: f32 = 0.05;

/// The kinds of evidence, which are weighed apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    /// Runs of tokens, whatever the student's own names and strings are.
    Structure,
    /// The keywords, operators, numbers, strings and library names that occur at all.
    Vocabulary,
    Strings,
    Comments,
}

pub const CHANNELS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature {
    pub channel: Channel,
    hash: u64,
}

/// One place at which a hand-in has a feature.
pub struct Occurrence {
    pub feature: Feature,
    pub weight: f32,
    /// The place of its source, and its first and last line.
    pub source: usize,
    pub lines: (u32, u32),
}

/// Each feature once, in order, with its weight.
pub type Fingerprint = Vec<(Feature, f32)>;

/// What the course gave to all, and is therefore no evidence.
#[derive(Default)]
pub struct Given(HashSet<Feature>);

impl Given {
    pub fn of(track: &Track) -> Given {
        // A variable that the starter never reads may be read in a hand-in.
        let mut features = HashSet::new();
        for files in [&track.starter, &track.provided] {
            for dead_code in [DeadCode::Kept, DeadCode::SetAside] {
                let found = occurrences_with(track, files, dead_code);
                features.extend(found.into_iter().map(|it| it.feature));
            }
        }
        Given(features)
    }

    /// Those of structure are in the order of the text, within each function.
    pub fn occurrences(&self, track: &Track, files: &Files) -> Vec<Occurrence> {
        let mut found = occurrences_with(track, files, DeadCode::SetAside);
        found.retain(|it| !self.0.contains(&it.feature));
        found
    }

    pub fn fingerprint(&self, track: &Track, files: &Files) -> Fingerprint {
        let found = self.occurrences(track, files);
        let mut features = Vec::from_iter(found.into_iter().map(|it| (it.feature, it.weight)));
        features.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        features.dedup_by_key(|(feature, _)| *feature);
        features
    }
}

#[derive(Clone, Copy, PartialEq)]
enum DeadCode {
    Kept,
    SetAside,
}

fn occurrences_with(track: &Track, files: &Files, dead_code: DeadCode) -> Vec<Occurrence> {
    let mut parsed: Vec<(usize, Parsed, _)> = Vec::new();
    for (place, source) in sources(track, files).into_iter().enumerate() {
        parsed.extend(
            source
                .grammar
                .parse(source.text)
                .map(|it| (place, it, source.grammar)),
        );
    }
    let all = Vec::from_iter(
        parsed
            .iter()
            .map(|(_, it, grammar)| Tokens::of(*grammar, it)),
    );
    let program = Program::of(&all);

    let mut found = Vec::new();
    for ((place, ..), tokens) in parsed.iter().zip(&all) {
        let mut finder = Finder {
            program: &program,
            tokens,
            source: *place,
            found: &mut found,
        };
        finder.add_code(dead_code);
        finder.add_comments();
    }
    found
}

/// What is known only from all the sources together.
struct Program<'a> {
    own_names: HashSet<&'a str>,
    /// Functions whose names occur only where they are defined. In a library, which has no start,
    /// most are like that, so there it is empty.
    uncalled: HashSet<&'a str>,
}

impl<'a> Program<'a> {
    fn of(all: &[Tokens<'a>]) -> Program<'a> {
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        for piece in all.iter().flat_map(|tokens| &tokens.pieces) {
            if let Piece::Function { name: Some(name) } = piece {
                mentions.insert(name, 0);
            }
        }

        let mut has_start = mentions.remove("main").is_some();
        for token in all.iter().flat_map(|tokens| &tokens.all) {
            if token.class != Class::Plain
                && let Some(count) = mentions.get_mut(token.text)
            {
                *count += 1;
            }
            has_start |= token.function == 0 && ["__name__", "print"].contains(&token.text);
        }

        mentions.retain(|name, count| has_start && *count <= 1 && !name.starts_with("__"));
        Program {
            own_names: all
                .iter()
                .flat_map(|tokens| &tokens.globals)
                .copied()
                .collect(),
            uncalled: mentions.into_keys().collect(),
        }
    }
}

struct Finder<'a> {
    program: &'a Program<'a>,
    tokens: &'a Tokens<'a>,
    source: usize,
    found: &'a mut Vec<Occurrence>,
}

impl Finder<'_> {
    fn add_code(&mut self, dead_code: DeadCode) {
        let Tokens { all, pieces, .. } = self.tokens;
        let dead = match dead_code {
            DeadCode::Kept => vec![false; all.len()],
            DeadCode::SetAside => dead_tokens(self.tokens),
        };

        let mut streams: Vec<Vec<&Token>> = vec![Vec::new(); pieces.len()];
        for (token, is_dead) in all.iter().zip(dead) {
            if !is_dead {
                streams[token.piece].push(token);
            }
        }

        for (piece, stream) in pieces.iter().zip(streams) {
            let is_idle = match piece {
                Piece::Rest | Piece::Function { name: None } => false,
                Piece::Function { name: Some(name) } => self.program.uncalled.contains(name),
                Piece::Unreached => true,
            };
            self.add_stream(&stream, if is_idle { IDLE } else { 1.0 });
        }
    }

    fn add_stream(&mut self, stream: &[&Token], weight: f32) {
        let mut shapes = Vec::with_capacity(stream.len());
        for token in stream {
            let lines = (token.line, token.line);
            shapes.push(match token.class {
                Class::Text => {
                    let hash = hash_of(without_interpolation(token.text));
                    self.add(Channel::Strings, hash, weight, lines);
                    self.add(Channel::Vocabulary, hash, weight, lines);
                    1
                }
                _ if self.is_own_name(token) => 2,
                _ => {
                    let hash = hash_of(token.text);
                    self.add(Channel::Vocabulary, hash, weight, lines);
                    if ["for", "while"].contains(&token.text) {
                        3
                    } else {
                        hash
                    }
                }
            });
        }

        for (start, run) in shapes.windows(RUN).enumerate() {
            let lines = (stream[start].line, stream[start + RUN - 1].line);
            self.add(Channel::Structure, hash_of(run), weight, lines);
        }
    }

    /// A local `size` does not make the library's `list.size` the student's own.
    fn is_own_name(&self, token: &Token) -> bool {
        let is_local = || self.tokens.locals.contains(&(token.function, token.text));
        match token.class {
            Class::Name => is_local() || self.program.own_names.contains(token.text),
            Class::Member => self.program.own_names.contains(token.text),
            Class::Plain | Class::Text => false,
        }
    }

    fn add_comments(&mut self) {
        for comment in &self.tokens.comments {
            let comment = comment.to_lowercase();
            let words = comment.split(|c: char| !c.is_alphanumeric());
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            for phrase in words.windows(PHRASE) {
                self.add(Channel::Comments, hash_of(phrase), 1.0, (0, 0));
            }
        }
    }

    fn add(&mut self, channel: Channel, hash: u64, weight: f32, lines: (u32, u32)) {
        let feature = Feature { channel, hash };
        self.found.push(Occurrence {
            feature,
            weight,
            source: self.source,
            lines,
        });
    }
}

/// Its parts outside braces, where a name may stand, and without the quotes, which a formatter may
/// change.
fn without_interpolation(literal: &str) -> Vec<&str> {
    let quoted = literal.trim_start_matches(char::is_alphabetic);
    let parts = quoted.trim_matches(['"', '\'']).split('{');
    parts
        .map(|part| part.rsplit('}').next().unwrap_or(part))
        .collect()
}

/// It is the same on each run.
pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
