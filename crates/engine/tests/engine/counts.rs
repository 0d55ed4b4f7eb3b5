use backtrail::{Count, Memo, Run, Search};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::tree::{Tree, seeded};

fn words() -> impl Strategy<Value = Vec<u64>> {
    proptest::collection::vec(prop_oneof![Just(0), Just(1), Just(u64::MAX), any::<u64>()], 0..5)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn arithmetic_is_exact_across_word_sizes(a in words(), b in words()) {
        let big = |words: &[u64]| words.iter().rev().fold(BigUint::ZERO, |n, &word| (n << 64) + word);
        let (x, y) = (Count::from_words(&a), Count::from_words(&b));
        prop_assert_eq!((x.clone() + &y).to_string(), (big(&a) + big(&b)).to_string());
        prop_assert_eq!(x.clone() * &y, (big(&a) * big(&b)).to_string().parse::<Count>().unwrap());
        prop_assert_eq!(x.cmp(&y), big(&a).cmp(&big(&b)));
        prop_assert_eq!(Count::from_words(&x.to_words()), x);
    }
}

#[test]
fn a_small_memo_forgets_but_never_errs() {
    let run = Run::new().memory(200_000);
    let memo = Memo::new(&run);
    let key = |n: u64| vec![n / 4; 1 + n as usize % 4];
    let count = |n: u64| Count::from_words(&vec![n; n as usize % 5]);
    (0..50_000).for_each(|n| memo.insert(&key(n), &count(n)));
    let kept: Vec<_> = (0..50_000).filter_map(|n| Some((n, memo.get(&key(n))?))).collect();
    assert!(kept.len() > 500 && kept.len() < 10_000, "{}", kept.len());
    assert!(kept.iter().all(|(n, found)| *found == count(*n)));
    assert!(run.stats().peak_memory <= 200_000 && run.check().is_ok());
}

#[test]
fn a_memoised_count_passes_128_bits_on_any_threads() {
    let tree = Tree { kinds: 300, ..Tree::new(3, 120, 9) };
    let count = Search::new(tree.clone()).count_memoised().unwrap();
    assert!(count.to_u128().is_none());
    assert_eq!(Search::new(tree).threads(3).count_memoised().unwrap(), count);
}
