//! What `why` prints.

use std::path::PathBuf;

use backtrail_problems::Instance;
use serde_json::json;

use crate::answers::tally;
use crate::drawing;
use crate::failure::{Answer, Failure};
use crate::minizinc::conflict;
use crate::session::Session;

/// `minizinc` has the model and the data that the instance was compiled from, if it was.
pub(crate) fn run(
    session: &mut Session,
    instance: &Instance,
    minizinc: Option<&(PathBuf, Vec<PathBuf>)>,
) -> Result<Answer, Failure> {
    session.options.output.as_deref().map(drawing::check).transpose()?;
    let conflict = match minizinc {
        Some(_) if instance.solve(&session.job)?.is_some() => None,
        Some((model, data)) => Some(conflict::find(model, data, &session.job)?),
        None => instance.why(&session.job)?,
    };
    session.heading(instance)?;
    let Some(conflict) = conflict else {
        session.remark("there is a solution");
        return session.summary("complete", [tally(session, 1, false)]).map(|()| Answer::No);
    };
    conflict
        .members
        .iter()
        .try_for_each(|member| session.entry(json!({ "conflict": member }), member))?;
    if conflict.members.is_empty() {
        session.remark("the rules alone have no solution");
    }
    session.summary("complete", [tally(session, 0, true)])?;
    session.illustrate(instance, || instance.conflict_scene(&conflict)).map(|()| Answer::Yes)
}
