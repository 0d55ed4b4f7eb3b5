predicate backtrail_table_int_reif(array [int] of var int: x, array [int] of int: rows, var bool: b);

predicate fzn_table_int_reif(array [int] of var int: x, array [int, int] of int: t, var bool: b) =
  backtrail_table_int_reif(x, array1d(t), b);
