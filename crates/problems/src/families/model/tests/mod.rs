mod globals;
mod known;
mod random;
mod rule;
mod term;
mod traces;
