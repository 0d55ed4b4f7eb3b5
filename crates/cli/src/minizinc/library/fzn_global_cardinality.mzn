include "backtrail.mzn";
include "count.mzn";

% The standard library bounds the total even where a value is listed twice.
predicate fzn_global_cardinality(
  array [int] of var int: x, array [int] of int: cover, array [int] of var int: counts
) =
  backtrail_within(counts, 0..length(x)) /\
  backtrail_cardinality(array1d(x), array1d(cover), array1d(counts)) /\
  if card(array2set(cover)) < length(cover) then sum(counts) <= length(x) else true endif;
