include "backtrail.mzn";

predicate fzn_regular_nfa(
  array [int] of var int: x, int: Q, set of int: S, array [int, int] of set of int: d, int: q0, set of int: F
) =
  let {
    int: before = min(index_set_1of2(d)) - 1;
    array [int] of int: transitions = [[q, s, next][k] | q in 1..Q, s in S, next in d[before + q, s], k in 1..3];
  } in backtrail_within(x, S) /\ backtrail_regular_nfa(array1d(x), transitions, q0, F);
