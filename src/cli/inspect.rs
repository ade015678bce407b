//! `peerhint inspect`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use peerhint::Detector;
use peerhint::evaluate::StrongestTerms;
use peerhint::file::{Level, ModelFile};
use peerhint::rubric::Scorer;

use super::model;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  peerhint inspect course.phm\n  peerhint inspect default --json")]
pub struct Args {
    /// A model file, or a built-in model: "default" or "svm"
    #[arg(default_value = "default")]
    model: PathBuf,
    /// Print the header, and a linear model's strongest terms, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let bytes = model::read(&args.model)?;
    // A file that no command could use is reported, not described.
    let usable = |file: ModelFile<'_>| {
        if file.header.criteria.is_empty() {
            Detector::from_bytes(&bytes).map(drop)
        } else {
            Scorer::from_bytes(&bytes).map(drop)
        }
    };
    let file = ModelFile::open(&bytes).and_then(usable).and_then(|()| ModelFile::open(&bytes));
    let file = file.with_context(|| args.model.display().to_string())?;
    let header = &file.header;
    let terms =
        header.labels.iter().enumerate().filter_map(|(at, label)| Some((&label.name, StrongestTerms::of(&file, at)?)));
    if args.json {
        let mut json = serde_json::to_value(header)?;
        json["strongest_terms"] = serde_json::to_value(terms.collect::<std::collections::BTreeMap<_, _>>())?;
        return super::print_json(&json);
    }
    let weights =
        file.matrix_names().filter_map(|name| file.shape(name)).map(|[rows, columns]| rows * columns).sum::<usize>();
    let mut out = String::new();
    writeln!(out, "{:12}{}\n{:12}{}", "method", header.method, "format", header.format)?;
    writeln!(out, "{:12}{weights} weights in {} bytes", "size", bytes.len())?;
    for label in &header.labels {
        writeln!(out, "{:12}{} (unsure from {:.2} to {:.2})", "label", label.name, label.no_below, label.yes_above)?;
    }
    for criterion in &header.criteria {
        let levels: Vec<_> = criterion.levels.iter().map(Level::to_string).collect();
        let shares: Vec<_> = criterion.shares.iter().map(|(method, share)| format!("{method} {share:.2}")).collect();
        writeln!(out, "{:12}{} ({}), by {}", "criterion", criterion.name, levels.join(", "), shares.join(", "))?;
    }
    for (key, value) in &header.provenance {
        writeln!(out, "{key:11} {value}")?;
    }
    for (label, StrongestTerms { positive, negative }) in terms {
        writeln!(out, "\nStrongest terms for and against {label}")?;
        let cell = |term: Option<&(String, f32)>| {
            term.map(|(term, weight)| format!("{weight:+6.2} {term}")).unwrap_or_default()
        };
        for at in 0..positive.len().max(negative.len()) {
            writeln!(out, "  {:30}{}", cell(positive.get(at)), cell(negative.get(at)))?;
        }
    }
    super::print(&out)
}
