% An array in FlatZinc has one dimension, so the rows lie end to end.
predicate backtrail_table_int(array [int] of var int: x, array [int] of int: rows);

predicate fzn_table_int(array [int] of var int: x, array [int, int] of int: t) =
  backtrail_table_int(x, array1d(t));
