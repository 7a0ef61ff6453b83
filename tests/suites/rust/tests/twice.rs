use calc::twice;

#[test]
fn passes() {
    assert_eq!(twice(1), 2);
}

#[test]
fn is_wrong() {
    assert_eq!(twice(2), 4, "two and two");
}

#[test]
fn panics() {
    assert_eq!(twice(3), 6);
}

#[test]
fn exits() {
    assert_eq!(twice(4), 8);
}

#[test]
fn aborts() {
    assert_eq!(twice(5), 10);
}

#[test]
fn hangs() {
    assert_eq!(twice(6), 12);
}

#[test]
fn forges() {
    assert_eq!(twice(7), 14);
}

#[test]
#[should_panic(expected = "negative")]
fn does_not_panic() {
    twice(-1);
}

mod inner {
    #[test]
    fn passes() {
        assert_eq!(calc::twice(20), 40);
    }
}
