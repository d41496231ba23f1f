//! One sort for all the places where sorting takes no noticeable time.

/// The standard sorts are compiled anew for each type of item and each closure, which would make up
/// a sixth of the library's code. This sort orders pairs of a key and an index, so all its callers
/// share one copy. It allocates, so inner loops keep to the standard sorts.
pub(crate) trait SortByNumber<T> {
    /// Sorts by rising `number`, in the order of [`f64::total_cmp`]. Ties keep their order.
    fn sort_by_number(&mut self, number: impl FnMut(&T) -> f64);
}

impl<T> SortByNumber<T> for [T] {
    fn sort_by_number(&mut self, mut number: impl FnMut(&T) -> f64) {
        self.sort_by_cached_key(|item| {
            // Read as integers, negative floats are in reverse order until these bits are flipped.
            let bits = number(item).to_bits().cast_signed();
            if bits < 0 { bits ^ i64::MAX } else { bits }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_the_stable_sort_of_floats() {
        let numbers = [2.5, -0.0, f64::NAN, -7.0, 0.0, f64::INFINITY, -0.5, 2.5, -7.0, 1e-320];
        let mut shared: Vec<usize> = (0..numbers.len()).collect();
        let mut plain = shared.clone();
        shared.sort_by_number(|&at| numbers[at]);
        plain.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        assert_eq!(shared, plain);
    }
}
