pub fn search(items: &[i64], key: i64) -> Option<usize> {
    items.iter().position(|&item| item == key)
}
