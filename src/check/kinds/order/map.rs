//! The law `keys`: what a probe is asked to do with a map, and how its answers are read.

use crate::results::OrderFault;

/// A request on one slot. Its answer is the slot that the map holds under that key.
pub struct Question {
    operation: &'static str,
    slot: usize,
}

/// Each value is inserted. Then both it and its twin must be found, and the twin adds no key.
pub fn questions(count: usize) -> Vec<Question> {
    let mut questions = Vec::new();
    for index in 0..count {
        questions.push(Question::new("insert", 2 * index));
    }
    for index in 0..count {
        questions.extend([
            Question::new("find", 2 * index),
            Question::new("find", 2 * index + 1),
            Question::new("insert", 2 * index + 1),
        ]);
    }
    questions
}

impl Question {
    fn new(operation: &'static str, slot: usize) -> Question {
        Question { operation, slot }
    }

    pub fn request(&self) -> String {
        format!("{} {}", self.operation, self.slot)
    }

    /// The index of the value that it is about.
    pub fn value(&self) -> usize {
        self.slot / 2
    }

    /// What is wrong with an answer, and the two of the `count` values that show it.
    pub fn fault(&self, answer: &[u8], count: usize) -> Option<(OrderFault, [usize; 2])> {
        let own = self.value();
        match String::from_utf8_lossy(answer).parse::<usize>() {
            Ok(slot) if slot == 2 * own => None,
            Ok(slot) if slot / 2 != own && slot / 2 < count => {
                Some((OrderFault::SharesAKey, [slot / 2, own]))
            }
            _ => Some((OrderFault::LostAsAKey, [own, own])),
        }
    }
}
