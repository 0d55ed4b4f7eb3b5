include "backtrail_graphs.mzn";
include "reachable.mzn";

predicate fzn_connected(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_is_connected(from, to, ns, es);
