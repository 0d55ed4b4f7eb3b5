include "backtrail_graphs.mzn";
include "tree.mzn";
include "subgraph.mzn";

predicate fzn_dpath(
  int: N, int: E, array [int] of int: from, array [int] of int: to,
  var int: s, var int: t, array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_leads_from(to, s, ns, es) /\ backtrail_leads_from(from, t, ns, es) /\
  backtrail_is_tree(from, to, ns, es);
