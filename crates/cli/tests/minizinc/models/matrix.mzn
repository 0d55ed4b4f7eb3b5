% A matrix of Booleans with odd indexes, parity and an ordering of its rows.
include "globals.mzn";
array [0..2, -1..2] of var bool: m;
constraint forall (r in 0..2) (xorall(m[r, ..]));
constraint forall (r in 0..1) (lex_less(m[r, ..], m[r + 1, ..]));
constraint if m[0, 0] then m[2, 2] -> m[1, -1] else exists(m[.., 1]) endif;
solve satisfy;
