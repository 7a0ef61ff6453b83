//! `lookup N KEY…` prints the place of each key among the first N even numbers, or -1.

mod search;

fn main() {
    let arguments = std::env::args().skip(1);
    let mut numbers = arguments.map(|word| word.parse::<i64>().expect("a number"));
    let items: Vec<i64> = (0..numbers.next().unwrap_or(0)).map(|i| 2 * i).collect();

    for key in numbers {
        match search::search(&items, key) {
            Some(place) => println!("{place}"),
            None => println!("-1"),
        }
    }
}
