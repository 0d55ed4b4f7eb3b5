//! Rough quantities, as people read them.

/// Three significant digits, or the whole number if it is small.
pub(crate) fn rounded(value: f64) -> String {
    match value {
        ..100_000.0 => format!("{value:.0}"),
        f64::INFINITY => "over 1e308".into(),
        _ => format!("{value:.2e}"),
    }
}

pub(crate) fn duration(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let units = [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("h", 3600.0), ("days", DAY)];
    scaled(seconds, &[&units[..], &[("years", 365.25 * DAY)]].concat())
}

pub(crate) fn size(bytes: f64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB"].into_iter().zip(1..);
    scaled(bytes, &units.map(|(name, power)| (name, 1024f64.powi(power))).collect::<Vec<_>>())
}

/// In the largest unit of which there is at least one and a half.
fn scaled(value: f64, units: &[(&str, f64)]) -> String {
    let (name, unit) = units.iter().rfind(|(_, unit)| value >= 1.5 * unit).unwrap_or(&units[0]);
    match value / unit {
        amount @ ..10.0 => format!("{amount:.1} {name}"),
        amount => format!("{} {name}", rounded(amount)),
    }
}
