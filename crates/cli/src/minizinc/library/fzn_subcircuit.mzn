include "backtrail.mzn";
include "all_different.mzn";

predicate fzn_subcircuit(array [int] of var int: x) =
  backtrail_within(x, index_set(x)) /\ backtrail_subcircuit(array1d(x), backtrail_first(index_set(x)));
