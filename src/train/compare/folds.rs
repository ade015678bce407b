//! Stratified folds that depend only on the comments and the seed, and so are the same for every method.

use crate::error::Result;
use crate::train::bad_input;
use crate::train::lessons::Lesson;

/// Deals each class out in turn. Duplicates stay together, in the class of their first row.
pub fn stratified<'a>(
    lessons: &[&'a Lesson],
    class: impl Fn(&Lesson) -> bool,
    count: usize,
) -> Result<Vec<Vec<&'a Lesson>>> {
    // The origin is a seeded hash of the wording, so this order is a shuffle.
    let mut lessons = lessons.to_vec();
    lessons.sort_by_key(|lesson| lesson.origin);
    let (yes, no): (Vec<_>, Vec<_>) = lessons.chunk_by(|a, b| a.origin == b.origin).partition(|same| class(same[0]));
    let rarer = yes.len().min(no.len());
    if !(2..=rarer).contains(&count) {
        return Err(bad_input(format!(
            "cannot make {count} folds: there must be at least 2, and no more than the {rarer} different comments of the rarer class"
        )));
    }
    let mut folds = vec![Vec::new(); count];
    for mut groups in [yes, no] {
        // Large groups first, each to the fold that has least of this class.
        groups.sort_by_key(|same| std::cmp::Reverse(same.len()));
        let mut loads = vec![0; count];
        for same in groups {
            let fold = (0..count).min_by_key(|&fold| (loads[fold], Vec::len(&folds[fold]))).unwrap_or(0);
            loads[fold] += same.len();
            folds[fold].extend(same);
        }
    }
    folds.iter_mut().for_each(|fold| fold.sort_by_key(|lesson: &&Lesson| lesson.origin));
    Ok(folds)
}

/// All the other folds' comments, and this fold's.
pub fn leave_out<'a, 'f>(folds: &'f [Vec<&'a Lesson>], fold: usize) -> (Vec<&'a Lesson>, &'f [&'a Lesson]) {
    ([&folds[..fold], &folds[fold + 1..]].concat().concat(), &folds[fold])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_are_stratified_and_keep_duplicates_together() {
        let texts = (0..103)
            .map(|at| format!("{} {at}", if at < 23 { "bad" } else { "fine" }))
            .chain(["FINE 50!", "Fine, 50"].map(str::to_owned));
        let lessons: Vec<_> = texts.map(|text| Lesson::new(text, 1, 1).unwrap().unwrap()).collect();
        let (lessons, is_bad) = (lessons.iter().collect::<Vec<_>>(), |lesson: &Lesson| lesson.text.starts_with("bad"));

        let folds = stratified(&lessons, is_bad, 5).unwrap();
        for (at, fold) in folds.iter().enumerate() {
            assert_eq!(fold.len(), 21);
            assert!((4..=5).contains(&fold.iter().filter(|lesson| is_bad(lesson)).count()));
            let (training, test) = leave_out(&folds, at);
            assert_eq!(training.len(), 84);
            assert!(training.iter().all(|a| test.iter().all(|b| a.comment.wording() != b.comment.wording())));
        }
        assert!(
            stratified(&lessons, is_bad, 24)
                .err()
                .unwrap()
                .to_string()
                .contains("23 different comments of the rarer class")
        );
    }
}
