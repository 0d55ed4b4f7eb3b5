//! Deciding where it pays to look for parts and to use the cache.
//!
//! Each size of part has an account, in 256ths of a node. A look costs a few nodes. A hit or a split
//! earns what a part of that size usually takes, and all work earns a 256th of itself, so looks that
//! never pay stay below a 256th of the work for each size, and start again where they begin to pay.

const NODE: i64 = 256;
const LOOK: i64 = 3 * NODE;
const OPENING_BALANCE: i64 = 256 * LOOK;
/// A size that has stopped paying soon runs out.
const HIGHEST_BALANCE: i64 = 16 * OPENING_BALANCE;
/// Larger parts share the last account.
const SIZES: usize = 128;

#[derive(Clone, Copy)]
struct Account {
    balance: i64,
    /// A running mean of what a part takes.
    usual: i64,
}

#[derive(Clone)]
pub(super) struct Ledger([Account; SIZES]);

impl Default for Ledger {
    fn default() -> Self {
        Self([Account { balance: OPENING_BALANCE, usual: 2 * LOOK }; SIZES])
    }
}

impl Ledger {
    #[inline]
    fn account(&mut self, size: usize) -> &mut Account {
        &mut self.0[size.min(SIZES - 1)]
    }

    /// Pays for a look at a part with `size` open variables, if it can.
    #[inline]
    pub(super) fn can_afford(&mut self, size: usize) -> bool {
        let account = self.account(size);
        let can = account.balance >= LOOK;
        account.balance -= if can { LOOK } else { 0 };
        can
    }

    /// A look has found a split or a known count.
    #[inline]
    pub(super) fn saved(&mut self, size: usize) {
        let account = self.account(size);
        account.balance = (account.balance + account.usual).min(HIGHEST_BALANCE);
    }

    /// A part has been counted by branching.
    #[inline]
    pub(super) fn worked(&mut self, size: usize, nodes: u64) {
        let (account, nodes) = (self.account(size), nodes.min(1 << 40) as i64);
        account.balance = (account.balance + nodes).min(HIGHEST_BALANCE);
        account.usual += (nodes * NODE - account.usual) >> 3;
    }
}
