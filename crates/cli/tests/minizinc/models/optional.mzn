% Optional variables.
include "globals.mzn";
array [1..3] of var opt 1..3: seat;
constraint all_different(seat) /\ sum (s in seat) (occurs(s)) >= 2;
solve satisfy;
