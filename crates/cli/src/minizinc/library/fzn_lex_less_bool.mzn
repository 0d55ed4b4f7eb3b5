include "backtrail.mzn";

predicate fzn_lex_less_bool(array [int] of var bool: x, array [int] of var bool: y) =
  backtrail_lex_less_bool(array1d(x), array1d(y));
