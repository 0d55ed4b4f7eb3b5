//! The guided listing, as the verbs want it.

use backtrail::Outcome;
use backtrail_routes::subgraphs::listing::list;

use super::methods::Subgraphs;
use crate::Job;
use crate::family::{Listing, Reader};

const GUIDED: &str = "guided";

impl Listing for &Subgraphs {
    fn name(&self) -> &'static str {
        GUIDED
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        list(&self.wanted, self.known.clone(), job.resources(), reader)
    }
}
