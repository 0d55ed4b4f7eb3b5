include "backtrail_graphs.mzn";

predicate fzn_reachable_reif(
  int: N, int: E, array [int] of int: from, array [int] of int: to,
  var int: r, array [int] of var bool: ns, array [int] of var bool: es, var bool: b
) =
  b <-> (backtrail_chosen(r, ns) /\ backtrail_is_connected(from, to, ns, es));
