include "backtrail.mzn";

predicate fzn_regular_reif(
  array [int] of var int: x, int: Q, int: S, array [int, int] of int: d, int: q0, set of int: F, var bool: b
) =
  b <-> (backtrail_within(x, 1..S) /\ backtrail_regular(array1d(x), 1..S, array1d(d), q0, F));
