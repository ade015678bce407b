//! `peerhint check`

use std::fmt::Write;
use std::io::Read;

use anyhow::{Context, Result};
use peerhint::text::MAX_CHARS;
use peerhint::{Analysis, LabelResult, Reason, Verdict};
use serde_json::{Map, Value, json};

use super::model::ModelArgs;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  peerhint check \"The argument is clear, but the chart has no title.\"
  peerhint check --json --model course.phm - < comment.txt")]
pub struct Args {
    /// The comment, as plain text; "-" reads standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Print the analysis as JSON, in the form that the JavaScript API gives
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let detector = args.model.load()?;
    let text = if args.text == "-" { standard_input()? } else { args.text };
    let analysis = detector.analyze(&text)?;
    if args.json {
        super::print_json(&to_json(&analysis, &text, detector.labels()))
    } else {
        super::print(&describe(&analysis, &text, detector.labels())?)
    }
}

/// Reads just enough beyond the limit for the detector to refuse it.
fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    let decoded = encoding_rs_io::DecodeReaderBytes::new(std::io::stdin());
    decoded.take(4 * MAX_CHARS as u64 + 8).read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn describe(analysis: &Analysis, text: &str, labels: &[String]) -> Result<String> {
    let mut out = String::new();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    for (label, result) in labels.iter().zip(&analysis.labels) {
        writeln!(out, "{label:width$}  {:6}  {:.2}", result.verdict.as_str(), result.probability)?;
    }
    match analysis.reason {
        Some(Reason::NotEnglish) => {
            writeln!(out, "\nThis does not look like English, which is all that the model reads.")?
        }
        Some(Reason::Gibberish) => writeln!(out, "\nThis does not look like words.")?,
        None => {}
    }
    for sentence in
        analysis.sentences.iter().filter(|sentence| sentence.labels.iter().any(|result| result.verdict == Verdict::Yes))
    {
        writeln!(out, "\n{}", &text[sentence.span.clone()])?;
        for (label, words) in labels.iter().zip(&sentence.evidence).filter(|(_, words)| !words.is_empty()) {
            writeln!(
                out,
                "  {label}: {}",
                words.iter().map(|word| &text[word.clone()]).collect::<Vec<_>>().join(", ")
            )?;
        }
    }
    Ok(out)
}

fn to_json(analysis: &Analysis, text: &str, labels: &[String]) -> Value {
    let by_label = |values: &mut dyn Iterator<Item = Option<Value>>| -> Map<_, _> {
        labels.iter().zip(values).filter_map(|(label, value)| Some((label.clone(), value?))).collect()
    };
    let results = |results: &[LabelResult]| by_label(&mut results.iter().map(|result| Some(json!(result))));
    let mut offsets = peerhint::text::Utf16::new(text);
    let sentences = analysis.sentences.iter().map(|sentence| {
        let span = offsets.span(&sentence.span);
        let mut spans =
            |words: &Vec<_>| (!words.is_empty()).then(|| words.iter().map(|word| json!(offsets.span(word))).collect());
        let evidence = by_label(&mut sentence.evidence.iter().map(&mut spans));
        json!({ "start": span.start, "end": span.end, "labels": results(&sentence.labels), "evidence": evidence })
    });
    let mut json = json!({
        "labels": results(&analysis.labels),
        "sentences": sentences.collect::<Vec<_>>(),
        "marked": by_label(&mut analysis.marked.iter().map(|index| index.map(Value::from))),
        "content": analysis.content,
        "words": analysis.words,
    });
    if let Some(reason) = analysis.reason {
        json["reason"] = json!(reason);
    }
    json
}
