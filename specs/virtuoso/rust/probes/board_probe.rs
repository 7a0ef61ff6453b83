//! Everything about the board.
#![allow(dead_code)]

mod board;
mod board_text;
mod board_values;
mod course;

use board::BoardState;
use board_text::{mark, text};
use board_values::{Origin, make, player};
use course::Player;
use fairmark::Slots;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

fn main() {
    let mut boards = Slots::<BoardState>::default();
    let (mut values, mut as_keys) = (Vec::new(), false);
    let mut origin = Origin::Built;
    let mut slots = BTreeMap::<BoardState, usize>::new();
    let hash = |board: &BoardState| BuildHasherDefault::<DefaultHasher>::default().hash_one(board);
    let state = |board: &BoardState| {
        (
            board.has_won(Player::X),
            board.has_won(Player::O),
            board.is_full(),
        )
    };
    fairmark::serve(|operation, r| match operation {
        "new" => boards.put(r.word(1), BoardState::new(r.parse(2))),
        "set" => boards
            .get_mut(r.word(1))
            .set(r.parse(2), r.parse(3), player(r.word(4))),
        "get" => r.say(mark(boards.get(r.word(1)).get(r.parse(2), r.parse(3)))),
        "toggle" => boards.get_mut(r.word(1)).toggle_turn(),
        "turn" => r.say(mark(Some(boards.get(r.word(1)).whose_turn()))),
        "size" => r.say(boards.get(r.word(1)).size()),
        "show" => r.say(text(boards.get(r.word(1)))),
        "won" => r.say(boards.get(r.word(1)).has_won(player(r.word(2)))),
        "full" => r.say(boards.get(r.word(1)).is_full()),
        "copy" => boards.put(r.word(1), boards.get(r.word(2)).clone()),
        "assign" => {
            let source = boards.get(r.word(2)).clone();
            boards.get_mut(r.word(1)).clone_from(&source);
            r.say("itself");
        }
        "equal" => r.say(boards.get(r.word(1)) == boards.get(r.word(2))),
        "tied" => {
            let (a, b) = (boards.get(r.word(1)), boards.get(r.word(2)));
            r.say(!a.lt(b) && !b.lt(a));
        }
        "agree" => r.say(state(boards.get(r.word(1))) == state(boards.get(r.word(2)))),
        "drop" => drop(boards.take(r.word(1))),
        "reset" => boards.clear(),
        "value" => values.push(make(r.rest(1), origin, values.len() % 2 == 1)),
        "copied" => origin = Origin::Copied,
        "assigned" => origin = Origin::Assigned,
        "insert" => {
            let slot: usize = r.parse(1);
            r.say(slots.entry(values[slot].clone()).or_insert(slot));
        }
        "find" => {
            if let Some(slot) = slots.get(&values[r.parse::<usize>(1)]) {
                r.say(slot);
            }
        }
        "as-keys" => as_keys = true,
        // A map finds its keys by `cmp`, or by the hash and `==`, and never by `<`.
        _ if as_keys => r.order(
            &values,
            |a, b| a == b && hash(a) == hash(b),
            |a, b| a.cmp(b).is_lt(),
        ),
        _ => r.order(&values, |a, b| a == b, |a, b| a < b),
    });
}
