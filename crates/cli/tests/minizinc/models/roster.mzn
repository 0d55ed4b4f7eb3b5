% Enumerations, an automaton and counting.
include "globals.mzn";
enum Shift = {Day, Night, Off};
array [1..7] of var Shift: week;
constraint regular(week, 3, 3, [|1, 2, 1|0, 3, 1|0, 0, 1|], 1, 1..3);
constraint count(week, Off) = 2 /\ count(week, Night) >= 2;
solve satisfy;
