//! The suites. Each prints the rows of one table.

mod classic;
mod cnf;
mod counting;
mod cover;
mod engine;
mod feature_models;
mod flatzinc;
mod hard_models;
mod long_runs;
mod minizinc;
mod model;
pub(crate) mod own;
mod pack;
mod pairs;
mod paths;
mod playground;
mod python;
mod reach;
mod reading;
mod specialists;
mod subgraphs;
mod tours;
mod verbs;
mod viewer;
mod weights;

use crate::Result;
use crate::report::Bench;

type Suite = fn(&Bench) -> Result<()>;

pub(crate) const ALL: [(&str, Suite); 30] = [
    ("engine", engine::run),
    ("own-rust", own::rust),
    ("own-python", own::python),
    ("classic", classic::run),
    ("specialists", specialists::run),
    ("reading", reading::run),
    ("model", model::run),
    ("flatzinc", flatzinc::run),
    ("paths", paths::run),
    ("cover", cover::run),
    ("pack", pack::run),
    ("cnf", cnf::run),
    ("cnf-files", cnf::files::run),
    ("subgraphs", subgraphs::run),
    ("weights", weights::run),
    ("tours", tours::run),
    ("pairs", pairs::run),
    ("feature-models", feature_models::run),
    ("verbs", verbs::run),
    ("long-runs", long_runs::run),
    ("viewer", viewer::run),
    ("playground", playground::run),
    ("python", python::run),
    ("counting", counting::run),
    ("hard-models", hard_models::hard),
    ("planning", hard_models::planning),
    ("first-second", hard_models::first_second),
    ("minizinc", minizinc::run),
    ("challenge", minizinc::challenge),
    ("reach", reach::run),
];
