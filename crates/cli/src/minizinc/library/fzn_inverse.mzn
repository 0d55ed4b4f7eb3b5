include "backtrail.mzn";

predicate fzn_inverse(array [int] of var int: f, array [int] of var int: g) =
  backtrail_within(f, index_set(g)) /\ backtrail_within(g, index_set(f)) /\
  backtrail_inverse(array1d(f), backtrail_first(index_set(f)), array1d(g), backtrail_first(index_set(g)));
