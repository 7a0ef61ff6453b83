pub fn largest(numbers: &[i64]) -> i64 {
    let mut most = i64::MIN;
    for &number in numbers {
        most = most.max(number);
    }
    most
}

pub fn total(numbers: &[i64]) -> i64 {
    numbers.iter().sum()
}

pub fn mean(numbers: &[i64]) -> f64 {
    total(numbers) as f64 / numbers.len() as f64
}

pub fn is_even(number: i64) -> bool {
    number % 2 == 0
}

pub fn count_letter(word: &str, letter: char) -> usize {
    word.matches(letter).count()
}
