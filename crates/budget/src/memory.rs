//! The account of memory: large allocations are paid for before they are made.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Stop;

#[derive(Debug)]
pub(crate) struct Account {
    pub(crate) limit: u64,
    pub(crate) leased: AtomicU64,
}

/// A share of the memory limit, given back when dropped. Keep it beside what it pays for.
#[derive(Debug)]
pub struct Lease {
    account: Arc<Account>,
    bytes: u64,
}

impl Lease {
    pub(crate) fn empty(account: Arc<Account>) -> Self {
        Self { account, bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Changes the share to `bytes`. On failure it stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        let Account { limit, leased } = &*self.account;
        leased
            .fetch_update(Relaxed, Relaxed, |all| {
                (all - self.bytes).checked_add(bytes).filter(|total| total <= limit)
            })
            .map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: u64) -> Result<(), Stop> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Makes room for `more` items in `items`, and adds the growth to this lease.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= more {
            return Ok(());
        }
        let needed = items.len().checked_add(more).ok_or(Stop::Memory)?;
        let capacity = needed.max(items.capacity() + items.capacity() / 2).max(8);
        let growth = ((capacity - items.capacity()) as u64).saturating_mul(size_of::<T>() as u64);
        self.grow(growth)?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| {
            self.give_back(growth);
            Stop::Memory
        })
    }

    fn give_back(&mut self, bytes: u64) {
        self.account.leased.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.give_back(self.bytes);
        }
    }
}
