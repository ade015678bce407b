//! Fresh slips and mixtures for each epoch. Neither needs a teacher: the targets follow from the originals'.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::features::{Pieces, Vocabulary};
use crate::text::{Comment, TokenKind};
use crate::train::lessons::Target;
use crate::train::neural::{Item, Part};

/// The most comments in a mixture.
const MAX_MIXED: f64 = 24.0;

/// A comment's pieces as a hurried student might type it.
pub fn pieces(comment: &Comment, vocabulary: &Vocabulary, typos: f64, rng: &mut impl Rng) -> Pieces {
    let skips_punctuation = rng.random_bool((6.0 * typos).min(0.5));
    Pieces::new(comment, |token, ids| {
        let form = comment.form(token);
        match token.kind {
            TokenKind::Mark if skips_punctuation && matches!(form, "." | ",") => {}
            TokenKind::Word if skips_punctuation && form.contains('\'') => {
                vocabulary.split(&*form.replace('\'', ""), ids)
            }
            TokenKind::Word if form.len() >= 4 && rng.random_bool(typos) => {
                vocabulary.split(&*misspell(form, rng), ids)
            }
            _ => vocabulary.split(form, ids),
        }
    })
}

fn misspell(word: &str, rng: &mut impl Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() > 2 {
        let at = rng.random_range(1..letters.len());
        match rng.random_range(0..5) {
            0 => letters.swap(at, (at - 1).max(1)),
            1 => letters.insert(at, letters[at]),
            2 if "aeiou".contains(letters[at]) => letters[at] = ['a', 'e', 'i', 'o', 'u'][rng.random_range(0..5)],
            _ => drop(letters.remove(at)),
        }
    }
    letters.into_iter().collect()
}

/// Long comments in which at most one part has some label, so that one sentence learns to carry a comment.
pub fn mixes(parts: &[Part], count: usize, rng: &mut impl Rng) -> Vec<Item> {
    let labels = parts.first().map_or(0, |part| part.targets.len());
    let lacks = |part: &Part, label: usize| {
        part.windows.len() <= 2 && part.targets[label].weight > 0.0 && part.targets[label].value < 0.2
    };
    let fillers: Vec<Vec<_>> =
        (0..labels).map(|label| parts.iter().filter(|part| lacks(part, label)).collect()).collect();
    let mix = |_| {
        // The first label is the one that matters most.
        let fillers = &fillers[if rng.random_bool(0.5) { 0 } else { rng.random_range(0..labels) }];
        let size = MAX_MIXED.powf(rng.random::<f64>().powi(2)) as usize;
        let mut item: Item = fillers.sample(rng, size).copied().cloned().collect();
        item.extend(parts.choose(rng).cloned());
        item.shuffle(rng);
        item
    };
    (0..count).map(mix).collect()
}

/// A mixture has a label as surely as its surest part does. With an untagged part, only a yes is known.
pub fn joint_targets(item: &Item) -> Vec<Target> {
    let joint = |label: usize| {
        let targets = || item.iter().map(|part| part.targets[label]);
        let surest = targets().max_by(|a, b| a.value.total_cmp(&b.value)).unwrap_or_default();
        if surest.value > 0.5 || targets().all(|target| target.weight > 0.0) { surest } else { Target::default() }
    };
    (0..item[0].targets.len()).map(joint).collect()
}
