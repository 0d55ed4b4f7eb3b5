% Differences as helper variables, and a minimum.
include "globals.mzn";
array [0..4] of var 0..14: mark;
constraint mark[0] = 0 /\ strictly_increasing(mark);
constraint all_different([mark[j] - mark[i] | i, j in 0..4 where i < j]);
solve minimize mark[4];
