//! These give the builder verdicts by keyword, so that their numbers depend on no model.

use super::names::Facet;
use super::*;
use crate::analysis::{Content, Reason, Verdict};
use crate::coaching::Norms;
use crate::data::{Examples, Options, Table};

const LABELS: [(&str, &str); 4] = [("problem", "bad"), ("suggestion", "fix"), ("harsh", "idiot"), ("cites", "page")];

fn finding(text: &str) -> Finding {
    let reason = text.contains("bonjour").then_some(Reason::NotEnglish);
    let verdicts = LABELS.map(|(_, word)| match () {
        _ if reason.is_some() || text.contains("maybe") => Verdict::Unsure,
        _ if text.contains(word) || text == "No" => Verdict::Yes,
        _ => Verdict::No,
    });
    let content = match text {
        "" => Content::Empty,
        "No" => Content::Bare,
        _ => Content::Specific,
    };
    let sentences = vec![(0..text.encode_utf16().count(), Finding::yeses(verdicts))];
    Finding { verdicts: verdicts.to_vec(), sentences, content, words: text.split_whitespace().count(), reason }
}

fn build(csv: &str, settings: Settings) -> Result<Report, crate::data::Error> {
    let mut builder = Builder::read(&mut Table::open(csv.as_bytes(), &Options::default())?, settings)?;
    while builder.remaining() > 0 {
        builder.add(builder.pending(3).into_iter().map(finding).collect());
    }
    Ok(builder.finish(Model { name: None, labels: LABELS.map(|(label, _)| label.to_owned()).to_vec() }))
}

fn report(csv: &str) -> Report {
    build(csv, Settings::default()).unwrap()
}

fn comparing(column: &str) -> Settings {
    Settings { compare: Some(column.to_owned()), ..Settings::default() }
}

/// `hits` comments that name a problem among `size`, each after the cells of `start`.
fn rows(start: &str, hits: usize, size: usize) -> String {
    (0..size).map(|at| format!("{start},{}\n", if at < hits { "bad" } else { "fine" })).collect()
}

fn flagged(report: &Report, test: fn(&judge::Comment) -> bool) -> Vec<u64> {
    report.comments.iter().filter(|comment| test(comment)).map(|comment| comment.entry.row).collect()
}

#[test]
fn counts_as_the_widget_does() {
    let report = report(
        "reviewer,reviewee,text\n\
         a,x,the chart is bad\na,x,The chart is BAD. bad\na,x,The  chart is bad!\n\
         a,y,the chart is bad\na,y,No\na,y,\na,y,bad idiot\na,y,maybe bad\na,y,bonjour bad\na,y,fix page 2\n",
    );
    let total = &report.total;
    assert_eq!((total.boxes, total.written, total.judged, total.bare), (10, 9, 8, 1));
    // Row 4 repeats row 2 in one review. Row 5 repeats it in another, which keeps its credit.
    assert_eq!(flagged(&report, |comment| comment.labels.contains(&0)), [2, 3, 5]);
    assert_eq!(total.labels, [3, 1, 1, 1]);
    assert_eq!(flagged(&report, |comment| comment.copied), [2, 4, 5]);
}

#[test]
fn two_reviewers_copy_only_if_the_text_is_long() {
    let long = "one two three four five six seven eight nine ten eleven twelve";
    let report = report(&format!("reviewer,text\na,I like this essay\nb,I like this essay\na,{long}\nb,{long}\n"));
    assert_eq!(report.copies, [[2, 3]]);
}

#[test]
fn takes_each_questions_highest_score_as_its_top_and_skips_tick_boxes() {
    let csv =
        "question,score,text\nq1,10,fine\nq1,4,fine\nq1,4,bad\nq1,5,fine\nq2,4,fine\nq2,1,\nq2,1,No\nq3,0,\nq3,1,\n";
    assert_eq!(flagged(&report(csv), |comment| comment.unexplained), [3, 7, 8]);
    assert!(report(csv).html().contains("highest score stands in"));

    let stated = "score,max score,text\n4,10,fine\n4,5,fine\n1,2,fine\n";
    assert_eq!(flagged(&report(stated), |comment| comment.unexplained), [2]);
    assert!(!report(stated).html().contains("highest score stands in"));
    let from_one = build(stated, Settings { min_score: Some(1.0), ..Settings::default() }).unwrap();
    assert_eq!(flagged(&from_one, |comment| comment.unexplained), [2, 4]);
}

/// On x the others name a problem in 4 of 8 comments, and on y in 0 of 2. At those shares a's 4 and 2 comments would
/// name 2, a third, where a names 5. The third's variance is that of 6² / (4²/8 + 2²/2) = 9 comments. Wilson gives
/// 0.4365 to 0.9699 for 5/6 and 0.1206 to 0.6458 for 3/9, so the gap of 0.5 reaches down by √(0.3968² + 0.3125²).
#[test]
fn compares_a_reviewer_with_others_on_the_same_work() {
    let works = [("a,x,1", 4, 4), ("b,x,1", 3, 4), ("c,x,1", 1, 4), ("a,y,1", 1, 2), ("b,y,1", 0, 2)];
    let alone = [("a,x,2", 9, 9), ("d,z,1", 3, 3)];
    let csv: String = works.iter().chain(&alone).map(|&(start, hits, size)| rows(start, hits, size)).collect();
    let standings = report(&format!("reviewer,reviewee,round,text\n{csv}")).standings();

    let a = standings[0];
    assert_eq!((a.own.hits, a.own.size, a.expected, a.others().size), (5.0, 6.0, 2.0, 9.0));
    let gap = a.gap().unwrap();
    assert_eq!([gap.value, gap.low, gap.high].map(|end| format!("{end:.3}")), ["0.500", "-0.005", "0.753"]);
    assert_eq!(standings[3].gap(), None);
}

#[test]
fn drawing_weak_work_earns_no_standing() {
    let csv = [rows("a,weak", 9, 10), rows("b,weak", 9, 10), rows("c,strong", 1, 10), rows("d,strong", 1, 10)].concat();
    let standings = report(&format!("reviewer,reviewee,text\n{csv}")).standings();
    assert!(standings.iter().all(|standing| standing.gap().unwrap().value.abs() < 1e-12));
}

/// Each section's reviewers have shares 0.1 apart, a variance of 0.01, so the margin is 4.3027 × √(2 × 0.01 / 3).
#[test]
fn contrasts_groups_by_reviewer_against_the_first_name() {
    let reviewers = [("a,s10", 60), ("b,s10", 70), ("c,s10", 80), ("d,s9", 30), ("e,s9", 40), ("f,s9", 50), ("g,", 0)];
    let csv: String = reviewers.map(|(start, hits)| rows(start, hits, 100)).concat();
    let report = build(&format!("reviewer,section,text\n{csv}"), comparing("section")).unwrap();
    let [first, second] = &report.contrasts(0)[..] else { panic!("two groups") };
    assert_eq!((first.total.hits, first.reviewers, first.difference), (120.0, Some(3), None));
    let gap = second.difference.unwrap();
    assert_eq!([gap.value, gap.low, gap.high].map(|end| format!("{end:.3}")), ["0.300", "-0.051", "0.651"]);
    assert!(report.html().contains("this could be chance") && report.html().contains("100 rows with no group"));

    let unnamed = build(&format!("who,section,text\n{csv}"), comparing("section")).unwrap();
    assert!(unnamed.contrasts(0)[1].difference.unwrap().excludes_zero());
    assert!(unnamed.html().contains("cannot be clustered"));
}

#[test]
fn refuses_to_compare_one_group_or_a_crowd() {
    let crowd: String = (0..21).map(|at| format!("{at},fine\n")).collect();
    for (rows, cause) in [("a,fine\n", "has 1;"), (&crowd, "has 21;")] {
        let error = build(&format!("section,text\n{rows}"), comparing("section")).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn norms_are_medians_over_reviews() {
    let csv = [rows("a,x", 1, 4), rows("a,y", 1, 2), rows("b,x", 10, 10), "b,y,\n".to_owned()].concat();
    let json = report(&format!("reviewer,reviewee,text\n{csv}")).norms_json().unwrap();
    assert_eq!(Norms::from_json(&json).unwrap(), Norms::new(3, 16, 0.5, 0.0));
}

#[test]
fn the_reviewers_csv_has_counts_and_defuses_names() {
    let report =
        report("reviewer,reviewee,score,text\ns10,x,5,bad so fix\ns10,x,1,\n=cmd|calc,x,5,No\ns9,y,5,bonjour\n");
    let expected = "\u{feff}reviewer,reviews,comments,blank,unreadable,words,problem,suggestion,harsh,cites,bare,\
        stock_phrase,low_score_no_problem,copied,shared_comments,shared_problem,shared_problem_expected\n\
        '=cmd|calc,1,1,0,0,1,0,0,0,0,1,0,0,0,1,0,1.0\n\
        s9,1,1,0,1,1,0,0,0,0,0,0,0,0,0,0,0.0\n\
        s10,1,1,1,0,3,1,1,0,0,0,0,1,0,1,1,0.0\n";
    assert_eq!(report.reviewers_csv().unwrap(), expected);
}

#[test]
fn markup_in_any_cell_stays_text() {
    let attack = "</script><img src=x onerror=alert(1)><!--";
    let csv = format!("reviewer,reviewee,question,round,{attack},text\n{}\na,a,a,a,a,a\n", [attack; 6].join(","));
    let options = Options { html: crate::data::Html::Never, ..Options::default() };
    let settings = Settings { source: attack.to_owned(), title: Some(attack.to_owned()), ..comparing(attack) };
    let mut builder = Builder::read(&mut Table::open(csv.as_bytes(), &options).unwrap(), settings).unwrap();
    builder.add(builder.pending(2).into_iter().map(finding).collect());
    let model = Model { name: Some(attack.to_owned()), labels: (0..4).map(|at| format!("{attack}{at}")).collect() };
    let html = builder.finish(model).html();
    assert!(html.contains("&lt;/script&gt;&lt;img") && html.contains("\\u003c/script>\\u003cimg"));
    assert!(!html.contains("<img") && !html.contains("<!--"));
    assert_eq!(html.matches("</script").count(), html.matches("<script").count());
}

#[test]
fn a_class_with_nothing_to_judge_still_has_a_page() {
    let csv = "reviewer,reviewee,section,score,text\na,x,1,1,\nb,x,2,,bonjour\n";
    let html = build(csv, comparing("section")).unwrap().html();
    assert!(html.contains("leave out 1 comment") && !html.contains("NaN"));
}

#[test]
fn says_when_an_export_holds_more_than_peer_reviews() {
    let reviews = "Reviewer,Comment\nRound 1 - ReviewResponseMap,---\na,fine\n";
    assert!(!report(reviews).html().contains("other kinds"));
    let mixed = report(&format!("{reviews}Round Nil - FeedbackResponseMap,---\nb,thanks\n"));
    assert!(mixed.html().contains("1 row of other kinds"));
}

#[test]
fn a_sample_follows_its_seed_and_holds_each_readable_text_once() {
    let texts: String = (0..60).map(|at| format!("q{},comment {}\n", at % 50, at % 50)).collect();
    let report = report(&format!("question,text\n{texts}q,No\nq,\nq,bonjour\n"));
    let sample = report.sample(1, 1000);
    assert_eq!(sample.len(), 50);
    assert!(sample.iter().all(|each| each.text.strip_prefix("comment ") == each.question.unwrap().strip_prefix('q')));
    assert_eq!(report.sample(1, 10), sample[..10]);
    assert_ne!(report.sample(2, 10), sample[..10]);

    // Each comment should lead 40 of 2,000 samples, give or take 6.
    let mut leads = vec![0; report.class.names(Facet::Question).list.len() - 1];
    (0..2000).for_each(|seed| leads[report.sample(seed, 1)[0].text[8..].parse::<usize>().unwrap()] += 1);
    assert!(leads.iter().all(|count| (15..=70).contains(count)), "{leads:?}");
}

fn tagged(text: &str, tags: &[(&str, bool)]) -> Tagged {
    Tagged { text: text.to_owned(), tags: tags.iter().map(|&(label, yes)| (label.to_owned(), yes)).collect() }
}

#[test]
fn agreement_counts_decided_verdicts_once_each() {
    let report = report("text\nbad a\nbad a\nbad b\nfine a\nfine b\nmaybe\n");
    let answers =
        [("bad a", true), ("bad b", false), ("fine a", false), ("fine b", true), ("maybe", true), ("elsewhere", true)];
    let [problem] = &report.agreement(&answers.map(|(text, yes)| tagged(text, &[("problem", yes)])))[..] else {
        panic!("one label has tags")
    };
    assert_eq!((problem.tagged, problem.unsure, problem.agreed, problem.missed, problem.extra), (5, 1, 2, 1, 1));
    assert_eq!(problem.share, stats::Share::new(2, 4).wilson());
}

#[test]
fn tags_are_defused_and_read_back_for_training() {
    let all = [
        tagged("=cmd|' /C calc'!A0", &[("problem", false)]),
        tagged("skipped", &[]),
        tagged("Très \"bien\",\nmerci", &[("problem", true), ("suggestion", false)]),
    ];
    let csv = Tagged::csv(&all);
    assert!(csv.starts_with("\u{feff}text,problem,suggestion\n'=cmd"), "{csv}");
    let examples = Examples::read(&mut Table::open(csv.as_bytes(), &Options::default()).unwrap(), &[]).unwrap();
    let tags = examples.rows.iter().map(|row| row.tags.iter().map(|votes| votes.and_then(|votes| votes.label)));
    assert_eq!(tags.flatten().collect::<Vec<_>>(), [Some(false), None, Some(true), Some(false)]);
    assert_eq!(examples.rows[1].text, all[2].text);
}
