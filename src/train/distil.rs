//! Distillation: teachers label the comments, their sentences one by one, unlabelled text, and variations of it all.

use std::fs::{self, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lessons::{Lesson, Target};
use super::settings::{Setting, Settings};
use super::{Options, Progress, bad_input, pretrained, variations};
use crate::Detector;
use crate::data::Table;
use crate::error::Result;

pub const SETTINGS: &[Setting] = &[
    Setting::real("teacher-share", 0.5, 0.0..=1.0, "with a teacher: its say in the target of a tagged comment"),
    Setting::count(
        "variations",
        0,
        0..=1_000_000,
        "with a teacher: sentences to make by swapping words for related ones",
    ),
];

/// Texts between two saves of a slow teacher's answers.
const ROUND: usize = 1024;

/// Adds the teachers' lessons, and blends their answers into the targets.
pub fn teach(
    lessons: &mut Vec<Lesson>,
    labels: &[String],
    options: &Options,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<()> {
    // An adapted model rehearses its own answers wherever there is no tag, so that it does not forget them.
    let base = options.base.map(Detector::from_bytes).transpose()?;
    let (teachers, share) = match options.teachers {
        [] => (base.as_slice(), 0.0),
        teachers => (teachers, settings.real("teacher-share")),
    };
    if teachers.is_empty() {
        return if options.unlabelled.is_empty() {
            Ok(())
        } else {
            Err(bad_input("unlabelled text needs a --teacher to label it"))
        };
    }
    if let Some(teacher) =
        options.teachers.iter().find(|teacher| !teacher.labels().iter().any(|label| labels.contains(label)))
    {
        return Err(bad_input(format!(
            "a teacher's labels ({}) include none of {}",
            teacher.labels().join(", "),
            labels.join(", ")
        )));
    }

    let mut seen: FxHashSet<_> = lessons.iter().map(|lesson| lesson.comment.wording()).collect();
    let mut add = |lessons: &mut Vec<Lesson>, new: Vec<Lesson>| {
        lessons.extend(new.into_iter().filter(|lesson| seen.insert(lesson.comment.wording())))
    };
    let unlabelled =
        options.unlabelled.iter().filter_map(|text| Lesson::new(text.clone(), labels.len(), options.seed).transpose());
    add(lessons, unlabelled.collect::<Result<_>>()?);
    if base.as_ref().is_some_and(|base| base.header().english) {
        add(lessons, rehearsal(labels.len())?);
    }
    if !options.teachers.is_empty() {
        let sentences = lessons.iter().flat_map(sentences).collect();
        add(lessons, sentences);
        let variations = variations::make(lessons, settings.count("variations"), options, progress)?;
        add(lessons, variations);
    }

    let texts: Vec<_> = lessons.iter().map(|lesson| lesson.text.as_str()).collect();
    let answers = teachers.iter().map(|teacher| answers(teacher, &texts, progress)).collect::<Result<Vec<_>>>()?;
    for (at, label) in labels.iter().enumerate() {
        let column = |teacher: &Detector| teacher.labels().iter().position(|name| name == label);
        let experts: Vec<_> =
            teachers.iter().zip(&answers).filter_map(|(teacher, answers)| Some((answers, column(teacher)?))).collect();
        for (index, lesson) in lessons.iter_mut().enumerate().filter(|_| !experts.is_empty()) {
            let answer =
                experts.iter().map(|(answers, column)| answers[index][*column]).sum::<f32>() / experts.len() as f32;
            let Target { value, weight } = lesson.tags[at];
            let share = if weight > 0.0 { share } else { 1.0 };
            lesson.targets[at] = Target { value: share * answer + (1.0 - share) * value, weight: weight.max(1.0) };
        }
    }
    Ok(())
}

/// Varied comments for an adapted model to rehearse. A course's own may hold no insult, say, to remind it of.
fn rehearsal(labels: usize) -> Result<Vec<Lesson>> {
    let written = Table::open(&include_bytes!("../../corpus/train/general.csv")[..], &Default::default());
    let rows = written.expect("the corpus is a clean file").flatten().step_by(3);
    rows.filter_map(|row| Lesson::new(row.text().into_owned(), labels, 0).transpose()).collect()
}

fn sentences(lesson: &Lesson) -> impl Iterator<Item = Lesson> {
    let comment = &lesson.comment;
    comment
        .sentences()
        .iter()
        .filter_map(|tokens| lesson.derive(lesson.text[comment.source(tokens.clone())].to_owned()))
}

/// A teacher's probabilities for each text.
fn answers(teacher: &Detector, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Vec<f32>>> {
    let mut book = AnswerBook::open(teacher);
    let new: Vec<_> = texts.iter().copied().filter(|text| !book.answers.contains_key(&key(text))).collect();
    for (round, texts) in new.chunks(ROUND).enumerate() {
        progress.advance("asking the teacher", (round * ROUND) as f64 / new.len() as f64);
        let scores = texts.par_chunks(32).map(|texts| teacher.score_all(texts)).collect::<Result<Vec<_>>>()?;
        book.record(
            texts
                .iter()
                .zip(scores.iter().flatten())
                .map(|(text, score)| (key(text), score.labels.iter().map(|result| result.probability).collect())),
        );
    }
    Ok(texts.iter().map(|text| book.answers[&key(text)].clone()).collect())
}

fn key(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A teacher's answers by hash of the text. An encoder's take minutes, so they are kept in the cache folder, and a
/// second student or a resumed run does not ask again. Without a writable cache they are simply not kept.
struct AnswerBook {
    answers: FxHashMap<u64, Vec<f32>>,
    file: Option<fs::File>,
}

impl AnswerBook {
    fn open(teacher: &Detector) -> Self {
        let name = format!("{:016x}.bin", key(&format!("{} {:?}", env!("CARGO_PKG_VERSION"), teacher.header())));
        let folder = pretrained::cache_folder("answers").ok().filter(|_| teacher.header().method == "encoder");
        let path = folder.map(|folder| folder.join(name));
        let bytes = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let size = 8 + 4 * teacher.labels().len();
        let records = bytes.chunks_exact(size).filter_map(<[u8]>::split_first_chunk);
        let answers = records.map(|(key, rest)| {
            (u64::from_le_bytes(*key), rest.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
        });
        let file = path.and_then(|path| OpenOptions::new().create(true).append(true).open(path).ok());
        // A run that was killed can leave part of a record.
        Self {
            answers: answers.collect(),
            file: file.filter(|file| file.set_len((bytes.len() / size * size) as u64).is_ok()),
        }
    }

    fn record(&mut self, answers: impl Iterator<Item = (u64, Vec<f32>)>) {
        let mut bytes = Vec::new();
        for (key, answer) in answers {
            bytes.extend(key.to_le_bytes().into_iter().chain(answer.iter().flat_map(|value| value.to_le_bytes())));
            self.answers.insert(key, answer);
        }
        self.file.take_if(|file| file.write_all(&bytes).is_err());
    }
}
