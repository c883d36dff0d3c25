//! Moore's minimisation, and the numbering that makes a minimal table canonical.

use pilewise_budget::{Meter, Stop};

use crate::table::{State, Table, classify};

impl Table {
    /// Needs the states to be numbered breadth first, as `explore` leaves them. Blocks are numbered by
    /// their first members, which keeps that order.
    pub(crate) fn minimised(self, meter: &mut Meter<'_>) -> Result<Self, Stop> {
        let _lease = meter.budget().lease(8 * self.next.len() as u64 + 64 * self.states() as u64)?;
        let (mut block_of, kinds) = classify(self.accepting.iter().copied());
        let (mut blocks, mut rows) = (kinds.len(), vec![0; self.next.len()]);
        loop {
            meter.tick(self.next.len() as u64 + 8 * self.states() as u64)?;
            for (block, &target) in rows.iter_mut().zip(&self.next) {
                *block = block_of[target as usize];
            }
            let (finer, signatures) = classify(block_of.iter().copied().zip(rows.chunks(self.classes)));
            if signatures.len() == blocks {
                let mut accepting = vec![false; blocks];
                for (&block, &accepts) in block_of.iter().zip(&self.accepting) {
                    accepting[block as usize] = accepts;
                }
                let rows: Vec<_> = signatures.into_iter().map(|(_, row)| row).collect();
                return Ok(self.with_columns_merged(&rows, accepting));
            }
            (block_of, blocks) = (finer, signatures.len());
        }
    }

    fn with_columns_merged(&self, rows: &[&[State]], accepting: Vec<bool>) -> Self {
        let column = |class: usize| rows.iter().map(|row| row[class]).collect::<Vec<_>>();
        let (merged, columns) = classify((0..self.classes).map(column));
        Self {
            class_of: self.class_of.iter().map(|&class| merged[class as usize]).collect(),
            classes: columns.len(),
            next: (0..rows.len()).flat_map(|state| columns.iter().map(move |column| column[state])).collect(),
            accepting,
        }
    }
}
