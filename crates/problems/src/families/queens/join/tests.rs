use backtrail::{Meter, Run, Search, Shard};
use backtrail_solver::Resources;

use super::pairs::Pairs;
use super::{Routines, Splits};
use crate::families::queens::Queens;
use crate::testing::job;
use crate::{Job, Method};

const ALL: [u64; 11] = [10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184];
const DISTINCT: [u64; 9] = [2, 1, 6, 12, 46, 92, 341, 1787, 9233];

fn joining() -> Job {
    let mut job = job(Method::Auto, 2);
    job.method_id = Some("join".parse().unwrap());
    job
}

#[test]
fn every_set_of_instructions_gives_the_known_counts() {
    let run = Run::new();
    for (routines, sizes) in Routines::available().zip([5..16, 5..15]) {
        for (n, known) in sizes.zip(ALL) {
            let splits = Splits::new(n, routines, Resources { run: &run, threads: 2 }).unwrap();
            assert_eq!(Search::new(splits).threads(2).count_tuned().unwrap(), known, "{n}");
        }
    }
}

#[test]
fn classes_and_shards_add_up() {
    for (n, known) in (5..).zip(DISTINCT) {
        assert_eq!(
            Queens::new(n).distinct(true).build().unwrap().count(&joining()).unwrap(),
            known
        );
        let shard = |index| {
            let mut job = joining();
            job.shard = Some(format!("{index}/5").parse::<Shard>().unwrap());
            Queens::new(n).build().unwrap().count(&job).unwrap().to_u64().unwrap()
        };
        assert_eq!((1..=5).map(shard).sum::<u64>(), ALL[n - 5]);
    }
}

#[test]
fn pairs_are_those_that_share_no_diagonal() {
    let mut random = fastrand::Rng::with_seed(4);
    for n in 14..=25usize {
        // Queens as rows from the middle and columns.
        let mut halves = |most: usize| -> Vec<Vec<(usize, usize)>> {
            let count = random.usize(1..most);
            (0..count).map(|_| (0..4).map(|row| (row, random.usize(0..n))).collect()).collect()
        };
        let (upper, lower) = (halves(2000), halves(if n % 3 == 0 { 300 } else { 2000 }));
        let attacks =
            |a: &(usize, usize), b: &(usize, usize)| a.0 + b.0 + 1 + n % 2 == a.1.abs_diff(b.1);
        let is_free = |a: &Vec<_>, b: &Vec<_>| !a.iter().any(|a| b.iter().any(|b| attacks(a, b)));
        let plain: usize =
            upper.iter().map(|a| lower.iter().filter(|b| is_free(a, b)).count()).sum();
        let bits = |half: &Vec<(usize, usize)>| {
            half.iter().fold(0u64, |bits, (row, column)| {
                bits | 1 << (row + column) | 1 << (32 + row + n - 1 - column)
            })
        };
        let [upper, lower] = [upper, lower].map(|halves| Vec::from_iter(halves.iter().map(bits)));
        for routines in Routines::available() {
            let fast = Pairs::new(n, routines).count(&upper, &lower, &mut Meter::new(&Run::new()));
            assert_eq!(fast, plain as u64, "{n}");
        }
    }
}

#[test]
fn too_little_memory_leaves_the_count_to_the_kernel() {
    for (bytes, method) in [(1 << 30, "join"), (super::Splits::least_memory(14, 1) - 1, "kernel")] {
        let job = Job::new(&Run::new().memory(bytes));
        assert_eq!(Queens::new(14).build().unwrap().count(&job).unwrap(), ALL[9]);
        assert!(job.take_notes().contains(&("method", method.into())));
    }
}
