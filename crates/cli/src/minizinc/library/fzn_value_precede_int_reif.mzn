include "backtrail.mzn";

predicate fzn_value_precede_int_reif(int: s, int: t, array [int] of var int: x, var bool: b) =
  b <-> backtrail_value_precede_chain([s, t], array1d(x));
