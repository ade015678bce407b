//! Work in pieces of bounded size.

/// Cuts `items` into runs whose sizes add up to at most `budget`. An item over the budget is a run of its own.
pub fn batches<T>(mut items: &[T], budget: usize, size: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take_while(|item| {
            total += size(item);
            total <= budget
        });
        items.split_off(..fitting.count().max(1))
    })
}
