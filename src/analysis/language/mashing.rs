//! The shapes of keyboard mashing.

const ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

fn is_vowel(letter: &u8) -> bool {
    b"aeiouy".contains(letter)
}

/// Whether a word has vowels enough to be said in some language.
pub fn is_speakable(word: &str) -> bool {
    !word.is_ascii() || word.as_bytes().split(is_vowel).all(|consonants| consonants.len() < word.len().min(4))
}

/// True of many abbreviations too.
pub fn might_be_mashed(word: &str) -> bool {
    let has_no_vowel = word.len() >= 4 && word.bytes().all(|letter| letter.is_ascii_lowercase() && !is_vowel(&letter));
    has_no_vowel || (word.len() >= 3 && word.chars().all(|letter| ROWS[1].contains(letter)))
}

/// True of a few real words too, so the caller rules those out.
pub fn is_mashed(word: &str) -> bool {
    let letters: Vec<u8> = word.bytes().filter(u8::is_ascii_lowercase).collect();
    if letters.len() < 4 || !word.is_ascii() || word.contains('_') {
        return false;
    }
    let keys: Vec<_> = letters.iter().filter_map(|&letter| key(letter)).collect();
    let neighbours = keys.array_windows().filter(|[a, b]| a.0 == b.0 && a.1.abs_diff(b.1) == 1).count();
    let on_home_row = keys.iter().filter(|(row, _)| *row == 1).count();
    let repeats =
        |period: usize| letters.len() >= 2 * period + 2 && letters.iter().zip(&letters[period..]).all(|(a, b)| a == b);

    (1..=4).any(repeats)
        || 4 * neighbours >= 3 * (letters.len() - 1)
        || (letters.len() >= 6 && 7 * on_home_row >= 6 * letters.len())
        || letters
            .split(is_vowel)
            .any(|consonants| consonants.len() >= 6 || (consonants.len() == 5 && letters.len() < 8))
        || letters.iter().filter(|letter| b"jqxzkvwfh".contains(letter)).count() > 1 + letters.len() / 3
}

/// A letter's row and place on a QWERTY keyboard.
fn key(letter: u8) -> Option<(usize, usize)> {
    ROWS.iter().enumerate().find_map(|(row, keys)| Some((row, keys.bytes().position(|key| key == letter)?)))
}
