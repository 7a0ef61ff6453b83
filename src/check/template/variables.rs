//! The variables of the loops around a template, and sums over them.

/// Names with their values, the innermost loop's last.
#[derive(Clone, Default)]
pub struct Variables(Vec<(String, String)>);

impl Variables {
    /// These, and one more.
    pub fn with(&self, name: &str, value: String) -> Variables {
        let mut all = self.0.clone();
        all.push((name.to_owned(), value));
        Variables(all)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().rfind(|(known, _)| known == name)?;
        Some(value)
    }

    /// The value of whole numbers and variables that are joined by `+`, `-` and `*`.
    pub(super) fn sum(&self, text: &str) -> Option<i64> {
        // With `a-b` as `a+-b`, each term carries its own sign.
        let text = text.trim();
        let signed = text.replace('-', "+-");
        let terms = if text.starts_with('-') {
            &signed[1..]
        } else {
            &signed
        };

        let mut total: i64 = 0;
        for term in terms.split('+') {
            total = match term.strip_prefix('-') {
                Some(term) => total.checked_sub(self.product(term)?)?,
                None => total.checked_add(self.product(term)?)?,
            };
        }
        Some(total)
    }

    fn product(&self, term: &str) -> Option<i64> {
        let mut product: i64 = 1;
        for factor in term.split('*').map(str::trim) {
            let digits = self.get(factor).unwrap_or(factor);
            product = product.checked_mul(digits.parse().ok()?)?;
        }
        Some(product)
    }
}
