//! `peerhint evaluate`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use peerhint::data::Examples;
use peerhint::evaluate::{Confusion, Evaluation, Intervals, Metrics, evaluate, outcomes, plot};

use super::input::{self, ReadArgs};
use super::model::ModelArgs;
use super::output::Output;

#[derive(clap::Args)]
#[command(after_help = "\
Agreed rows have two or more votes, all the same. A probability over one half counts as yes; \"decided\" is the
accuracy of the verdicts that are not unsure.

Examples:
  peerhint evaluate tags.csv
  peerhint evaluate tags.csv --model course.phm --json --plot reliability.svg")]
pub struct Args {
    /// Tagged comments that the model was not trained on
    file: PathBuf,
    /// Evaluate only this label; may be repeated [default: each of the model's labels that has a column]
    #[arg(long = "label", value_name = "COLUMN", value_delimiter = ',')]
    labels: Vec<String>,
    /// Write a reliability plot: how often comments are tagged yes, against the probability that they were given
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let inputs: Vec<_> = args.model.path().into_iter().chain([args.file.as_path()]).collect();
    let plot = args.plot.as_deref().map(|path| Output::create(Some(path), &inputs)).transpose()?;
    let detector = args.model.load()?;
    let known = detector.labels().join(", ");
    for label in &args.labels {
        ensure!(detector.labels().contains(label), "the model has no label {label:?}. It has: {known}");
    }
    let examples = match args.labels.as_slice() {
        [] => {
            let mut table = args.read.table(&args.file)?;
            let examples = Examples::read(&mut table, detector.labels()).with_context(|| input::name(&args.file))?;
            input::note_counts(&args.file, &table);
            examples
        }
        labels => args.read.examples(std::slice::from_ref(&args.file), labels)?,
    };
    let evaluations = evaluate(detector.labels(), &outcomes(&detector, &examples)?, &examples);
    ensure!(!evaluations.is_empty(), "{} has no tags for any of the model's labels: {known}", args.file.display());
    if let Some(mut out) = plot {
        out.write_all(plot::reliability(&evaluations).as_bytes())?;
        out.commit()?;
    }
    if !args.json {
        return super::print(&(table(&evaluations) + &evaluations.iter().map(details).collect::<String>()));
    }
    let mut by_label = serde_json::Map::new();
    for evaluation in &evaluations {
        let mut json = serde_json::to_value(evaluation)?;
        json["intervals"] = serde_json::to_value(evaluation.intervals())?;
        by_label.insert(evaluation.label.clone(), json);
    }
    super::print_json(&serde_json::json!({ "labels": by_label }))
}

/// A label's confusion matrix and intervals.
fn details(evaluation: &Evaluation) -> String {
    let (Confusion { true_yes, false_yes, false_no, true_no }, Intervals { accuracy, f1, auc }) =
        (evaluation.all.confusion, evaluation.intervals());
    let range = |interval: Option<[f64; 2]>, scale: f64, digits: usize| {
        interval.map_or("-".to_owned(), |[low, high]| format!("{:.digits$} to {:.digits$}", scale * low, scale * high))
    };
    let lines = [
        format!("\n{:12}{:>10}{:>10}   95% intervals", evaluation.label, "said yes", "said no"),
        format!("  tagged yes{true_yes:>10}{false_no:>10}   accuracy {}", range(accuracy, 100.0, 1)),
        format!("  tagged no {false_yes:>10}{true_no:>10}   F1 {}, AUC {}\n", range(f1, 100.0, 1), range(auc, 1.0, 3)),
    ];
    lines.join("\n")
}

pub fn table(evaluations: &[Evaluation]) -> String {
    let slices = evaluations.iter().flat_map(|Evaluation { label, all, agreed, .. }| {
        std::iter::once((label.as_str(), all)).chain(agreed.iter().map(|agreed| ("  agreed rows", agreed)))
    });
    let width = slices.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let line =
        |name: &str, cells: [String; 8]| format!("{name:width$}{}\n", cells.map(|cell| format!("{cell:>10}")).concat());
    let percent = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));

    let mut table =
        line("", ["rows", "accuracy", "precision", "recall", "F1", "AUC", "unsure", "decided"].map(str::to_owned));
    for (name, &Metrics { rows, accuracy, precision, recall, f1, auc, unsure, decided_accuracy, .. }) in slices {
        let [accuracy, precision, recall, f1, unsure, decided] =
            [Some(accuracy), precision, recall, f1, Some(unsure), decided_accuracy].map(percent);
        let auc = auc.map_or("-".to_owned(), |auc| format!("{auc:.3}"));
        table += &line(name, [rows.to_string(), accuracy, precision, recall, f1, auc, unsure, decided]);
    }
    table
}
