//! Label columns and tag exports.

use peerhint::data::{Error, Examples, Options, Table, Votes, Zero};

use super::{assert_says, export};

fn examples(file: &str, options: &Options) -> Result<Examples, Error> {
    Examples::read(&mut Table::open(file.as_bytes(), options)?, &[])
}

fn labels(cells: &[&str], zero: Option<Zero>) -> Result<Vec<Option<bool>>, Error> {
    let file = format!("text;PROBLEM\n{}", cells.iter().map(|cell| format!("Words;{cell}\n")).collect::<String>());
    let rows = examples(&file, &Options { zero, ..Options::default() })?.rows;
    Ok(rows.iter().map(|row| row.tags[0]?.label).collect())
}

#[test]
fn reads_each_spelling_of_yes_no_and_untagged() {
    for cells in
        [["1", "0", ""], ["1", "-1", "NA"], ["Yes", " no ", " "], ["TRUE", "false", "null"], ["1.0", "−1,0", ""]]
    {
        assert_eq!(labels(&cells, None).unwrap(), [Some(true), Some(false), None], "{cells:?}");
    }
}

#[test]
fn an_unknown_label_gives_its_row_and_value() {
    assert_says(labels(&["1", "maybe"], None), &["row 3", "\"maybe\"", "\"PROBLEM\""]);
    assert_says(labels(&["2"], None), &["row 2", "\"2\""]);
}

#[test]
fn asks_what_zero_means_beside_minus_one() {
    assert_says(labels(&["0", "-1"], None), &["0 (row 2)", "-1 (row 3)", "--zero"]);
    assert_eq!(labels(&["0", "-1"], Some(Zero::No)).unwrap(), [Some(false), Some(false)]);
    assert_eq!(labels(&["0", "-1"], Some(Zero::Untagged)).unwrap(), [None, Some(false)]);
}

#[test]
fn takes_the_only_column_of_labels_or_asks_for_one() {
    let read = |file| examples(file, &Options::default());
    assert_eq!(read("id,text,Cites\n7,a,yes\n8,b,no\n").unwrap().labels, ["cites"]);
    assert_says(read("text,cites,kind\na,1,0\n"), &["--label", "\"cites\", \"kind\""]);
    assert_says(read("text\na\n"), &["no labels"]);
}

#[test]
fn keeps_the_vote_counts_beside_a_label() {
    let rows = examples("text,problem,problem_yes,problem_no\na,1,3,0\nb,,1,1\n", &Options::default()).unwrap().rows;
    assert_eq!(
        rows.iter().map(|row| row.tags[0]).collect::<Vec<_>>(),
        [Votes::from_counts(3, 0), Votes::from_counts(1, 1)]
    );
}

fn deployments(pairs: &[(&str, &str)]) -> Options {
    Options { deployments: pairs.iter().map(|&(id, label)| (id.into(), label.into())).collect(), ..Options::default() }
}

#[test]
fn a_tag_export_gives_one_example_for_each_comment() {
    let found = examples(&export("tags.csv"), &deployments(&[("7", "problem"), ("8", "suggestion")])).unwrap();
    assert_eq!(found.labels, ["problem", "suggestion"]);
    assert_eq!(found.rows[0].text, "The axes have no labels.");
    let votes = [[(2, 0), (0, 1)], [(0, 3), (0, 0)], [(1, 1), (2, 0)], [(1, 0), (0, 0)]];
    let votes = votes.map(|row| row.map(|(yes, no)| Votes::from_counts(yes, no)));
    assert_eq!(found.rows.into_iter().map(|row| row.tags).collect::<Vec<_>>(), votes);
}

#[test]
fn a_tag_export_needs_its_deployments_named() {
    assert_says(examples(&export("tags.csv"), &Options::default()), &["7=problem", "--deployment", "\"7\", \"8\""]);
    assert_says(
        examples(&export("tags.csv"), &deployments(&[("1", "problem")])),
        &["deployment \"1\"", "\"7\", \"8\""],
    );
}

#[test]
fn a_tagger_has_one_vote_on_a_comment_however_it_is_spaced() {
    let file = "user_id,tag_prompt_deployment_id,comments,value\n1,7,No title,1\n1,7,No\u{a0} title,1\n2,7,No title,1\n2,7,No title,-1\n";
    let mut table = Table::open(file.as_bytes(), &deployments(&[("7", "problem")])).unwrap();
    assert_eq!(Examples::read(&mut table, &[]).unwrap().rows[0].tags, [Votes::from_counts(1, 0)]);
    assert_eq!((table.counts().read, table.counts().skipped()), (1, 3));
}

#[test]
fn merging_unites_the_labels() {
    let parts = ["text,problem,problem_yes,problem_no\na,,1,2\n", "text,praise\nb,1\n"];
    let merged = Examples::merge(parts.map(|file| examples(file, &Options::default()).unwrap()).into());
    assert_eq!(merged.labels, ["problem", "praise"]);
    assert_eq!(merged.rows[0].tags, [Votes::from_counts(1, 2), None]);
    assert_eq!(merged.rows[1].tags, [None, Some(Votes { yes: 0, no: 0, label: Some(true) })]);
}
