% An array in FlatZinc has one dimension, so the rows lie end to end.
predicate backtrail_table_bool(array [int] of var bool: x, array [int] of bool: rows);

predicate fzn_table_bool(array [int] of var bool: x, array [int, int] of bool: t) =
  backtrail_table_bool(x, array1d(t));
