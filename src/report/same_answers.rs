//! Sorts hand-ins into those that give mostly the same wrong answers to the same checks. That is
//! the sign of one bug, whatever their code looks like.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The name of a check, and the hash of a wrong answer to it.
pub type Answer<'a> = (&'a str, &'a str);

/// Gives the places of the hand-ins of each sort. The first of each has its most common answers.
pub fn sorts(hand_ins: &[BTreeSet<Answer>]) -> Vec<Vec<usize>> {
    let mut identical: BTreeMap<&BTreeSet<Answer>, Vec<usize>> = BTreeMap::new();
    for (place, answers) in hand_ins.iter().enumerate() {
        identical.entry(answers).or_default().push(place);
    }
    let mut identical = Vec::from_iter(identical);
    identical.sort_by_key(|(_, places)| (Reverse(places.len()), places[0]));

    let mut sorts: Vec<Vec<usize>> = Vec::new();
    let mut sorts_with: HashMap<Answer, Vec<usize>> = HashMap::new();
    for (answers, places) in identical {
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for sort in answers.iter().filter_map(|it| sorts_with.get(it)).flatten() {
            *shared.entry(*sort).or_default() += 1;
        }

        let like = shared.into_iter().find(|&(sort, in_both)| {
            let in_either = answers.len() + hand_ins[sorts[sort][0]].len() - in_both;
            2 * in_both > in_either
        });
        if let Some((sort, _)) = like {
            sorts[sort].extend(places);
            continue;
        }
        for answer in answers {
            sorts_with.entry(*answer).or_default().push(sorts.len());
        }
        sorts.push(places);
    }
    sorts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_answers_must_be_the_same_and_to_the_same_checks() {
        let hand_ins = [
            "a1 b1 c1 d2",
            "a1 b1 c1 d1",
            "a1 b1 c1 d1",
            "a1",
            "a2 b2 c2 d1",
        ];
        let hand_ins = hand_ins.map(|it| it.split(' ').map(|it| it.split_at(1)).collect());
        assert_eq!(sorts(&hand_ins), [vec![1, 2, 0], vec![3], vec![4]]);
    }
}
