//! Small functions of numbers that several stages need.

/// The probability for a logit. The networks' inner loops have a quicker, rougher one of their own.
pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// With linear interpolation. NaN for no values.
#[cfg(feature = "data")]
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or(f64::NAN);
    at(place) + place.fract() * (at(place.ceil()) - at(place))
}
