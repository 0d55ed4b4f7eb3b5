//! What `trace` writes.

use backtrail_problems::Instance;

use crate::failure::{Answer, Failure};
use crate::session::Session;

pub(crate) fn run(_: &mut Session, _: &Instance) -> Result<Answer, Failure> {
    Err(Failure::input("trace is not available yet"))
}
