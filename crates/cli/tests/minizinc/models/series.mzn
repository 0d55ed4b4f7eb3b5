% A magic series: reified equalities in sums.
array [0..7] of var 0..7: s;
constraint forall (i in 0..7) (s[i] = sum (j in 0..7) (s[j] = i));
solve satisfy;
