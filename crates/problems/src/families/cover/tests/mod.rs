mod costs;
mod input;
mod methods;
mod samples;
