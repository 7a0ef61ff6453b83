use std::io::{self, Write};

fn ask(question: &str) -> i64 {
    print!("{question}");
    io::stdout().flush().expect("the screen works");
    let mut line = String::new();
    io::stdin().read_line(&mut line).expect("a line");
    line.trim().parse().expect("a number")
}

fn main() {
    let mut count = 0;
    while count < 1 {
        count = ask("How many? ");
    }

    let mut most = i64::MIN;
    for _ in 0..count {
        most = most.max(ask("Number: "));
    }
    println!("The largest is {most}.");
}
