% The global constraints that the solver takes whole. Each file beside this one also includes what the
% standard file of its name does, since models may rely on that.

predicate backtrail_all_different_except_0(array [int] of var int: x);
predicate backtrail_cardinality(
  array [int] of var int: x, array [int] of int: values, array [int] of var int: counts
);
predicate backtrail_cumulative(
  array [int] of var int: s, array [int] of var int: d, array [int] of var int: r, var int: capacity
);
predicate backtrail_disjunctive(array [int] of var int: s, array [int] of var int: d);
predicate backtrail_disjunctive_strict(array [int] of var int: s, array [int] of var int: d);
predicate backtrail_lex_less_int(array [int] of var int: x, array [int] of var int: y);
predicate backtrail_lex_lesseq_int(array [int] of var int: x, array [int] of var int: y);
predicate backtrail_lex_less_bool(array [int] of var bool: x, array [int] of var bool: y);
predicate backtrail_lex_lesseq_bool(array [int] of var bool: x, array [int] of var bool: y);
predicate backtrail_value_precede_chain(array [int] of int: values, array [int] of var int: x);
predicate backtrail_value_precede_chain_reif(
  array [int] of int: values, array [int] of var int: x, var bool: b
);

% An array in FlatZinc starts at 1, so each of these comes with the first index that it had.
predicate backtrail_inverse(array [int] of var int: f, int: f_first, array [int] of var int: g, int: g_first);
predicate backtrail_circuit(array [int] of var int: x, int: first);
predicate backtrail_circuit_reif(array [int] of var int: x, int: first, var bool: b);
predicate backtrail_subcircuit(array [int] of var int: x, int: first);
predicate backtrail_subcircuit_reif(array [int] of var int: x, int: first, var bool: b);

% `next` has a row for each state, with a column for each of `symbols`. State 0 rejects.
predicate backtrail_regular(
  array [int] of var int: x, set of int: symbols, array [int] of int: next, int: start, set of int: accepting
);
predicate backtrail_regular_reif(
  array [int] of var int: x, set of int: symbols, array [int] of int: next, int: start, set of int: accepting,
  var bool: b
);
% Each transition is three numbers: a state, a symbol and the next state.
predicate backtrail_regular_nfa(
  array [int] of var int: x, array [int] of int: transitions, int: start, set of int: accepting
);
predicate backtrail_regular_nfa_reif(
  array [int] of var int: x, array [int] of int: transitions, int: start, set of int: accepting,
  var bool: b
);

% The graphs are undirected, and their vertices are numbered from 1.
predicate backtrail_connected(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es
);
predicate backtrail_connected_reif(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns,
  array [int] of var bool: es, var bool: b
);
predicate backtrail_tree(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es
);
predicate backtrail_tree_reif(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns,
  array [int] of var bool: es, var bool: b
);
predicate backtrail_path(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns,
  array [int] of var bool: es, int: source, int: target
);
predicate backtrail_path_reif(
  array [int] of int: from, array [int] of int: to, array [int] of var bool: ns, array [int] of var bool: es,
  int: source, int: target, var bool: b
);

function int: backtrail_first(set of int: indexes) = if card(indexes) = 0 then 1 else min(indexes) endif;

predicate backtrail_within(array [int] of var int: x, set of int: values) =
  forall (item in x) (item in values);

% The proof that a variable with no domain loses no solution cannot see into a global constraint.
predicate backtrail_lex_bounds(array [int] of var int: x, array [int] of var int: y) =
  forall (i in 1..min(length(x), length(y)) where not (has_bounds(x[i]) /\ has_bounds(y[i]))) (
    x[i] <= y[i] \/ exists (j in 1..i - 1) (x[j] < y[j])
  );
