% The compiler fixes the one output, and leaves only helpers.
var 1..3: x;
constraint x = 2;
constraint let { var 1..3: h; var 1..3: g } in h + g > x + 1;
solve satisfy;
