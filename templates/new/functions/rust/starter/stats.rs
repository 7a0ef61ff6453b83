pub fn largest(numbers: &[i64]) -> i64 {
    todo!()
}

pub fn total(numbers: &[i64]) -> i64 {
    todo!()
}

pub fn mean(numbers: &[i64]) -> f64 {
    todo!()
}

pub fn is_even(number: i64) -> bool {
    todo!()
}

pub fn count_letter(word: &str, letter: char) -> usize {
    todo!()
}
