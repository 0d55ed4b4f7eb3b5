include "backtrail_graphs.mzn";

predicate fzn_path_reif(
  array [int] of int: from, array [int] of int: to, var int: s, var int: t,
  array [int] of var bool: ns, array [int] of var bool: es, var bool: b
) =
  b <-> backtrail_is_path(from, to, s, t, ns, es);
