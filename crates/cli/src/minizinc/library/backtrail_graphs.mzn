% The graph constraints over any index sets, with roots and ends that may be variables.

include "backtrail.mzn";

function array [int] of int: backtrail_numbered(array [int] of int: vertices, array [int] of var bool: ns) =
  let { int: before = backtrail_first(index_set(ns)) - 1 } in [v - before | v in vertices];

% How many of the chosen edges have `v` as this end.
function var int: backtrail_degree(array [int] of int: ends, array [int] of var bool: es, int: v) =
  sum (e in index_set(ends) where ends[e] = v) (bool2int(es[e]));

predicate backtrail_chosen(var int: r, array [int] of var bool: ns) =
  r in index_set(ns) /\ forall (v in index_set(ns)) (r = v -> ns[v]);

predicate backtrail_is_connected(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_connected(backtrail_numbered(from, ns), backtrail_numbered(to, ns), array1d(ns), array1d(es));

predicate backtrail_is_tree(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es
) =
  backtrail_tree(backtrail_numbered(from, ns), backtrail_numbered(to, ns), array1d(ns), array1d(es));

predicate backtrail_is_path(
  array [int] of int: from, array [int] of int: to, var int: s,
  var int: t, array [int] of var bool: ns, array [int] of var bool: es
) =
  if is_fixed(s) /\ is_fixed(t) then
    let { array [int] of int: ends = backtrail_numbered([fix(s), fix(t)], ns) } in
    if {fix(s), fix(t)} subset index_set(ns) then
      backtrail_path(
        backtrail_numbered(from, ns), backtrail_numbered(to, ns), array1d(ns), array1d(es), ends[1], ends[2]
      )
    else false endif
  else
    backtrail_chosen(s, ns) /\ backtrail_chosen(t, ns) /\ backtrail_is_tree(from, to, ns, es) /\
    forall (v in index_set(ns)) (
      backtrail_degree(from, es, v) + backtrail_degree(to, es, v) + (s = v) + (t = v) = 2 * ns[v]
    )
  endif;

% Every chosen vertex but the root is the head of one chosen edge.
predicate backtrail_leads_from(
  array [int] of int: heads, var int: r, array [int] of var bool: ns, array [int] of var bool: es
) =
  r in index_set(ns) /\ forall (v in index_set(ns)) (backtrail_degree(heads, es, v) + (r = v) = ns[v]);
