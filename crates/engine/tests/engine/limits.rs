use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use backtrail::{Problem, Reason, Run, Search, Stop};
use proptest::prelude::*;

use crate::tree::{Tree, counted, listed, seeded, trees};

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_node_limit_gives_the_answer_or_a_lower_bound(
        tree in trees(), threads in 1..5usize, share in 0.0..1.3f64, method: u8,
    ) {
        let (all, nodes) = (tree.paths(), tree.naive().1);
        let limit = (nodes as f64 * share) as u64;
        let limited = || Search::new(tree.clone()).max_nodes(limit).threads(threads);

        let mut search = limited();
        match counted(&mut search, method) {
            Ok(count) => prop_assert!(count == all.len() as u64 && (limit >= nodes || method % 3 == 1)),
            Err(stopped) => {
                prop_assert!(limit < nodes && matches!(stopped.reason, Reason::NodeLimit));
                prop_assert!(stopped.partial.to_u64().unwrap() <= all.len() as u64);
            }
        }
        prop_assert_eq!(search.problem(), &tree);

        let (some, complete) = listed(&mut limited());
        prop_assert_eq!(complete, limit >= nodes);
        prop_assert!(all.starts_with(&some) && (!complete || some == all));
    }
}

/// A tree with `width` children at each node down to `height`, whose leaves are solutions.
#[derive(Clone, Default)]
struct Full {
    width: u64,
    height: usize,
    depth: usize,
    made: Arc<AtomicU64>,
    /// What to do once the search is well under way.
    mischief: Option<fn(&Stop)>,
    stop: Option<Stop>,
}

fn full(width: u64, height: usize) -> Full {
    Full { width, height, ..Full::default() }
}

impl Problem for Full {
    type Move = u64;
    type Moves = Range<u64>;
    type Solution = ();

    fn moves(&mut self) -> Range<u64> {
        0..if self.is_solution() { 0 } else { self.width }
    }

    fn make(&mut self, _: u64) -> bool {
        let made = self.made.fetch_add(1, SeqCst);
        if let (Some(mischief), Some(stop), 100_000..) = (self.mischief, &self.stop, made) {
            mischief(stop);
            return false;
        }
        self.depth += 1;
        true
    }

    fn undo(&mut self, _: u64) {
        self.depth -= 1;
    }

    fn is_solution(&self) -> bool {
        self.depth == self.height
    }

    fn solution(&self) {}

    fn attach(&mut self, stop: Stop) {
        self.stop = Some(stop);
    }
}

#[test]
fn depth_is_limited_by_memory_alone() {
    assert_eq!(Search::new(full(1, 2_000_000)).threads(2).count().unwrap(), 1);
    assert_eq!(Search::new(full(2, 500_000)).threads(2).first().unwrap(), Some(()));
    let stopped = Search::new(full(1, usize::MAX)).memory(1 << 20).count().unwrap_err();
    assert!(matches!(stopped.reason, Reason::MemoryLimit));
}

#[test]
fn one_long_run_of_siblings_is_shared_out() {
    assert_eq!(Search::new(full(3_000_000, 1)).threads(4).count().unwrap(), 3_000_000);
}

#[test]
fn time_limits_and_cancellation_end_an_endless_search() {
    for threads in [1, 3] {
        let endless = || Search::new(full(10, 30)).threads(threads);
        let stopped = endless().timeout(Duration::from_millis(200)).count().unwrap_err();
        assert!(matches!(stopped.reason, Reason::TimeLimit) && !stopped.partial.is_zero());

        let mut search = endless();
        let stop = search.stop_handle();
        let listing = search.for_each(|()| {
            stop.cancel();
            ControlFlow::Continue(())
        });
        assert!(matches!(listing.unwrap_err().reason, Reason::Cancelled));
    }
}

#[test]
fn a_problem_that_gives_up_never_yields_a_complete_answer() {
    let failing = |stop: &Stop| stop.fail("the oracle is down");
    let abandoning = |stop: &Stop| {
        stop.cancel();
        assert!(stop.requested());
    };
    for (mischief, message) in
        [(failing as fn(&Stop), "the oracle is down"), (abandoning, "the run was cancelled")]
    {
        for threads in [1, 3] {
            let search =
                || Search::new(Full { mischief: Some(mischief), ..full(2, 17) }).threads(threads);
            assert_eq!(search().count().unwrap_err().reason.to_string(), message);
            let listing = search().for_each(|()| ControlFlow::Continue(()));
            assert_eq!(listing.unwrap_err().reason.to_string(), message);
        }
    }
}

#[test]
fn a_panic_in_a_worker_comes_through() {
    let search =
        || Search::new(Full { mischief: Some(|_| panic!("a bug")), ..full(9, 20) }).threads(3);
    let panics =
        |work: &dyn Fn()| std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err();
    assert!(panics(&|| drop(search().count())));
    assert!(panics(&|| drop(search().for_each(|()| ControlFlow::Continue(())))));
}

#[test]
fn workers_wait_for_a_slow_reader() {
    let problem = full(10, 30);
    let made = problem.made.clone();
    let mut read = 0;
    let listing = Search::new(problem).threads(2).for_each(|()| {
        read += 1;
        if read < 50_000 {
            return ControlFlow::Continue(());
        }
        std::thread::sleep(Duration::from_millis(400));
        ControlFlow::Break(())
    });
    assert!(listing.is_ok() && made.load(SeqCst) < 500_000, "{made:?}");
}

#[test]
fn the_iterator_ends_with_its_stop() {
    let mut items: Vec<_> = Search::new(Tree::new(3, 13, 7)).max_nodes(500).solutions().collect();
    assert!(items.pop().unwrap().is_err());
    assert!(!items.is_empty() && items.iter().all(Result::is_ok));
}

/// A long way down to a node with very many solutions.
#[derive(Clone)]
struct Broom(u32);

impl Problem for Broom {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        match self.0 {
            ..100_000 => 0..1,
            100_000 => 0..u32::MAX,
            _ => 0..0,
        }
    }

    fn make(&mut self, _: u32) -> bool {
        self.0 += 1;
        true
    }

    fn undo(&mut self, _: u32) {
        self.0 -= 1;
    }

    fn is_solution(&self) -> bool {
        self.0 > 100_000
    }

    fn solution(&self) {}
}

#[test]
fn a_slow_reader_gets_few_solutions_after_a_stop() {
    for threads in [1, 2] {
        let (run, mut read) = (Run::new(), 0);
        let listed = Search::within(Broom(0), &run).threads(threads).for_each(|()| {
            std::thread::sleep(Duration::from_millis(1));
            read += 1;
            if read == 5 {
                drop(run.clone().timeout(Duration::ZERO));
            }
            ControlFlow::Continue(())
        });
        assert!(listed.is_err() && read < 10, "{read} on {threads} threads");
    }
}
