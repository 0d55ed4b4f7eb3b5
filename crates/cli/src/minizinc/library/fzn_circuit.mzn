include "backtrail.mzn";
include "all_different.mzn";

predicate fzn_circuit(array [int] of var int: x) =
  backtrail_within(x, index_set(x)) /\ forall (i in index_set(x)) (x[i] != i) /\
  backtrail_circuit(array1d(x), backtrail_first(index_set(x)));
