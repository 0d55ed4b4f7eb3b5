include "backtrail.mzn";

predicate fzn_circuit_reif(array [int] of var int: x, var bool: b) =
  b <-> (length(x) != 1 /\ backtrail_circuit(array1d(x), backtrail_first(index_set(x))));
