//! How much a comment says, apart from what it says.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Content;
use crate::text::Comment;

/// A bare answer opens with one of these.
const ANSWERS: &str = "yes yeah yep yup y no nope n na none nil ok okay true false not";
/// It may go on with these: "Yes, it does", "N/A", "Not applicable", "No comments".
const ECHOES: &str = "a applicable are can comment comments did didn't do does doesn't don't has have is isn't it not \
    really they was were yes no";
/// Words that could be said of any work.
const STOCK: &str = "a absolutely all amazing an and are as awesome be been brilliant cool did do done effort enjoyed \
    everything excellent fantastic fine for good great guys has have i impressive in is it it's job keep like liked look \
    looked looking looks lot love loved me much nice nicely of ok okay on outstanding overall perfect pretty quite really \
    seems so solid stuff super superb thank thanks that the think this to up very was well wonderful work wow yes you your \
    assignment essay paper presentation project report submission team";
const MAX_BARE_WORDS: usize = 4;

fn word_set(words: &'static str) -> FxHashSet<&'static str> {
    words.split_ascii_whitespace().collect()
}

pub fn of(text: &str, comment: &Comment) -> Content {
    static SETS: LazyLock<[FxHashSet<&str>; 3]> = LazyLock::new(|| [ANSWERS, ECHOES, STOCK].map(word_set));
    let [answers, echoes, stock] = &*SETS;

    if text.trim().is_empty() {
        return Content::Empty;
    }
    let mut words = comment.words();
    let is_bare = words.next().is_none_or(|first| answers.contains(first))
        && words.enumerate().all(|(at, word)| at + 1 < MAX_BARE_WORDS && echoes.contains(word));
    if is_bare {
        Content::Bare
    } else if comment.words().all(|word| stock.contains(word)) {
        Content::Generic
    } else {
        Content::Specific
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_bare_answers_and_stock_phrases_from_comments() {
        let cases: [(Content, &[&str]); 4] = [
            (Content::Empty, &["", " \n\u{a0}"]),
            (Content::Bare, &["Yes.", "NO", "N/A", "n.a.", "Yes, it does.", "Not applicable", "👍", "-"]),
            (Content::Generic, &["Great job, well done!", "Looks good to me", "I really liked your essay."]),
            (
                Content::Specific,
                &["No title.", "Not there.", "Not clear", "Yes, the tests pass.", "Great use of colour."],
            ),
        ];
        for (expected, texts) in cases {
            for text in texts {
                assert_eq!(of(text, &Comment::parse(text).unwrap()), expected, "{text}");
            }
        }
    }
}
