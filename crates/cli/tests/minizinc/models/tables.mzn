% Tables of integers and of Booleans, one of them reified.
include "globals.mzn";
array [1..5] of var 0..3: x;
array [1..3] of var bool: b;
constraint forall (i in 1..3) (table([x[j] | j in i..i + 2], [|0, 1, 2|1, 2, 3|2, 3, 0|1, 2, 0|2, 0, 1|3, 0, 1|0, 1, 1|]));
constraint table(b, [|true, false, true|false, false, true|true, true, false|]);
constraint b[1] <-> table([x[1], x[5]], [|0, 0|1, 1|2, 2|0, 1|]);
solve satisfy;
