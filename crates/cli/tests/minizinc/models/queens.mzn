% All-different over shifted variables.
include "globals.mzn";
array [1..7] of var 1..7: q;
constraint all_different(q);
constraint all_different(i in 1..7)(q[i] + i) /\ all_different(i in 1..7)(q[i] - i);
solve :: int_search(q, first_fail, indomain_median) satisfy;
