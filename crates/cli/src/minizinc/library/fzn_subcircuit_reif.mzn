include "backtrail.mzn";
include "all_different.mzn";

predicate fzn_subcircuit_reif(array [int] of var int: x, var bool: b) =
  b <-> backtrail_subcircuit(array1d(x), backtrail_first(index_set(x)));
