//! `peerhint train`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use burn::tensor::Device;
use peerhint::Detector;
use peerhint::data::Examples;
use peerhint::evaluate::{evaluate, outcomes};
use peerhint::train::{self, METHODS, Method, Options, Setting, Trained};

use super::evaluate::table;
use super::input::{self, ReadArgs};
use super::output::{self, Output};
use super::training::{Preparation, Sources, describe, public_name, setting};
use super::{model, progress};

const EXAMPLES: &str = "\
Examples:
  peerhint train tags.csv -o course.phm
  peerhint train Tags.csv --deployment 1=problem --unanimous --method svm -o svm.phm
  peerhint train tags.csv --method han --vectors glove.6B.100d.txt --set epochs=12 -o han.phm
  peerhint train tags.csv --method encoder -o teacher.phm
  peerhint train tags.csv --teacher teacher.phm --unlabelled more.csv -o student.phm";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = long_help())]
pub struct Args {
    /// Files of tagged comments. A label may be missing from some rows or files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// One of the methods that --help lists [default: adapt the default model, or svm if the comments are not English]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// A column to learn; may be repeated [default: problem, suggestion, praise and harsh, where present]
    #[arg(long = "label", value_name = "COLUMN", value_delimiter = ',')]
    labels: Vec<String>,
    /// Adapt a HAN, such as "default", instead of starting afresh. It keeps its labels and gains any new ones
    #[arg(long, value_name = "MODEL", conflicts_with = "vectors")]
    from: Option<PathBuf>,
    /// A model whose probabilities become soft targets; several are averaged
    #[arg(long = "teacher", value_name = "MODEL")]
    teachers: Vec<PathBuf>,
    /// A file of more comments for the teacher to label; may be repeated
    #[arg(long, value_name = "FILE", requires = "teachers")]
    unlabelled: Vec<PathBuf>,
    /// Change one of the method's settings, which --help lists; may be repeated
    #[arg(long = "set", value_name = "NAME=NUMBER", value_delimiter = ',', value_parser = setting)]
    settings: Vec<(String, f64)>,
    /// Save a long run's state beside the model this often. The same command resumes from it
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    checkpoint_every: u64,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    read: ReadArgs,
}

fn long_help() -> String {
    let methods: Vec<_> = METHODS.iter().map(|method| (method, describe(method.own_settings()))).collect();
    let mut help = "Methods and their settings:\n".to_owned();
    for alike in methods.chunk_by(|a, b| a.1 == b.1) {
        help.extend(alike.iter().map(|(method, _)| format!("  {}: {}\n", method.name, method.about)));
        help += &alike[0].1;
    }
    format!("{help}  any method\n{}\n{EXAMPLES}", describe(Setting::DISTILLATION.iter()))
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!input::is_standard_stream(&args.output), "a model is binary; give -o a file name");
    let vectors = args.sources.vectors.iter().map(Path::new);
    let inputs: Vec<_> = [&args.files, &args.unlabelled, &args.teachers]
        .into_iter()
        .flatten()
        .chain(&args.from)
        .map(PathBuf::as_path)
        .chain(vectors)
        .collect();
    let mut out = Output::create(Some(&args.output), &inputs)?;

    let mut examples = args.read.examples(&args.files, &args.labels)?;
    args.preparation.apply(&mut examples, args.sources.seed)?;
    let (method, from) = args.plan(&examples)?;
    let base = from.map(model::read).transpose()?;
    let before =
        from.zip(base.as_deref()).map(|(path, bytes)| model::open(path, bytes, &Device::flex())).transpose()?;
    let device = args.sources.device.open()?;
    let teachers =
        args.teachers.iter().map(|path| model::open(path, &model::read(path)?, &device)).collect::<Result<Vec<_>>>()?;
    let unlabelled = args.unlabelled.iter().map(|path| args.read.texts(path)).collect::<Result<Vec<_>>>()?.concat();
    let checkpoint = args.output.with_added_extension("checkpoint");
    let options = Options {
        method,
        seed: args.sources.seed,
        settings: &args.settings,
        vectors: args.sources.vectors.as_deref(),
        encoder: args.sources.encoder.as_deref(),
        teachers: &teachers,
        unlabelled: &unlabelled,
        base: base.as_deref(),
        checkpoint: Some((checkpoint.clone(), Duration::from_secs(args.checkpoint_every))),
        provenance: args.provenance(method, from),
        device: Some(device),
        ..Options::default()
    };
    let trained = train::train(&examples, &options, &progress::Bar::new())?;

    out.write_all(&trained.file)?;
    out.commit()?;
    if checkpoint.is_file() {
        std::fs::remove_file(&checkpoint).with_context(|| format!("cannot remove {}", checkpoint.display()))?;
    }
    output::note(format_args!("wrote {} ({method}, {} bytes)", args.output.display(), trained.file.len()));
    super::print(&results(&trained, before.as_ref(), &examples)?)
}

impl Args {
    /// The method, and the model to adapt. On a course's few tags nothing comes near the adapted default.
    fn plan(&self, examples: &Examples) -> Result<(&str, Option<&Path>)> {
        let plan = match (&self.method, &self.from) {
            (Some(method), from) => (method.as_str(), from.as_deref()),
            (None, Some(from)) => ("han", Some(from.as_path())),
            (None, None) if self.sources.vectors.is_some() || !self.teachers.is_empty() => ("han", None),
            (None, None) if self.sources.encoder.is_some() => ("encoder", None),
            (None, None) if train::is_english(examples) => ("han", Some(Path::new("default"))),
            (None, None) => ("svm", None),
        };
        ensure!(
            Method::named(plan.0)?.reads_word_vectors() || self.sources.vectors.is_none(),
            "{} reads no --vectors",
            plan.0
        );
        Ok(plan)
    }

    fn provenance(&self, method: &str, from: Option<&Path>) -> BTreeMap<String, String> {
        let names = |paths: &[PathBuf]| paths.iter().map(|path| public_name(path)).collect::<Vec<_>>().join(", ");
        let source =
            self.sources.vectors.as_deref().or(self.sources.encoder.as_deref()).unwrap_or(train::DEFAULT_ENCODER);
        let pretrained = match from {
            Some(from) => public_name(from),
            None if Method::named(method).is_ok_and(|method| !method.is_pretrained()) => String::new(),
            None if Path::new(source).exists() => public_name(Path::new(source)),
            None => source.to_owned(),
        };
        let notes = [
            ("data", names(&self.files)),
            ("unlabelled", names(&self.unlabelled)),
            ("teachers", names(&self.teachers)),
            ("pretrained", pretrained),
        ];
        notes.into_iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

fn results(trained: &Trained, before: Option<&Detector>, examples: &Examples) -> Result<String> {
    let after = evaluate(&trained.labels, &trained.held_out, examples);
    if after.is_empty() {
        return Ok("There are too few comments to hold any out, so the model is unmeasured.".to_owned());
    }
    let Some(before) = before else { return Ok(format!("On held-out comments:\n{}", table(&after))) };
    let all = outcomes(before, examples)?;
    let held_out: Vec<_> = trained.held_out.iter().map(|outcome| all[outcome.row].clone()).collect();
    let before = evaluate(before.labels(), &held_out, examples);
    let before = if before.is_empty() { "the model had none of these labels\n".to_owned() } else { table(&before) };
    Ok(format!("On held-out comments, before:\n{before}\nAnd after:\n{}", table(&after)))
}
