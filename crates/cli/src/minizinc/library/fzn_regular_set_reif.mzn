include "backtrail.mzn";

predicate fzn_regular_set_reif(
  array [int] of var int: x, int: Q, set of int: S, array [int, int] of int: d, int: q0, set of int: F,
  var bool: b
) =
  b <-> (backtrail_within(x, S) /\ backtrail_regular(array1d(x), S, array1d(d), q0, F));
