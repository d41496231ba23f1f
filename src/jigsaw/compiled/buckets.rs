//! A stable counting sort that regularly checks for a timeout or cancellation.

use std::ops::Range;

use super::early_exit::ITEM_STEPS;
use crate::Stop;
use crate::core::meter::Meter;

/// The number of items that the sort handles between two checks for a timeout or cancellation. It
/// is large enough that the checks cost next to nothing.
const CHUNK: usize = 1 << 10;

/// Items grouped by a small integer key in one flat array, as in a compressed sparse row (CSR)
/// matrix. Within a bucket the items keep their input order.
#[derive(Debug)]
pub(crate) struct Buckets<T> {
    pub(crate) items: Vec<T>,
    /// The offset in `items` of each bucket, followed by the end of the last bucket.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Sorts `sources` into `buckets` buckets. `place` maps a source to its bucket number, which
    /// must be below `buckets`, and to the item to store there.
    pub(crate) fn new<S>(
        sources: &[S],
        buckets: usize,
        place: impl Fn(&S) -> (usize, T),
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        // Counts are stored two places to the right. After the prefix sum, `starts[b + 1]` is the
        // write cursor of bucket `b`, and filling `b` advances it to the start of bucket `b + 1`.
        let mut starts = vec![0; buckets + 2];
        let mut items = Vec::with_capacity(sources.len());
        for chunk in sources.chunks(CHUNK) {
            meter.poll(chunk.len() * ITEM_STEPS)?;
            chunk.iter().for_each(|source| starts[place(source).0 + 2] += 1);
            items.resize(items.len() + chunk.len(), T::default());
        }
        let mut total = 0;
        for chunk in starts.chunks_mut(CHUNK) {
            meter.poll(chunk.len())?;
            for start in chunk {
                total += *start;
                *start = total;
            }
        }
        for chunk in sources.chunks(CHUNK) {
            meter.poll(chunk.len() * ITEM_STEPS)?;
            for (bucket, item) in chunk.iter().map(&place) {
                let cursor = &mut starts[bucket + 1];
                items[*cursor as usize] = item;
                *cursor += 1;
            }
        }
        Ok(Self { items, starts })
    }

    /// The index range of `bucket` in `items`.
    #[inline]
    pub(crate) fn range(&self, bucket: usize) -> Range<usize> {
        self.starts[bucket] as usize..self.starts[bucket + 1] as usize
    }

    #[inline]
    pub(crate) fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.range(bucket)]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.starts[..])
    }
}
