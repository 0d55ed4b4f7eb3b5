% Booleans, long sums and a maximum.
array [int] of int: weight = [12, 7, 11, 8, 9, 6, 14, 5];
array [int] of int: worth = [24, 13, 23, 15, 16, 11, 29, 8];
array [1..8] of var bool: taken;
constraint sum (i in 1..8) (weight[i] * taken[i]) <= 33;
solve :: bool_search(taken, input_order, indomain_max) maximize sum (i in 1..8) (worth[i] * taken[i]);
