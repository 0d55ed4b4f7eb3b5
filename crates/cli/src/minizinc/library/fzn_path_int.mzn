include "backtrail_graphs.mzn";
include "tree.mzn";
include "subgraph.mzn";

predicate fzn_path(
  int: N, int: E, array [int] of int: from, array [int] of int: to,
  var int: s, var int: t, array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_is_path(from, to, s, t, ns, es);
