% Division that may be undefined, negative remainders, powers and an index that may be out of range.
var -7..7: a;
var -3..3: b;
var 0..4: i;
constraint a div b = i - 2 \/ a mod b = -1 \/ [4, -2, 6][i] = a;
constraint pow(b, 2) + abs(a) != 3 * min(i, a * b);
solve maximize a * b - i;
