#[test]
fn lacks_its_function() {
    assert_eq!(calc::half(8), 4);
}
