//! One method, or `auto`'s stack of them, fitted to some of the texts on each criterion.

use burn::tensor::Device;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::linear::{self, FOLDS, Sample};
use super::neural::Neural;
use super::shards::Lesson;
use super::space::{write_grams, write_topics};
use super::{Method, Trainer, cuts, splits, stack};
use crate::error::Result;
use crate::file::{Criterion, Header, Matrix, ModelFile, Precision, Writer};
use crate::models::store::Stored;
use crate::ops::add_scaled;
use crate::rubric::lexicon::Lexicon;
use crate::rubric::member::Design;
use crate::rubric::model::member_name;
use crate::rubric::space::{GRAMS, Kind, Space};
use crate::train::{bad_input, rng};

pub struct Fit<'a> {
    pub trainer: &'a Trainer<'a>,
    pub method: &'static Method,
    pub members: Vec<&'static Method>,
    pub texts: &'a [usize],
    /// The width of the embeddings, if a member reads them.
    pub embedding: Option<usize>,
}

/// The training texts as the members read them, in the order of [`Fit::texts`].
struct Inputs {
    space: Space,
    features: Vec<Vec<(u32, f32)>>,
    lexicon: Option<Lexicon>,
    words: Vec<Vec<u32>>,
}

/// A member, fitted on one criterion.
#[derive(Default)]
pub struct Learnt {
    /// Its part of the linear layer, or else its own matrices.
    pub weights: Vec<f32>,
    pub writer: Writer,
    /// Only for `auto`.
    pub held_out: Vec<f32>,
    /// What inner validation chose.
    pub tuning: Option<String>,
}

impl Fit<'_> {
    /// All of a file but the encoder and the examples.
    pub fn run(&self) -> Result<(Writer, Header)> {
        let writing = self.trainer.writing;
        for (at, criterion) in writing.criteria.iter().enumerate() {
            if self.texts.iter().filter_map(|&text| writing.texts[text].levels[at]).count() < 2 {
                return Err(bad_input(format!(
                    "{:?} has too few different scored texts to learn from",
                    criterion.name
                )));
            }
        }
        let mut header = Header { criteria: writing.criteria.clone(), ..Header::new(self.method.name) };
        let mut writer = self.shared();
        let inputs = self.inputs(&ModelFile::open(&writer.finish(&header))?)?;
        let mut linear = Matrix { values: Vec::new(), columns: inputs.space.size() + 1 };
        for at in 0..header.criteria.len() {
            let mut weights = vec![0.0; linear.columns];
            let kept = self.criterion(at, &inputs, &header)?;
            header.criteria[at] = kept.criterion;
            for (method, share, learnt) in kept.members {
                add_scaled(&mut weights, share, &learnt.weights);
                writer.append(learnt.writer);
                header.provenance.extend(learnt.tuning.map(|tuning| (member_name(at, method), tuning)));
            }
            linear.values.extend(weights);
        }
        writer.matrix("linear", &linear, Precision::F32);
        Ok((writer, header))
    }

    /// What all criteria share, and no score goes into.
    fn shared(&self) -> Writer {
        let Trainer { essays, stems, settings, options, .. } = self.trainer;
        let mut seen = FxHashSet::default();
        let different: Vec<_> =
            self.texts.iter().copied().filter(|&text| seen.insert(self.trainer.origins()[text])).collect();
        let (essays, mut writer) = (different.iter().map(|&text| &essays[text]), Writer::default());
        // Words are always kept, to tell a text that has none in common with these.
        let reads_grams = self.members.iter().any(|member| member.reads(Kind::WordGrams));
        let words = essays.clone().map(|essay| &if reads_grams { &essay.word_grams } else { &essay.words }[..]);
        write_grams(&mut writer, GRAMS[0], words);
        write_grams(
            &mut writer,
            GRAMS[1],
            essays.clone().filter(|_| reads_grams).map(|essay| &essay.character_grams[..]),
        );
        if let Some(width) = self.embedding {
            let embeddings = essays.flat_map(|essay| &essay.embeddings);
            let sentences = embeddings.enumerate().flat_map(|(text, embeddings)| {
                embeddings.sentences.values.chunks_exact(width).map(move |sentence| (text, sentence))
            });
            write_topics(&mut writer, sentences.collect(), &mut rng(options.seed, [8, 0, 0]));
        }
        if let Some(stems) = stems.as_ref().filter(|_| self.members.iter().any(|member| member.recipe.is_none())) {
            stems.write(&mut writer, &different, settings.real("sif"));
        }
        writer
    }

    fn inputs(&self, file: &ModelFile) -> Result<Inputs> {
        let store = Stored { file, device: &Device::flex() };
        let (space, lexicon) = (Space::open(&store, self.embedding)?, Lexicon::open(&store)?);
        let read = |&text: &usize| {
            let essay = &self.trainer.essays[text];
            (space.features(essay), lexicon.as_ref().map_or_else(Vec::new, |lexicon| lexicon.rows(&essay.comment)))
        };
        let (features, words) = self.texts.par_iter().map(read).unzip();
        Ok(Inputs { space, features, lexicon, words })
    }

    fn criterion(&self, at: usize, inputs: &Inputs, header: &Header) -> Result<Kept> {
        let (trainer, mut criterion) = (self.trainer, header.criteria[at].clone());
        let level = |place: &usize| trainer.writing.texts[self.texts[*place]].levels[at];
        let places: Vec<_> = (0..self.texts.len()).filter(|place| level(place).is_some()).collect();
        let origins: Vec<_> = places.iter().map(|&place| trainer.origins()[self.texts[place]]).collect();
        let (levels, seed): (Vec<_>, _) = (places.iter().map(level).collect(), trainer.options.seed);
        let folds = splits::folds(&origins, &levels, FOLDS, &mut rng(seed, [9, 0, 0]));
        let truths: Vec<_> = levels.iter().flatten().map(|&level| criterion.position(level)).collect();
        let rows =
            || places.iter().zip(&truths).zip(&folds).map(|((&place, &position), &fold)| (place, position, fold));

        let learn = |method: &&Method| match (&method.recipe, Design::of(method.name), &inputs.lexicon) {
            (Some(recipe), ..) => {
                let sample = |(place, position, fold): (usize, _, _)| Sample {
                    features: &inputs.features[place],
                    position,
                    fold,
                };
                let plane = linear::fit(
                    recipe,
                    &inputs.space,
                    &rows().map(sample).collect::<Vec<_>>(),
                    &mut rng(seed, [10, 0, 0]),
                );
                Ok(Learnt { weights: plane.weights, held_out: plane.held_out, ..Learnt::default() })
            }
            (None, Some(design), Some(lexicon)) => {
                let lesson = |(example, position, fold): (usize, _, _)| Lesson {
                    words: &inputs.words[example],
                    position,
                    example,
                    fold,
                };
                let neural = Neural {
                    trainer,
                    name: &member_name(at, method.name),
                    design,
                    lexicon,
                    header,
                    criterion: &criterion,
                };
                neural.learn(&rows().map(lesson).collect::<Vec<_>>(), self.method.is_auto())
            }
            _ => Err(bad_input(format!("the texts were not read for {}", method.name))),
        };
        let learnt = self.members.par_iter().map(learn).collect::<Result<Vec<_>>>()?;

        let mut shares = vec![1.0];
        if self.method.is_auto() {
            shares = stack::shares(&learnt.iter().map(|learnt| &learnt.held_out[..]).collect::<Vec<_>>(), &truths);
            let mut estimates = vec![0.0; truths.len()];
            learnt.iter().zip(&shares).for_each(|(learnt, &share)| add_scaled(&mut estimates, share, &learnt.held_out));
            cuts::fit(&mut criterion, &estimates.into_iter().zip(truths).collect::<Vec<_>>());
        }
        let members = self.members.iter().zip(shares).zip(learnt).filter(|((_, share), _)| *share > 0.0);
        let members: Vec<_> = members.map(|((method, share), learnt)| (method.name, share, learnt)).collect();
        criterion.shares = members.iter().map(|&(name, share, _)| (name.to_owned(), share)).collect();
        Ok(Kept { criterion, members })
    }
}

/// A criterion with its cuts, and the members that have a share in it.
struct Kept {
    criterion: Criterion,
    members: Vec<(&'static str, f32, Learnt)>,
}
