//! The list of wrong solutions.

use crate::position::{ALL_CELLS, Cells, DRAW, LINES, LOSS, O, WIN, X, each_cell};
use crate::search::{
    AT_THE_ROOT, BELOW_THE_ROOT, BY_MARK, BY_ROLE, EVERYWHERE, Moves, Pick, STYLES, Slip, Solution,
    Who,
};
use std::collections::BTreeSet;

fn lines_without(missing: &[Cells]) -> Vec<Cells> {
    let mut lines = LINES.to_vec();
    lines.retain(|line| !missing.contains(line));
    lines
}

fn lines_with(extra: &[Cells]) -> Vec<Cells> {
    [&LINES, extra].concat()
}

fn wrong_sets_of_lines() -> BTreeSet<Vec<Cells>> {
    let mut sets = BTreeSet::new();
    for (index, line) in LINES.into_iter().enumerate() {
        sets.insert(lines_without(&[line]));

        // One cell is off. It may repeat another of the line's, which leaves a line of two.
        for meant in each_cell(line) {
            for written in each_cell(ALL_CELLS & !meant) {
                let mut lines = LINES.to_vec();
                lines[index] = (line & !meant) | written;
                sets.insert(lines);
            }
        }
    }

    for triple in 0..=ALL_CELLS {
        if triple.count_ones() == 3 && !LINES.contains(&triple) {
            sets.insert(lines_with(&[triple]));
        }
    }

    // No rows, no columns or no diagonals; a loop that misses one row and one column.
    for kind in LINES.chunks(3) {
        sets.insert(lines_without(kind));
    }
    for index in 0..3 {
        sets.insert(lines_without(&[LINES[index], LINES[index + 3]]));
    }

    // Rows, and then diagonals, that wrap round the edge.
    sets.insert(lines_with(&[0o016, 0o034, 0o160, 0o340]));
    sets.insert(lines_with(&[0o142, 0o214, 0o241, 0o412]));
    sets
}

fn slips_in_the_lines() -> Vec<Slip> {
    let mut slips = Vec::new();
    for lines in wrong_sets_of_lines() {
        slips.extend(BY_MARK.map(|who| Slip::Lines(who, lines.clone())));
    }
    for order in [
        [0, 1, 2, 3, 4, 5, 6, 7],
        [3, 4, 5, 0, 1, 2, 6, 7],
        [0, 3, 1, 4, 2, 5, 6, 7],
        [6, 7, 0, 1, 2, 3, 4, 5],
    ] {
        slips.push(Slip::EmptyLineEndsTheLook(order.map(|index| LINES[index])));
    }
    slips
}

fn slips_in_the_choice_of_move() -> Vec<Slip> {
    let wrong_moves = [
        Moves::OnlyFirst,
        Moves::OnlyLast,
        Moves::AllButFirst,
        Moves::AllButLast,
        Moves::BlockBeforeWinning,
        Moves::GreedyInOrder,
        Moves::GreedyFromTheCentre,
    ];
    let wrong_picks = [
        Pick::Worst,
        Pick::Majority,
        Pick::FirstThatIsNoDraw,
        Pick::LastThatIsNoDraw,
        Pick::FirstThatIsNoLoss,
        Pick::LastThatIsNoLoss,
        Pick::NeverALoss,
        Pick::NeverAWin,
        Pick::LossBeatsDraw,
        Pick::DrawBeatsWin,
        Pick::WinOnlyIfAllWin,
        Pick::NotNegated,
    ];

    let mut slips = Vec::new();
    for depths in [EVERYWHERE, AT_THE_ROOT, BELOW_THE_ROOT] {
        for cell in each_cell(ALL_CELLS) {
            slips.extend(BY_MARK.map(|who| Slip::Moves(who, depths.clone(), Moves::Never(cell))));
        }
        for who in BY_MARK {
            slips.extend(wrong_moves.map(|moves| Slip::Moves(who, depths.clone(), moves)));
            slips.extend(wrong_picks.map(|pick| Slip::Pick(who, depths.clone(), pick)));
        }
    }
    for who in BY_ROLE {
        slips.extend(wrong_moves.map(|moves| Slip::Moves(who, EVERYWHERE, moves)));
        slips.extend(wrong_picks.map(|pick| Slip::Pick(who, EVERYWHERE, pick)));
    }
    slips
}

fn other_slips() -> Vec<Slip> {
    let mut slips = vec![
        Slip::FullBoardBeforeWin,
        Slip::TurnNeverChanges,
        Slip::MinusSignUnread,
    ];
    slips.extend(each_cell(ALL_CELLS).into_iter().map(Slip::Unread));
    slips.extend(BY_MARK.map(Slip::WrongPlayerStarts));
    slips.extend(BY_MARK.map(Slip::AnswerNegated));
    slips.extend(BY_MARK.map(Slip::LineIsALossFor));
    slips.extend(BY_ROLE.map(Slip::LineIsALossFor));
    slips.extend([Who::Only(X), Who::Only(O)].map(Slip::DrawIsAWinFor));
    slips.extend(BY_ROLE.map(Slip::DrawIsAWinFor));

    for outcome in [WIN, DRAW, LOSS] {
        slips.push(Slip::PlaysPastAWin(outcome));
        slips.extend((1..9).map(|depth| Slip::DepthLimit(depth, outcome)));
        for printed in [WIN, DRAW, LOSS] {
            if printed != outcome {
                slips.push(Slip::Prints(outcome, printed));
            }
        }
    }
    slips
}

/// Each slip, in each style of search.
pub fn family() -> Vec<Solution> {
    let slips = [
        slips_in_the_lines(),
        slips_in_the_choice_of_move(),
        other_slips(),
    ];
    let mut family = Vec::new();
    for slip in slips.concat() {
        for style in STYLES {
            let slips = vec![slip.clone()];
            family.push(Solution { style, slips });
        }
    }
    family
}
