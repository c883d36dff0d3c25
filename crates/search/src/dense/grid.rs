//! A box of piles in lexicographic order, with a cell for each turn, and a value in each cell so far.

use pilewise_budget::{Lease, Meter, Stop};

use crate::machine::KeyLayout;

pub(super) struct Grid<Cell> {
    pub cells: Vec<Cell>,
    /// For each word of a key: its greatest value, and how far one more moves the index.
    axes: Vec<(u64, usize)>,
    /// The key of the first cell that has no value yet. Its memories are 0.
    pub next: Vec<i64>,
    layout: KeyLayout,
    size: usize,
    lease: Option<Lease>,
}

impl<Cell> Grid<Cell> {
    pub fn new(layout: KeyLayout) -> Self {
        Self { cells: Vec::new(), axes: Vec::new(), next: Vec::new(), layout, size: 0, lease: None }
    }

    /// The cells are kept if only the range of the first pile grows.
    pub fn resize(&mut self, corner: &[u64], meter: &mut Meter) -> Result<(), Stop> {
        let mut axes = vec![(u64::MAX, 0); self.layout.piles + corner.len()];
        if self.layout.has_turn {
            axes[0] = (1, 1);
        }
        let mut size = self.layout.turns();
        for (axis, &most) in axes[self.layout.piles..].iter_mut().zip(corner).rev() {
            *axis = (most, size);
            size =
                usize::try_from(most + 1).ok().and_then(|side| side.checked_mul(size)).ok_or(Stop::Memory)?;
        }
        let is_kept =
            size >= self.size && axes.iter().map(|axis| axis.1).eq(self.axes.iter().map(|axis| axis.1));
        if !is_kept {
            *self = Self { next: vec![0; axes.len()], ..Self::new(self.layout) };
        }
        let lease = self.lease.get_or_insert(meter.budget().lease(0)?);
        lease.resize((size as u64).saturating_mul(size_of::<Cell>() as u64))?;
        self.cells.try_reserve_exact(size - self.cells.len()).map_err(|_| Stop::Memory)?;
        (self.axes, self.size) = (axes, size);
        Ok(())
    }

    /// The number of cells up to and including those of `piles`.
    pub fn count_to(&self, piles: &[u64]) -> usize {
        let axes = piles.iter().zip(&self.axes[self.layout.piles..]);
        axes.map(|(&pile, axis)| pile as usize * axis.1).sum::<usize>() + self.layout.turns()
    }

    /// `None` outside the box.
    #[inline]
    pub fn index(&self, key: impl ExactSizeIterator<Item = i64>) -> Option<usize> {
        let (mut index, mut is_inside) = (0_usize, key.len() == self.axes.len());
        for (word, &(most, stride)) in key.zip(&self.axes) {
            is_inside &= word as u64 <= most;
            index = index.wrapping_add(stride.wrapping_mul(word as usize));
        }
        is_inside.then_some(index)
    }

    /// Gives the next cell its value.
    #[inline]
    pub fn push(&mut self, cell: Cell, meter: &mut Meter) {
        self.cells.push(cell);
        if self.cells.len().is_multiple_of(1 << 14) {
            meter.budget().report("positions solved", self.cells.len() as u64, Some(self.size as u64));
        }
        if self.layout.has_turn {
            self.next[0] ^= 1;
            if self.next[0] == 1 {
                return;
            }
        }
        for place in (self.layout.piles..self.next.len()).rev() {
            self.next[place] += 1;
            if place == self.layout.piles || self.next[place] as u64 <= self.axes[place].0 {
                return;
            }
            self.next[place] = 0;
        }
    }
}
