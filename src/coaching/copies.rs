//! One text pasted into several boxes.

use rustc_hash::FxHashMap;

use crate::text::Comment;

/// Short answers such as "Yes, it does" fairly repeat.
const MIN_WORDS: usize = 4;

/// Groups of indexes whose texts have the same words, whatever their case, spacing and punctuation.
pub fn copies<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Vec<usize>> {
    let mut group_of: FxHashMap<String, usize> = FxHashMap::default();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, text) in texts.into_iter().enumerate() {
        let Some(comment) = Comment::parse(text).ok().filter(|comment| comment.words().count() >= MIN_WORDS) else {
            continue;
        };
        let group = *group_of.entry(comment.wording()).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(index);
    }
    groups.retain(|group| group.len() > 1);
    groups
}
