//! What every method promises, and what the default model adds.

use peerhint::text::MAX_CHARS;
use peerhint::{Detector, ErrorKind, Verdict};

use crate::support::{DEFAULT, fixture};

fn each_method() -> [Detector; 3] {
    let encoder = std::fs::read(fixture("format-1/encoder.phm")).unwrap();
    [peerhint::SVM_MODEL, peerhint::DEFAULT_MODEL, &encoder].map(|bytes| Detector::from_bytes(bytes).unwrap())
}

fn probabilities(detector: &Detector, text: &str) -> Vec<f32> {
    detector.analyze(text).unwrap().labels.iter().map(|result| result.probability).collect()
}

fn assert_close(a: &[f32], b: &[f32]) {
    assert!(a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4), "{a:?} against {b:?}");
}

#[test]
fn text_without_words_mentions_nothing() {
    for detector in each_method() {
        for text in ["", " \n\t", "🙂 ..."] {
            let analysis = detector.analyze(text).unwrap();
            assert!(
                analysis.sentences.is_empty() && analysis.labels.iter().all(|result| result.verdict == Verdict::No)
            );
        }
    }
}

#[test]
fn a_result_is_the_same_alone_in_a_batch_scored_or_cached() {
    let (long, many) = ("the axis is too long and ".repeat(60), "Good. No title.\n".repeat(40));
    let texts = ["No.", "", &long, "Clear aims. The second figure isn't cited. Zxqv.", &many, "zebrawood"];
    for detector in each_method() {
        let (analyses, scores) = (detector.analyze_all(&texts).unwrap(), detector.score_all(&texts).unwrap());
        for ((text, analysis), score) in texts.iter().zip(analyses).zip(scores) {
            let alone = probabilities(&detector, text);
            assert_close(&alone, &probabilities(&detector, text));
            for results in [analysis.labels, score.labels] {
                assert_close(&alone, &results.iter().map(|result| result.probability).collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn earlier_keystrokes_leave_no_trace_in_a_result() {
    let open = || Detector::from_bytes(peerhint::DEFAULT_MODEL).unwrap();
    // More sentences than one passage holds.
    let text: String = (0..34).map(|part| format!("Part {part} reads well. ")).collect();
    let (typed, detector) = ("but isn't cited. Add ", open());
    for at in [0, text.len() / 2, text.len()] {
        for length in (0..typed.len()).chain((0..typed.len()).rev()) {
            let draft = [&text[..at], &typed[..length], &text[at..]].concat();
            assert_eq!(detector.analyze(&draft).unwrap(), open().analyze(&draft).unwrap(), "{draft}");
        }
    }
}

#[test]
fn apostrophes_case_and_normal_form_change_nothing() {
    for detector in each_method() {
        assert_close(
            &probabilities(&detector, "The résumé doesn't load."),
            &probabilities(&detector, "THE RE\u{301}SUME\u{301} DOESN’T LOAD."),
        );
    }
}

#[test]
fn reads_to_the_end_of_the_longest_comment_and_refuses_a_longer_one() {
    let (filler, last) = ("The report is well written. ", "The units are missing and the table is wrong.");
    let text = filler.repeat((MAX_CHARS - last.len()) / filler.len()) + last;
    for detector in each_method() {
        assert_eq!(detector.analyze(&text).unwrap().sentences.last().unwrap().span.end, text.len());
        assert_eq!(detector.analyze(&(text.clone() + filler)).unwrap_err().kind(), ErrorKind::TooLong);
    }
    let analysis = DEFAULT.analyze(&text).unwrap();
    assert_eq!(analysis.marked[0], Some(analysis.sentences.len() - 1));
}

#[test]
fn one_critical_sentence_among_twenty_of_praise_is_found_and_marked() {
    let subjects = ["introduction", "method", "discussion", "layout", "bibliography"];
    let qualities =
        ["is very well written", "was a pleasure to read", "is thorough and convincing", "looks professional"];
    let praise: Vec<_> =
        subjects.iter().flat_map(|subject| qualities.map(|quality| format!("The {subject} {quality}."))).collect();
    assert_eq!(DEFAULT.analyze(&praise.join(" ")).unwrap().labels[0].verdict, Verdict::No);

    for criticism in
        ["The second graph has no legend.", "I could not follow the proof.", "Two of the links are broken."]
    {
        for place in [0, 10, 20] {
            let mut sentences = praise.clone();
            sentences.insert(place, criticism.to_owned());
            let analysis = DEFAULT.analyze(&sentences.join(" ")).unwrap();
            let critical: Vec<_> =
                (0..21).filter(|&at| analysis.sentences[at].labels[0].verdict == Verdict::Yes).collect();
            assert_eq!((analysis.marked[0], critical), (Some(place), vec![place]), "{criticism}");
        }
    }
}

#[test]
fn each_label_names_its_own_words() {
    let text = "The photos are beautiful but the captions are missing.";
    let evidence = DEFAULT.analyze(text).unwrap().sentences.remove(0).evidence;
    let words = |label: usize| evidence[label].iter().map(|word| &text[word.clone()]).collect::<Vec<_>>();
    assert!(words(0).contains(&"missing") && !words(0).contains(&"beautiful"), "{:?}", words(0));
    assert!(words(2).contains(&"beautiful") && !words(2).contains(&"missing"), "{:?}", words(2));
}
