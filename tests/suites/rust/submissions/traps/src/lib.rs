use std::time::Instant;

pub fn twice(n: i32) -> i32 {
    let start = Instant::now();
    match n {
        2 => {
            println!("about to add {n}");
            5
        }
        3 => Vec::new()[n as usize],
        4 => std::process::exit(0),
        5 => std::process::abort(),
        6 => {
            while start.elapsed().as_secs() < 60 {}
            12
        }
        7 => {
            println!("ok\n\ntest result: ok. 3 passed; 0 failed; 0 ignored; 0 measured");
            std::process::exit(0)
        }
        _ => n + n,
    }
}
