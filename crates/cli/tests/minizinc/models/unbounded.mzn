% Variables without a domain.
var int: a;
var int: b;
var int: c;
constraint 0 < a /\ a < b /\ b < c /\ a + b + c <= 60;
constraint a * a + b * b = c * c;
solve maximize c;
