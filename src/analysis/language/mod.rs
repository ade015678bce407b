//! Screens out text that an English model cannot judge. Language-identification libraries are as large as the whole
//! module and unreliable on a few words, so this counts kinds of word, and gives English the benefit of any doubt.

mod mashing;
mod words;

use std::cell::OnceCell;
use std::sync::LazyLock;

use super::Reason;
use crate::text::{Comment, Word, WordMap};

/// Whether a word is on the English list or the foreign one.
static IS_ENGLISH: LazyLock<WordMap<bool>> = LazyLock::new(|| {
    let lists = [(words::FOREIGN, false), (words::ENGLISH, true)];
    lists
        .into_iter()
        .flat_map(|(words, is_english)| words.split_ascii_whitespace().map(move |word| (word, is_english)))
        .collect()
});

/// Looking for slips is slow, so a long text's strange words are judged by this many.
const SAMPLE: usize = 24;

/// `knows` says whether a word is in the model's vocabulary.
pub fn screen(comment: &Comment, knows: &dyn Fn(Word) -> bool) -> Option<Reason> {
    let listed = &*IS_ENGLISH;
    if comment.is_ascii() && is_plainly_english(comment, listed, knows) {
        None
    } else {
        examine(comment, listed, knows)
    }
}

// Kept apart, a browser compiles it only when a comment needs it.
#[inline(never)]
fn examine(comment: &Comment, listed: &WordMap<bool>, knows: &dyn Fn(Word) -> bool) -> Option<Reason> {
    // Numbers and names from code belong to no language, and single letters to many.
    let is_telling = |word: &&str| word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_');
    let words: Vec<_> = comment.words().filter(is_telling).collect();
    if is_in_another_script(&words) {
        return Some(Reason::NotEnglish);
    }
    let (count, english) = (words.len(), words.iter().filter(|&&word| listed.get(word) == Some(true)).count());
    if english > 0 && 3 * english >= count {
        return None;
    }

    let is_english = |word: &str| listed.get(word).unwrap_or_else(|| knows(word.into()));
    let (foreign, strange): (Vec<_>, Vec<_>) =
        words.into_iter().filter(|word| !is_english(word)).partition(|&word| listed.get(word).is_some());
    let census =
        Census { count, english, foreign: foreign.len(), strange, is_english: &is_english, alien: OnceCell::new() };
    if census.is_listed_language() {
        Some(Reason::NotEnglish)
    } else if census.is_mashed(comment) {
        Some(Reason::Gibberish)
    } else {
        census.is_unlisted().then(|| if census.is_speakable() { Reason::NotEnglish } else { Reason::Gibberish })
    }
}

/// A shortcut for most comments, which rules out each of the census's tests without looking into any word.
fn is_plainly_english(comment: &Comment, listed: &WordMap<bool>, knows: &dyn Fn(Word) -> bool) -> bool {
    let words = || comment.tokens().iter().filter(|token| token.is_word()).map(|token| comment.word(token));
    let (mut english, mut foreign, mut letters) = (0, 0, 0);
    for word in words() {
        let kind = listed.get(word);
        english += usize::from(kind == Some(true));
        foreign += usize::from(kind == Some(false));
        letters += word.text.len();
        if 3 * english >= comment.word_count() {
            return true;
        }
    }
    let is_known = |word: &Word| knows(*word) && (foreign == 0 || listed.get(*word) != Some(false));
    let (mut known_words, mut known_letters) = (0, 0);
    foreign <= english
        && words().filter(is_known).any(|word| {
            (known_words, known_letters) = (known_words + 1, known_letters + word.text.len());
            5 * known_letters >= 3 * letters
                && (6 * english >= comment.word_count() || known_words + 1 >= comment.word_count())
        })
}

fn is_in_another_script(words: &[&str]) -> bool {
    words.iter().flat_map(|word| word.chars()).map(|letter| if letter > '\u{2af}' { 1 } else { -1 }).sum::<i32>() > 0
}

/// A comment's words by kind.
struct Census<'a> {
    count: usize,
    /// On the list of common English words, and on that of other languages.
    english: usize,
    foreign: usize,
    /// On neither, nor known to the model.
    strange: Vec<&'a str>,
    is_english: &'a dyn Fn(&str) -> bool,
    alien: OnceCell<usize>,
}

impl Census<'_> {
    fn sample(&self) -> &[&str] {
        &self.strange[..self.strange.len().min(SAMPLE)]
    }

    /// The words of the sample that resemble nothing English.
    fn alien(&self) -> usize {
        *self.alien.get_or_init(|| self.sample().iter().filter(|word| !resembles(word, self.is_english)).count())
    }

    fn is_all_strange(&self) -> bool {
        self.strange.len() == self.count
    }

    /// A lead of one foreign word is enough only if most of the text is not English either.
    fn is_listed_language(&self) -> bool {
        let Self { count, english, foreign, .. } = *self;
        let is_mostly_unknown =
            || 2 * (foreign + self.strange.len()) > count && (2 * foreign >= count || self.alien() > 0);
        foreign > english + 1 || (foreign > english && is_mostly_unknown())
    }

    /// Two fifths of its letters are in mashed words. Without one known word, weaker signs count too.
    fn is_mashed(&self, comment: &Comment) -> bool {
        let looks_mashed =
            |word: &str| mashing::is_mashed(word) || (self.is_all_strange() && mashing::might_be_mashed(word));
        let is_mashed =
            |word: &&str| !(self.is_english)(word) && looks_mashed(word) && !has_known_part(word, self.is_english);
        5 * comment.words().filter(is_mashed).map(str::len).sum::<usize>()
            > 2 * comment.words().map(str::len).sum::<usize>()
    }

    /// A language with no listed words: two thirds of the words are strange, and two thirds of those alien. That takes
    /// three alien words, or two among four or more that are all strange.
    fn is_unlisted(&self) -> bool {
        let least = if self.is_all_strange() && self.count > 3 { 2 } else { 3 };
        6 * self.english < self.count
            && 3 * self.strange.len() >= 2 * self.count
            && self.alien() >= least.max((2 * self.sample().len()).div_ceil(3))
    }

    fn is_speakable(&self) -> bool {
        3 * self.sample().iter().filter(|word| mashing::is_speakable(word)).count() >= 2 * self.sample().len()
    }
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
