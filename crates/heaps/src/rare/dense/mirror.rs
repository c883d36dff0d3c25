//! The smaller parts of splits, last first in each chunk, so that they line up with their partners.

use pilewise_budget::Stop;

use crate::values::Values;

/// Splits are sifted so many at a time.
pub(super) const CHUNK: usize = 256;

/// The low and the high bytes of the values of a chunk.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Chunk(pub(super) [[u8; CHUNK]; 2]);

/// Chunk c has the parts from c × `CHUNK` on.
#[derive(Debug, Default)]
pub(super) struct Mirror(Vec<Chunk>);

impl Mirror {
    pub(super) fn bytes(last_part: usize) -> u64 {
        (last_part / CHUNK + 1) as u64 * size_of::<Chunk>() as u64
    }

    pub(super) fn chunks(&self) -> &[Chunk] {
        &self.0
    }

    /// Takes in the chunks up to the one with `last_part`.
    pub(super) fn extend(&mut self, values: &Values, last_part: usize) -> Result<(), Stop> {
        let count = last_part / CHUNK + 1;
        self.0.try_reserve_exact(count.saturating_sub(self.0.len())).map_err(|_| Stop::Memory)?;
        for number in self.0.len()..count {
            let mut chunk = [[0; CHUNK]; 2];
            for (bytes, slice) in chunk.iter_mut().zip(values.slices()) {
                bytes.copy_from_slice(&slice[number * CHUNK..][..CHUNK]);
                bytes.reverse();
            }
            self.0.push(Chunk(chunk));
        }
        Ok(())
    }
}
