include "backtrail.mzn";

predicate fzn_value_precede_chain_int_reif(array [int] of int: values, array [int] of var int: x, var bool: b) =
  b <-> backtrail_value_precede_chain(array1d(values), array1d(x));
