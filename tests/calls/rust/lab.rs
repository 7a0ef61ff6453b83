use std::collections::{BTreeMap, HashMap, HashSet};

pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default)]
pub struct Stack<T> {
    items: Vec<T>,
}

impl<T> Stack<T> {
    pub fn new() -> Self {
        Stack { items: Vec::new() }
    }

    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn pop(&mut self) -> T {
        self.items.pop().expect("the stack is empty")
    }
}

pub fn mean(xs: &[i32]) -> Result<f64, String> {
    if xs.is_empty() {
        return Err("no numbers".into());
    }
    Ok(f64::from(xs.iter().sum::<i32>()) / xs.len() as f64)
}

pub fn is_even(n: i32) -> bool {
    n % 2 == 0
}

pub fn count_letter(word: &str, letter: char) -> usize {
    word.matches(letter).count()
}

pub fn shout(text: String) -> String {
    text + "!"
}

pub fn sort(xs: &mut [u8]) {
    xs.sort();
}

pub fn midpoint(a: Point, b: &Point) -> Point {
    let (x, y) = ((a.x + b.x) / 2.0, (a.y + b.y) / 2.0);
    Point { x, y }
}

pub fn sum_x(points: &[Point]) -> f64 {
    points.iter().map(|point| point.x).sum()
}

pub fn greet(name: &str) {
    println!("Hello, {name}");
}

pub fn range_to(n: u32) -> impl Iterator<Item = u32> {
    0..n
}

pub fn first_long<'a>(words: &[&'a str], least: usize) -> Option<&'a str> {
    words.iter().copied().find(|word| word.len() >= least)
}

pub fn big(n: u64) -> u64 {
    2 * n
}

pub fn tally(words: Vec<String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in words {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

pub fn common(a: &HashSet<i32>, b: &HashSet<i32>) -> HashSet<i32> {
    a & b
}

pub fn transpose(rows: [[i32; 2]; 2]) -> Vec<Vec<i32>> {
    vec![vec![rows[0][0], rows[1][0]], vec![rows[0][1], rows[1][1]]]
}

pub fn lengths(lists: &BTreeMap<String, Vec<i32>>) -> BTreeMap<&str, usize> {
    let each = lists.iter().map(|(key, items)| (key.as_str(), items.len()));
    each.collect()
}

pub fn ends_of(xs: &[i32]) -> (i32, i32) {
    (xs[0], xs[xs.len() - 1])
}
