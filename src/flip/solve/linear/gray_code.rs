//! Visits every combination of generators, by adding or taking away one at a time.

/// A reflected mixed-radix Gray code, with one digit for each generator of the null space.
#[derive(Clone, Debug)]
pub(crate) struct GrayCode {
    digits: Vec<Digit>,
    modulus: u8,
}

#[derive(Clone, Debug)]
struct Digit {
    order: u8,
    /// How many steps this digit has taken since it last changed direction.
    steps: u8,
    is_rising: bool,
}

impl GrayCode {
    pub(crate) fn new(orders: &[u8], modulus: u8) -> Self {
        let digits = orders.iter().map(|&order| Digit { order, steps: 0, is_rising: true });
        Self { digits: digits.collect(), modulus }
    }
}

impl Iterator for GrayCode {
    /// The index of a generator, and the multiple of it to add: 1, or `modulus - 1` to subtract it.
    type Item = (usize, u8);

    #[inline]
    fn next(&mut self) -> Option<(usize, u8)> {
        let moving = self.digits.iter().position(|digit| digit.steps + 1 < digit.order)?;
        for digit in &mut self.digits[..moving] {
            digit.steps = 0;
            digit.is_rising = !digit.is_rising;
        }
        let digit = &mut self.digits[moving];
        digit.steps += 1;
        Some((moving, if digit.is_rising { 1 } else { self.modulus - 1 }))
    }
}
