//! The transposition table of the search for the shortest solution.

use crate::core::meter::Meter;

const FIRST_ENTRIES: usize = 1 << 7;
const MAX_ENTRIES: usize = 1 << 23;

/// A direct-mapped table. An entry is the top 96 bits of a key, over a number of
/// presses that does not solve its position.
pub(super) struct DeadEnds {
    entries: Vec<u128>,
    /// Since the table last grew.
    stores: usize,
}

impl DeadEnds {
    pub(super) fn new() -> Self {
        Self { entries: vec![0; FIRST_ENTRIES], stores: 0 }
    }

    #[inline]
    fn place(&self, key: u128) -> usize {
        key as usize & (self.entries.len() - 1)
    }

    #[inline]
    pub(super) fn holds(&self, key: u128, presses: u64) -> bool {
        let entry = self.entries[self.place(key)];
        entry >> 32 == key >> 32 && u64::from(entry as u32) >= presses
    }

    /// A table that is half full gives way to an empty one of four times the size, if that fits.
    #[inline]
    pub(super) fn store(&mut self, key: u128, presses: u64, meter: &mut Meter) {
        self.stores += 1;
        if self.stores == self.entries.len() / 2 && self.entries.len() < MAX_ENTRIES {
            let bytes = 4 * size_of_val(&self.entries[..]);
            if meter.hold(2 * bytes).and_then(|()| meter.keep(bytes)).is_ok() {
                *self = Self { entries: vec![0; 4 * self.entries.len()], stores: 0 };
            }
        }
        let place = self.place(key);
        self.entries[place] = key >> 32 << 32 | u128::from(presses.min(u32::MAX.into()));
    }
}
