predicate backtrail_table_bool_reif(array [int] of var bool: x, array [int] of bool: rows, var bool: b);

predicate fzn_table_bool_reif(array [int] of var bool: x, array [int, int] of bool: t, var bool: b) =
  backtrail_table_bool_reif(x, array1d(t), b);
