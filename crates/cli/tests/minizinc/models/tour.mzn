% A circuit, and elements of a constant matrix.
include "globals.mzn";
array [1..6, 1..6] of int: cost = array2d(1..6, 1..6, [(7 * i * i + 3 * j * i + j) mod 23 | i, j in 1..6]);
array [1..6] of var 1..6: next;
constraint circuit(next);
solve minimize sum (i in 1..6) (cost[i, next[i]]);
