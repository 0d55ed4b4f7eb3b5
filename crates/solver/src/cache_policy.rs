//! What subproblems of each size have cost lately, and whether remembering them pays.
//!
//! Size is a cover's live options or a component's open variables, and cost is in nodes. Each size
//! has an account, which pays for each look at the memo and earns what a hit saves. An account that
//! runs out rests, for twice as long each time. Nothing here changes a count or the shape of the tree.

/// Eight sizes to each doubling.
const SIZES: usize = 256;
/// The looks that an account can afford at first, and the most that it saves up for.
const FIRST_LOOKS: f32 = 48.0;
const MOST_LOOKS: f32 = 4096.0;
const LONGEST_REST: u32 = 1 << 14;
/// The share of its work that any account may spend on looks, since a rare hit on a large
/// subproblem is worth waiting for.
const ALLOWANCE: f32 = 1.0 / 512.0;

#[derive(Clone, Copy, Debug)]
struct Account {
    /// A fading mean over the subproblems that were searched.
    nodes: f32,
    /// In looks.
    credit: f32,
    /// Subproblems still to be passed over, and how many it will be next time.
    resting: u32,
    next_rest: u32,
}

/// A size of subproblem.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size(u8);

impl Size {
    #[inline(always)]
    pub fn of(live: u32) -> Self {
        // A float's exponent and three bits of its mantissa.
        Self((((live + 1) as f32).to_bits() >> 20).wrapping_sub(127 << 3) as u8)
    }
}

#[derive(Clone, Debug)]
pub struct CachePolicy {
    /// This thread's work so far.
    pub nodes: u64,
    /// The work that hits have saved, by what such subproblems usually take.
    saved: f64,
    accounts: Box<[Account; SIZES]>,
}

impl CachePolicy {
    pub fn new() -> Self {
        let account = Account { nodes: 256.0, credit: FIRST_LOOKS, resting: 0, next_rest: 64 };
        Self { nodes: 0, saved: 0.0, accounts: Box::new([account; SIZES]) }
    }

    /// The nodes that a subproblem of this size is likely to take.
    #[inline(always)]
    pub fn expected(&self, size: Size) -> f32 {
        self.accounts[usize::from(size.0)].nodes
    }

    /// Notes a subproblem whose search began when `nodes` was `since`.
    #[inline(always)]
    pub fn searched(&mut self, size: Size, since: u64) {
        let nodes = &mut self.accounts[usize::from(size.0)].nodes;
        *nodes += ((self.nodes - since + 1) as i64 as f32 - *nodes) / 16.0;
    }

    /// Whether to look this subproblem up.
    #[inline(always)]
    pub fn consults(&mut self, size: Size) -> bool {
        let resting = &mut self.accounts[usize::from(size.0)].resting;
        std::mem::replace(resting, resting.saturating_sub(1)) == 0
    }

    /// Whether the memo has saved more work than was done.
    pub fn pays(&self) -> bool {
        self.saved > self.nodes as f64
    }

    /// Books a look at the memo that costs as much as `price` nodes.
    #[inline]
    pub fn looked(&mut self, size: Size, price: f32, hit: bool) {
        self.saved += if hit { self.expected(size).into() } else { 0.0 };
        self.charge(size, price, hit);
    }

    /// Books any look, and whether it spared the subproblem's search.
    #[inline]
    pub fn charge(&mut self, size: Size, price: f32, hit: bool) {
        // A hit higher up saves the looks below it too.
        self.nodes += price as u64;
        let account = &mut self.accounts[usize::from(size.0)];
        account.credit += account.nodes / price * if hit { 1.0 } else { ALLOWANCE } - 1.0;
        if account.credit < 0.0 {
            (account.credit, account.resting) = (FIRST_LOOKS, account.next_rest);
            account.next_rest = (2 * account.next_rest).min(LONGEST_REST);
        } else if account.credit > MOST_LOOKS {
            (account.credit, account.next_rest) = (MOST_LOOKS, 64);
        }
    }
}
