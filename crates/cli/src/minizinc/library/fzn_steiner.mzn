include "backtrail_graphs.mzn";
include "tree.mzn";

predicate fzn_steiner(
  int: N, int: E, array [int] of int: from, array [int] of int: to,
  array [int] of int: w, array [int] of var bool: ns, array [int] of var bool: es, var int: K
) =
  backtrail_is_tree(from, to, ns, es) /\ K = sum (e in 1..E) (w[e] * es[e]);
