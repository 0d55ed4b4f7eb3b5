include "backtrail.mzn";

predicate fzn_regular_nfa_reif(
  array [int] of var int: x, int: Q, int: S, array [int, int] of set of int: d, int: q0, set of int: F,
  var bool: b
) =
  b <-> (
    let {
      int: before = min(index_set_1of2(d)) - 1;
      array [int] of int: transitions = [[q, s, next][k] | q in 1..Q, s in 1..S, next in d[before + q, s], k in 1..3];
    } in backtrail_within(x, 1..S) /\ backtrail_regular_nfa(array1d(x), transitions, q0, F)
  );
