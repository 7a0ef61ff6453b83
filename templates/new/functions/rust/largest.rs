use stats::largest;

#[test]
fn example() {
    assert_eq!(largest(&[3, 9, 4]), 9);
}

#[test]
fn negative() {
    assert_eq!(largest(&[-7, -2, -5]), -2);
}
