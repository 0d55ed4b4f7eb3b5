% No solution, and the compiler cannot see it.
include "globals.mzn";
array [1..5] of var 1..4: hole;
constraint all_different(hole);
solve satisfy;
