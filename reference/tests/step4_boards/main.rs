//! Holds that the boards of the game tree's step 4 catch each of a family of wrong solutions.
//!
//! A member of the family is a search with a slip in it. Some slips never change a verdict, and
//! those need not be caught. If you change the boards, a failure lists the members that now get
//! through, each with a board that would catch it.

mod family;
mod position;
mod pruning;
mod search;

use family::family;
use position::{Position, unfinished_positions};
use pruning::Pruning;
use search::{STYLES, Search, Solution};

/// The boards of the spec's step 4, public and secret.
fn graded(positions: &[Position]) -> Vec<&Position> {
    let spec = include_str!("../../../specs/game-tree/spec.toml");
    let mut tests = spec.split("[[test]]");
    let step4 = tests.find(|test| test.contains("name = \"step4\""));

    let mut graded = Vec::new();
    for word in step4.expect("the spec has a step 4").split('"') {
        if word.starts_with('{') {
            let position = positions.iter().find(|position| position.text == word);
            graded.push(position.unwrap_or_else(|| panic!("{word} is no unfinished position")));
        }
    }
    graded
}

#[test]
fn a_search_without_a_slip_agrees_with_the_reference() {
    let positions = unfinished_positions();
    assert_eq!(positions.len(), 4520);

    for style in STYLES {
        let slips = Vec::new();
        let solution = Solution { style, slips };
        let mut search = Search::new(&solution);
        for position in &positions {
            assert!(!search.is_wrong_on(position), "{style:?} {}", position.text);
        }
    }
    for way in Pruning::every_way(None) {
        for position in &positions {
            assert!(!way.is_wrong_on(position), "{way:?} {}", position.text);
        }
    }
}

/// A slow but right hand-in takes 10 s for the empty board, and 2 s for any other.
#[test]
fn the_boards_are_few_enough_to_grade_in_about_a_minute() {
    let (examples, secret) = (5, 21);
    assert!(graded(&unfinished_positions()).len() <= examples + secret);
}

#[test]
fn every_wrong_member_of_the_family_is_caught() {
    let positions = unfinished_positions();
    let mut graded = graded(&positions);
    // The fullest boards are the quickest to search.
    graded.sort_by_key(|position| position.board.empty().count_ones());

    let mut caught = 0;
    let mut missed = Vec::new();
    for solution in family() {
        let mut search = Search::new(&solution);
        if graded.iter().any(|position| search.is_wrong_on(position)) {
            caught += 1;
        } else if let Some(position) = positions.iter().find(|other| search.is_wrong_on(other)) {
            missed.push(format!("{solution:?} is wrong on {}", position.text));
        }
    }

    assert!(missed.is_empty(), "not caught:\n{}", missed.join("\n"));
    assert_eq!(caught, 3390, "update this if you have changed the family");
}

#[test]
fn every_wrong_search_that_prunes_is_caught() {
    let positions = unfinished_positions();
    let graded = graded(&positions);

    let mut caught = 0;
    let mut missed = Vec::new();
    for slip in pruning::SLIPS {
        for search in Pruning::every_way(Some(slip)) {
            if graded.iter().any(|position| search.is_wrong_on(position)) {
                caught += 1;
            } else if let Some(other) = positions.iter().find(|other| search.is_wrong_on(other)) {
                missed.push(format!("{search:?} is wrong on {}", other.text));
            }
        }
    }

    assert!(missed.is_empty(), "not caught:\n{}", missed.join("\n"));
    assert_eq!(caught, 98, "update this if you have changed the family");
}
