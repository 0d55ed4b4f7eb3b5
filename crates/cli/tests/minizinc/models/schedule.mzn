% Cumulative and disjunctive resources, and a search in stages.
include "globals.mzn";
array [int] of int: length = [2, 3, 1, 2];
array [1..4] of var 0..4: start;
var 0..7: finish = max (i in 1..4) (start[i] + length[i]);
constraint cumulative(start, length, [2, 1, 2, 1], 3);
constraint disjunctive([start[2], start[4]], [length[2], length[4]]);
solve :: seq_search([int_search([finish], input_order, indomain_split),
                     int_search(start, smallest, indomain_min)]) minimize finish;
