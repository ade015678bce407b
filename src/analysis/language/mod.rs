//! Screens out text that an English model cannot judge. Language-identification libraries are as large as the whole
//! module and unreliable on a few words, so this counts kinds of word, and gives English the benefit of any doubt.

mod mashing;
mod words;

use std::cell::LazyCell;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Reason;
use super::content::word_set;
use crate::text::Comment;

static ENGLISH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| word_set(words::ENGLISH));
static FOREIGN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| word_set(words::FOREIGN));

/// `knows` says whether a word is in the model's vocabulary.
pub fn screen(comment: &Comment, knows: &dyn Fn(&str) -> bool) -> Option<Reason> {
    // Numbers and names from code belong to no language, and single letters to many.
    let words = || {
        comment.words().filter(|word| word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_'))
    };

    let (mut other_script, mut letters) = (0, 0);
    if !comment.words().all(str::is_ascii) {
        for letter in words().flat_map(str::chars) {
            letters += 1;
            other_script += usize::from(letter > '\u{2af}');
        }
    }
    if 2 * other_script > letters {
        return Some(Reason::NotEnglish);
    }
    // Most comments are settled by their first few words.
    let count = words().count();
    let enough = count.div_ceil(3).max(1);
    let english = words().filter(|word| ENGLISH.contains(word)).take(enough).count();
    if english == enough {
        return None;
    }

    let is_english = |word: &str| ENGLISH.contains(word) || (knows(word) && !FOREIGN.contains(word));
    let foreign = words().filter(|word| FOREIGN.contains(word)).count();
    let strange: Vec<_> = words().filter(|word| !FOREIGN.contains(word) && !is_english(word)).collect();
    // Looking for slips is slow, so a long text is judged by a sample.
    let sample = &strange[..strange.len().min(24)];
    let alien = LazyCell::new(|| sample.iter().filter(|word| !resembles(word, &is_english)).count());
    if foreign > english
        && (foreign > english + 1 || (2 * (foreign + strange.len()) > count && (*alien > 0 || 2 * foreign >= count)))
    {
        return Some(Reason::NotEnglish);
    }
    // Without one known word, weaker signs of mashing count too.
    let is_all_strange = strange.len() == count;
    let looks_mashed = |word: &str| mashing::is_mashed(word) || (is_all_strange && mashing::might_be_mashed(word));
    let mashed: usize = comment
        .words()
        .filter(|word| looks_mashed(word) && !is_english(word) && !has_known_part(word, &is_english))
        .map(str::len)
        .sum();
    if 5 * mashed > 2 * comment.words().map(str::len).sum::<usize>() {
        return Some(Reason::Gibberish);
    }
    // A language with no listed words: several words, and most resemble nothing English.
    let is_unlisted = count >= 3
        && 6 * english < count
        && 3 * strange.len() >= 2 * count
        && *alien >= if is_all_strange { 2 } else { 3 }
        && 3 * *alien >= 2 * sample.len() + usize::from(count == 3);
    let is_speakable = |word: &&&str| mashing::is_speakable(word);
    is_unlisted.then(|| {
        if 3 * sample.iter().filter(is_speakable).count() >= 2 * sample.len() {
            Reason::NotEnglish
        } else {
            Reason::Gibberish
        }
    })
}

/// Whether it starts or ends with a known word of four letters or more.
fn has_known_part(word: &str, known: &dyn Fn(&str) -> bool) -> bool {
    word.is_ascii()
        && (4..word.len().min(20)).any(|length| known(&word[..length]) || known(&word[word.len() - length..]))
}

/// Whether a word has an English ending, starts or ends with a known word, or is one slip of the keyboard from one.
fn resembles(word: &str, known: &dyn Fn(&str) -> bool) -> bool {
    if !word.is_ascii() || word.len() > 20 {
        return false;
    }
    if has_known_part(word, known) || (word.len() > 5 && words::ENDINGS.iter().any(|ending| word.ends_with(ending))) {
        return true;
    }
    // Any short string is one slip from some word, so only a swap counts there.
    (0..=word.len()).any(|at| {
        let (before, rest) = word.split_at(at);
        let after = rest.get(1..).unwrap_or("");
        let swapped = || rest.len() >= 2 && known(&[before, &rest[1..2], &rest[..1], &rest[2..]].concat());
        let changed =
            |letter: char| known(&format!("{before}{letter}{rest}")) || known(&format!("{before}{letter}{after}"));
        swapped() || (word.len() >= 4 && (known(&[before, after].concat()) || ('a'..='z').any(changed)))
    })
}
