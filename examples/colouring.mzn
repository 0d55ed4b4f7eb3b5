% The ways to colour a ring of n regions with k colours, so that neighbours differ.
int: n;
int: k;
array [1..n] of var 1..k: colour;
constraint forall (i in 1..n) (colour[i] != colour[i mod n + 1]);
solve satisfy;
