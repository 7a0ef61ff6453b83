pub fn twice(n: i32) -> i32 {
    assert!(n >= 0, "negative");
    n + n
}

pub fn half(n: i32) -> i32 {
    n / 2
}
