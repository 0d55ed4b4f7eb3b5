include "backtrail.mzn";

predicate fzn_cumulative(
  array [int] of var int: s, array [int] of var int: d, array [int] of var int: r, var int: capacity
) =
  capacity >= 0 /\ backtrail_cumulative(array1d(s), array1d(d), array1d(r), capacity);
