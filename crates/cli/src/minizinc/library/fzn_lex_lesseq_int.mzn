include "backtrail.mzn";

predicate fzn_lex_lesseq_int(array [int] of var int: x, array [int] of var int: y) =
  backtrail_lex_lesseq_int(array1d(x), array1d(y)) /\ backtrail_lex_bounds(array1d(x), array1d(y));
