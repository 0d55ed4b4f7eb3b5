include "backtrail.mzn";
include "seq_precede_chain.mzn";

predicate fzn_value_precede_chain_int(array [int] of int: values, array [int] of var int: x) =
  backtrail_value_precede_chain(array1d(values), array1d(x));
