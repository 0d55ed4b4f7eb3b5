//! What exists only so that stored checkpoints and shards open. It is never rewritten, and only the
//! code that opens such a file, or makes a shard to go with one, uses it.

pub(crate) mod defaults;
pub(crate) mod factor;
pub(crate) mod minizinc;
