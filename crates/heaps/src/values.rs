//! A table of Grundy values, in as few bytes a heap as its greatest value needs.

use pilewise_budget::{Budget, Lease, Stop};

/// Slice k holds byte k of every value. So widening moves nothing, and kernels read plain bytes.
#[derive(Debug)]
pub(crate) struct Values {
    slices: Vec<Vec<u8>>,
    /// How many heaps each slice has room for.
    room: usize,
    lease: Lease,
}

impl Values {
    pub(crate) fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { slices: vec![Vec::new()], room: 0, lease: budget.lease(0)? })
    }

    /// `lease` has paid for `slices`, which are equally long.
    pub(crate) fn from_slices(slices: Vec<Vec<u8>>, lease: Lease) -> Self {
        Self { room: slices[0].len(), slices, lease }
    }

    pub(crate) fn slices(&self) -> &[Vec<u8>] {
        &self.slices
    }

    pub(crate) fn len(&self) -> usize {
        self.slices[0].len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, heap: usize) -> u32 {
        match self.slices.as_slice() {
            [low] => u32::from(low[heap]),
            [low, high] => u32::from(low[heap]) | u32::from(high[heap]) << 8,
            all => all.iter().rev().fold(0, |value, slice| value << 8 | u32::from(slice[heap])),
        }
    }

    /// Copies out the values from heap `start` on.
    #[inline(always)]
    pub(crate) fn read(&self, start: usize, out: &mut [u32]) {
        out.fill(0);
        for (byte, slice) in self.slices.iter().enumerate() {
            let stored = &slice[start..start + out.len()];
            out.iter_mut().zip(stored).for_each(|(value, &part)| *value |= u32::from(part) << (8 * byte));
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: u32) -> Result<(), Stop> {
        self.make_room(1, value)?;
        self.slices.iter_mut().zip(value.to_le_bytes()).for_each(|(slice, part)| slice.push(part));
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn append(&mut self, values: &[u32]) -> Result<(), Stop> {
        self.make_room(values.len(), values.iter().fold(0, |all, value| all | value))?;
        for (byte, slice) in self.slices.iter_mut().enumerate() {
            slice.extend(values.iter().map(|value| (value >> (8 * byte)) as u8));
        }
        Ok(())
    }

    pub(crate) fn truncate(&mut self, count: usize) {
        self.slices.iter_mut().for_each(|slice| slice.truncate(count));
    }

    #[inline]
    pub(crate) fn make_room(&mut self, more: usize, value: u32) -> Result<(), Stop> {
        let fits = u64::from(value) >> (8 * self.slices.len()) == 0;
        if fits && more <= self.room - self.len() { Ok(()) } else { self.grow(more, value) }
    }

    /// Grows in small steps, so that the lease stays close to what is used.
    #[cold]
    fn grow(&mut self, more: usize, value: u32) -> Result<(), Stop> {
        let count = self.len();
        let needed = count.checked_add(more).ok_or(Stop::Memory)?;
        let room = match needed <= self.room {
            true => self.room,
            false => needed.saturating_add((needed / 4).clamp(64, 1 << 22)),
        };
        let width = self.slices.len().max((u32::BITS - value.leading_zeros()).div_ceil(8) as usize);
        self.lease.resize((room as u64).saturating_mul(width as u64))?;
        for slice in &mut self.slices {
            slice.try_reserve_exact(room - count).map_err(|_| Stop::Memory)?;
        }
        while self.slices.len() < width {
            let mut slice = Vec::new();
            slice.try_reserve_exact(room).map_err(|_| Stop::Memory)?;
            slice.resize(count, 0);
            self.slices.push(slice);
        }
        self.room = room;
        Ok(())
    }
}
