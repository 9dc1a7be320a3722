//! Guessing which name was meant.

/// The first of the candidates whose names are nearest to `name`, if a typing error could explain the difference.
pub(crate) fn nearest<'a, T>(
    name: &str,
    candidates: impl Iterator<Item = T>,
    name_of: impl Fn(&T) -> &'a str,
) -> Option<T> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let (wanted, errors) = (plain(name), (name.chars().count() / 4).min(3));
    let is_plausible = |candidate: &T| name_of(candidate).len().abs_diff(name.len()) <= errors + 2;
    let distances = candidates.filter(is_plausible).map(|it| (strsim::osa_distance(&wanted, &plain(name_of(&it))), it));
    let near = distances.filter(|(distance, _)| *distance <= errors);
    near.min_by_key(|(distance, candidate)| (*distance, name_of(candidate) != name)).map(|(_, candidate)| candidate)
}
