include "backtrail.mzn";

predicate fzn_disjunctive_strict(array [int] of var int: s, array [int] of var int: d) =
  forall (duration in d) (duration >= 0) /\ backtrail_disjunctive_strict(array1d(s), array1d(d));
