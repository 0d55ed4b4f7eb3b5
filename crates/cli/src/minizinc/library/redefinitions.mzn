% Set variables become arrays of Booleans.
include "nosets.mzn";

% No half-reified predicate is declared, though all are understood: a fully reified condition
% fixes its Boolean, and leaves a count nothing to search for.
