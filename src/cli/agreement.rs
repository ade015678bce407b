//! `peerhint agreement`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use peerhint::data::{Agreement, Outlier, Tags};

use super::input::{self, ReadArgs};

#[derive(clap::Args)]
#[command(after_help = "\
Alpha is 1 when taggers always agree and 0 when they agree no more than by chance. Rows with the same text are one
comment, and only comments that two or more taggers share count.

Examples:
  peerhint agreement Tags.csv --deployment 1=problem,2=suggestion
  peerhint agreement ratings.xlsx --tagger Rater --label problem --json")]
pub struct Args {
    /// Expertiza's tag export, or any file with a row for each tagger of each comment
    #[arg(value_name = "TAGS")]
    file: PathBuf,
    /// Measure only this label; may be repeated [default: every deployment, or the usual label columns]
    #[arg(long = "label", value_name = "COLUMN", value_delimiter = ',')]
    labels: Vec<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let name = input::name(&args.file);
    let mut table = args.read.table(&args.file)?;
    let tags = Tags::read(&mut table, &args.labels).with_context(|| name.clone())?;
    input::note_counts(&args.file, &table);
    input::require_labels(&args.labels, [(args.file.as_path(), &table, tags.labels.as_slice())])?;
    let agreements = tags.agreement();
    ensure!(
        agreements.iter().any(|agreement| agreement.shared_comments > 0),
        "{name}: no comment has tags from two taggers, so there is no agreement to measure"
    );
    if !args.json {
        return super::print(&describe(&agreements)?);
    }
    let by_label = agreements.iter().map(|agreement| Ok((agreement.label.clone(), serde_json::to_value(agreement)?)));
    super::print_json(&serde_json::json!({ "labels": by_label.collect::<Result<serde_json::Map<_, _>>>()? }))
}

fn describe(agreements: &[Agreement]) -> Result<String> {
    let width = agreements.iter().map(|agreement| agreement.label.chars().count()).max().unwrap_or(0);
    let line =
        |name: &str, cells: [String; 6]| format!("{name:width$}{}\n", cells.map(|c| format!("{c:>10}")).concat());
    let mut out = line("", ["alpha", "agreement", "comments", "shared", "tags", "taggers"].map(str::to_owned));
    for it in agreements {
        let [comments, shared, tags, taggers] =
            [it.comments, it.shared_comments, it.tags, it.taggers].map(|count| count.to_string());
        out += &line(&it.label, [decimal(it.alpha), percent(it.observed), comments, shared, tags, taggers]);
    }
    for it in agreements {
        write!(out, "\n{}: ", it.label)?;
        match (it.alpha, it.outliers.as_slice()) {
            (None, _) if it.shared_comments == 0 => writeln!(out, "no comment has two taggers.")?,
            (None, _) => writeln!(out, "all tags on shared comments are the same, which leaves alpha undefined.")?,
            (_, []) => writeln!(out, "no tagger stands apart from the rest.")?,
            (_, outliers) => {
                let (usual, alpha) = (percent(it.disagreement), decimal(it.alpha_without_outliers));
                writeln!(out, "{usual} of tags go against the other taggers' majority. These taggers often do:")?;
                for outlier @ Outlier { tagger, compared, differing } in outliers {
                    let (share, tagger) = (percent(Some(outlier.share())), tagger.replace('\n', " "));
                    writeln!(out, "  {share:>6}  {differing:>4} of {compared:<4}  tagger {tagger}")?;
                }
                writeln!(out, "  Without them, alpha is {alpha}.")?;
            }
        }
    }
    Ok(out)
}

fn decimal(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.3}"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}
