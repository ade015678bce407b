use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::*;

fn sentences(text: &str) -> Vec<&str> {
    let comment = Comment::parse(text).unwrap();
    comment.sentences().iter().map(|tokens| &text[comment.source(tokens.clone())]).collect()
}

fn reading(text: &str) -> (Vec<String>, Vec<Range<usize>>) {
    let comment = Comment::parse(text).unwrap();
    (comment.tokens().iter().map(|token| comment.form(token).to_owned()).collect(), comment.sentences().to_vec())
}

#[test]
fn keeps_abbreviations_numbers_files_and_links_inside_a_sentence() {
    for text in [
        "Add a source, e.g. the textbook.",
        "Fig. 2 has no caption.",
        "See fig. S1 and p. 14 for it.",
        "It is 3.5 times too long.",
        "The class in `user.rb` is huge.",
        "Read https://example.org/a.html?b=1. ",
        "Cite the work of the team et al. in the text.",
        "1. The plot is empty.",
        "The question \"why?\", which you ask, is never answered.",
    ] {
        assert_eq!(sentences(text), [text.trim()]);
    }
}

#[test]
fn ends_sentences_at_stops_line_breaks_and_bullets() {
    let cases: [(&str, &[&str]); 8] = [
        ("No. It fails! why?? ok", &["No.", "It fails!", "why??", "ok"]),
        ("Clear\r\nShort\rLate\n\n", &["Clear", "Short", "Late"]),
        ("- no title\n* no units", &["no title", "no units"]),
        ("Gaps: • title • units", &["Gaps:", "title", "units"]),
        ("1. Fine. 2. Too long.", &["1. Fine.", "2. Too long."]),
        ("It says \"done.\" It is not.", &["It says \"done.\"", "It is not."]),
        ("See www.example.org. It is down.", &["See www.example.org.", "It is down."]),
        (" \n--- 🙂", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(sentences(text), expected);
    }
}

#[test]
fn reads_apostrophes_case_and_accents_alike() {
    let plain = reading("the cafe doesn't fit. strasse");
    assert_eq!(plain.0, ["the", "cafe", "doesn't", "fit", ".", "strasse"]);
    for text in ["THE CAFÉ DOESN’T FIT. STRASSE", "The cafe\u{301} doesn`t ﬁt.\u{a0}Straße"] {
        assert_eq!(reading(text), plain);
    }
}

#[test]
fn splits_unspaced_scripts_into_characters() {
    assert_eq!(reading("没有title。").0, ["没", "有", "title", "。"]);
}

#[test]
fn keeps_a_combining_accent_inside_its_word() {
    assert_eq!(sentences("😀\nun cafe\u{301}"), ["un cafe\u{301}"]);
}

#[test]
fn refuses_text_over_the_limit_in_characters() {
    assert!(Comment::parse(&"é".repeat(MAX_CHARS)).is_ok());
    assert_eq!(Comment::parse(&"a".repeat(MAX_CHARS + 1)).unwrap_err().kind(), ErrorKind::TooLong);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sentences_hold_every_word_in_order(text in "(\\PC|[ .\n'•a-c]|www|://){0,80}") {
        let comment = Comment::parse(&text).unwrap();
        let inside: Vec<_> = comment.sentences().iter().flat_map(Clone::clone).collect();
        prop_assert!(inside.is_sorted_by(|a, b| a < b));
        prop_assert_eq!(inside.iter().filter(|&&at| comment.tokens()[at].is_word()).count(), comment.words().count());
        for sentence in comment.sentences() {
            prop_assert!(text.get(comment.source(sentence.clone())).is_some());
        }
    }

    #[test]
    fn normal_form_and_case_do_not_matter(text in "[ .'a-dÀ-ÿΑ-Ωά-ώ가-갛ﬁ…Ａ-Ｄ]{0,40}") {
        let forms: [String; 4] = [text.nfd().collect(), text.nfkc().collect(), text.to_uppercase(), text.to_lowercase()];
        for form in forms {
            prop_assert_eq!(reading(&form), reading(&text));
        }
    }
}
