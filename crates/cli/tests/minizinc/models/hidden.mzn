% Only the sum is shown, and most sums can be made in many ways.
array [1..3] of var {1, 4, 9, 16}: square;
var 0..40: total;
constraint total = sum(square);
solve :: int_search(square, anti_first_fail, indomain_max) satisfy;
output ["\(total)"];
