//! Which vector instructions the kernels may use.

use std::sync::LazyLock;

/// Whether `BACKTRAIL_PORTABLE` is set, to measure the paths that every processor can take.
pub static IS_PORTABLE: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("BACKTRAIL_PORTABLE").is_some());

/// Whether the processor has all these features of x86-64, and they may be used.
#[macro_export]
macro_rules! may_use {
    ($($feature:tt),+) => {
        !*$crate::instructions::IS_PORTABLE $(&& is_x86_feature_detected!($feature))+
    };
}
