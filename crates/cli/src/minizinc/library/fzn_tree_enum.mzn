include "backtrail_graphs.mzn";
include "subgraph.mzn";

predicate fzn_tree(
  array [int] of int: from, array [int] of int: to, var int: r,
  array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_chosen(r, ns) /\ backtrail_is_tree(from, to, ns, es);
