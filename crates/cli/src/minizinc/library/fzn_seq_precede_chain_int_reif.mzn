include "backtrail.mzn";

predicate fzn_seq_precede_chain_int_reif(array [int] of var int: x, var bool: b) =
  b <-> (
    let {
      array [int] of var int: items = array1d(x);
      int: most = max([0] ++ [if has_bounds(items[i]) then min(i, ub(items[i])) else i endif | i in 1..length(x)]);
    } in
    forall (i in 1..length(x)) (items[i] <= i) /\ backtrail_value_precede_chain([v | v in 1..most], items)
  );
