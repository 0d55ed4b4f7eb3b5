% Set variables, which become Booleans.
array [1..3] of var set of 1..5: block;
constraint forall (i in 1..3) (card(block[i]) in 2..3);
constraint forall (i, j in 1..3 where i < j) (card(block[i] intersect block[j]) = 1);
constraint 1 in block[1] /\ not (block[2] subset {2, 3, 4}) /\ max(block[3]) < 5;
solve satisfy;
output [show([v in fix(block[i]) | i in 1..3, v in 1..5])];
