pub fn search(items: &[i64], key: i64) -> Option<usize> {
    items.binary_search(&key).ok()
}
