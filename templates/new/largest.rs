fn main() {
    let mut largest = i64::MIN;
    for word in std::io::read_to_string(std::io::stdin())
        .unwrap()
        .split_whitespace()
    {
        let number: i64 = word.parse().unwrap();
        if number > largest {
            largest = number;
        }
    }
    println!("{largest}");
}
