//! What is kept only so that files of earlier releases still open. Nothing here may change.

mod model_identity;

pub(crate) use self::model_identity::simplified_identity;
