include "backtrail.mzn";
include "count_fn.mzn";

predicate fzn_global_cardinality_low_up(
  array [int] of var int: x, array [int] of int: cover, array [int] of int: least, array [int] of int: most
) =
  let { array [index_set(cover)] of var 0..length(x): counts } in
  forall (i in index_set(cover)) (least[i] <= counts[i] /\ counts[i] <= most[i]) /\
  backtrail_cardinality(array1d(x), array1d(cover), array1d(counts));
