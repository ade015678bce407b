//! The ways to learn a rubric, and their settings.

use super::linear::{Loss, Recipe};
use crate::error::Result;
use crate::rubric::space::Kind::{self, *};
use crate::train::{Setting, bad_input};

pub struct Method {
    pub name: &'static str,
    pub about: &'static str,
    /// `None` for `auto` and the neural methods.
    pub(super) recipe: Option<Recipe>,
}

const fn linear(name: &'static str, loss: Loss, kinds: &'static [(Kind, f32)], about: &'static str) -> Method {
    Method { name, about, recipe: Some(Recipe { loss, kinds }) }
}

const fn other(name: &'static str, about: &'static str) -> Method {
    Method { name, about, recipe: None }
}

const GRAMS: &[(Kind, f32)] = &[(Lengths, 0.5), (Bells, 0.5), (WordGrams, 0.3), (CharacterGrams, 0.7)];
const EMBEDDINGS: &[(Kind, f32)] = &[(Lengths, 0.5), (Bells, 0.5), (Meaning, 0.6), (Topics, 0.4)];
const ALL: &[(Kind, f32)] =
    &[(Lengths, 0.5), (Bells, 0.5), (WordGrams, 0.3), (CharacterGrams, 0.7), (Meaning, 0.5), (Topics, 0.3)];

pub const METHODS: &[Method] = &[
    other("auto", "several methods stacked by cross-validation, with cut points fitted for kappa"),
    linear("combined", Loss::Squared, ALL, "ridge regression on n-grams, sentence embeddings and length"),
    linear("embedding", Loss::Squared, EMBEDDINGS, "ridge regression on sentence embeddings and length"),
    linear("ridge", Loss::Squared, GRAMS, "ridge regression on word n-grams, character n-grams and length"),
    linear("svr", Loss::Insensitive, GRAMS, "support-vector regression on the same: c-rater-ML without a parser"),
    linear("length", Loss::Squared, &[(Lengths, 0.5), (Bells, 0.5)], "length alone: the floor for any other method"),
    other("corel-cnn", "CoReL-W with a convolution as its encoder"),
    other("corel-lstm", "CoReL-W with an LSTM"),
    other("corel-bilstm", "CoReL-W with a bidirectional LSTM"),
    other("lstm", "an LSTM over word vectors, averaged"),
    other("bilstm", "a bidirectional LSTM over word vectors, averaged"),
];

/// For the neural methods. The linear ones choose their one setting by cross-validation.
pub const SETTINGS: &[Setting] = &[
    Setting::count("width", 300, 2..=1024, "numbers in a word's state; a BiLSTM has half in each direction"),
    Setting::real("sif", 0.1, 1e-6..=1e3, "a word's weight is sif / (sif + its share of the words)"),
    Setting::count("epochs", 5, 0..=1000, "CoReL-W's passes over the triplets"),
    Setting::count("triplets", 8, 1..=100, "triplets for each text"),
    Setting::count("batch", 408, 1..=4096, "triplets in a step"),
    Setting::real("rate", 0.01, 1e-6..=10.0, "CoReL-W's learning rate"),
    Setting::count("neighbours", 7, 1..=100, "the nearest texts whose scores are averaged"),
    Setting::real("epsilon", 1.0, 1e-3..=1e3, "the weight of the entropy; tuned unless it is set"),
    Setting::real("margin", 0.3, 0.0..=1e3, "the triplet loss's margin; tuned unless it is set"),
    Setting::count("debias", 1, 0..=1, "1 for the Sinkhorn divergence, 0 for the plain cost; tuned unless it is set"),
    Setting::count("padding", 1, 0..=1, "1 to pad texts to one length, so that length shows; tuned unless it is set"),
    Setting::count("pooled-epochs", 10, 1..=1000, "passes over the texts for lstm and bilstm"),
    Setting::real("pooled-rate", 0.003, 1e-6..=10.0, "the peak learning rate for lstm and bilstm"),
];

impl Method {
    pub fn named(name: &str) -> Result<&'static Self> {
        METHODS.iter().find(|method| method.name == name).ok_or_else(|| {
            let valid: Vec<_> = METHODS.iter().map(|method| method.name).collect();
            bad_input(format!("there is no rubric method {name:?}. The methods are: {}", valid.join(", ")))
        })
    }

    pub(super) fn is_auto(&self) -> bool {
        self.name == "auto"
    }

    /// Itself, or what `auto` stacks, in the order of [`METHODS`].
    pub(super) fn members(&'static self, stack: &[String]) -> Result<Vec<&'static Self>> {
        if !self.is_auto() {
            return Ok(vec![self]);
        }
        for name in stack.iter().filter(|name| *name != "all") {
            if Self::named(name)?.is_auto() {
                return Err(bad_input("auto cannot stack itself"));
            }
        }
        let is_asked = |method: &&Self| match stack {
            [] => method.recipe.is_some(),
            _ => !method.is_auto() && stack.iter().any(|name| name == method.name || name == "all"),
        };
        Ok(METHODS.iter().filter(is_asked).collect())
    }

    pub(super) fn reads(&self, kind: Kind) -> bool {
        self.recipe.iter().flat_map(|recipe| recipe.kinds).any(|(own, _)| *own == kind)
    }
}
