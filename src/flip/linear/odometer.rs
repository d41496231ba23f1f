//! Visits every combination of generators, by adding or taking away one at a time.

/// A reflected Gray code with a radix for each digit.
#[derive(Clone, Debug)]
pub(in crate::flip) struct Odometer {
    wheels: Vec<Wheel>,
    modulus: u8,
}

#[derive(Clone, Debug)]
struct Wheel {
    order: u8,
    /// Steps since it last turned round.
    steps: u8,
    is_rising: bool,
}

impl Odometer {
    pub(in crate::flip) fn new(orders: &[u8], modulus: u8) -> Self {
        let wheels = orders.iter().map(|&order| Wheel { order, steps: 0, is_rising: true });
        Self { wheels: wheels.collect(), modulus }
    }
}

impl Iterator for Odometer {
    /// A generator, and how often to add it: once, or minus once.
    type Item = (usize, u8);

    #[inline]
    fn next(&mut self) -> Option<(usize, u8)> {
        let moving = self.wheels.iter().position(|wheel| wheel.steps + 1 < wheel.order)?;
        for wheel in &mut self.wheels[..moving] {
            (wheel.steps, wheel.is_rising) = (0, !wheel.is_rising);
        }
        let wheel = &mut self.wheels[moving];
        wheel.steps += 1;
        Some((moving, if wheel.is_rising { 1 } else { self.modulus - 1 }))
    }
}
