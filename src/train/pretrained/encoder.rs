//! A BERT, DistilBERT or RoBERTa model as the transformers library saves it, renamed and reshaped for our network.

use std::fs;

use burn::tensor::{Device, Tensor};
use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde_json::json;

use super::hub;
use crate::error::{Error, Result};
use crate::file::{Matrix, Writer};
use crate::models::encoder::network::Shape;
use crate::ops;
use crate::train::neural::Weights;
use crate::train::{Fitted, Progress};

/// For each of a layer's parts, its name in BERT and RoBERTa, and in DistilBERT.
const QKV: [[&str; 2]; 3] = [
    ["attention.self.query", "attention.q_lin"],
    ["attention.self.key", "attention.k_lin"],
    ["attention.self.value", "attention.v_lin"],
];
const DENSE: [(&str, &[[&str; 2]]); 4] = [
    ("qkv", &QKV),
    ("merge", &[["attention.output.dense", "attention.out_lin"]]),
    ("expand", &[["intermediate.dense", "ffn.lin1"]]),
    ("contract", &[["output.dense", "ffn.lin2"]]),
];
const NORMS: [(&str, [&str; 2]); 2] = [
    ("attention_norm", ["attention.output.LayerNorm", "sa_layer_norm"]),
    ("output_norm", ["output.LayerNorm", "output_layer_norm"]),
];

#[derive(Deserialize)]
struct Config {
    model_type: String,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "activation")]
    hidden_act: String,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
}

pub struct Pretrained<'a> {
    source: &'a str,
    progress: &'a dyn Progress,
    config: Config,
    tensors: Vec<u8>,
}

impl<'a> Pretrained<'a> {
    /// `source` is a folder or a hub name.
    pub fn open(source: &'a str, progress: &'a dyn Progress) -> Result<Self> {
        let required =
            |file: &str| read(source, file, progress)?.ok_or_else(|| unusable(source, format!("it has no {file}")));
        let config: Config = serde_json::from_slice(&required("config.json")?).map_err(|cause| {
            unusable(source, format!("its config.json is not a BERT, DistilBERT or RoBERTa one ({cause})"))
        })?;
        let is_plain = config.hidden_act == "gelu"
            && config.position_embedding_type.as_deref().is_none_or(|kind| kind == "absolute");
        if !is_plain || !["bert", "distilbert", "roberta"].contains(&config.model_type.as_str()) {
            let cause = format!(
                "it is a {} model with {}, not a plain BERT, DistilBERT or RoBERTa",
                config.model_type, config.hidden_act
            );
            return Err(unusable(source, cause));
        }
        Ok(Self { source, progress, config, tensors: required("model.safetensors")? })
    }

    pub fn shape(&self) -> Shape {
        Shape { heads: self.config.num_attention_heads, epsilon: self.config.layer_norm_eps.unwrap_or(1e-12) }
    }

    pub fn layers(&self) -> usize {
        self.config.num_hidden_layers
    }

    /// Adds what a model file needs beside the encoder's weights.
    pub(in crate::train) fn describe(&self, mut writer: Writer) -> Result<Fitted> {
        writer.text("tokenizer", &self.tokenizer()?);
        let config = [("heads", self.shape().heads as f64), ("epsilon", f64::from(self.shape().epsilon))];
        Ok(Fitted { config: config.map(|(name, value)| (name.to_owned(), value)).into(), ..writer.into() })
    }

    /// The tokenizer, in the JSON form that the library reads without conversion.
    pub fn tokenizer(&self) -> Result<String> {
        // An old model has only a vocabulary. If that was cached, there is no need to ask the hub for the other again.
        let text = |file: &str| {
            read(self.source, file, self.progress)
                .map(|bytes| bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let json = match text("tokenizer.json") {
            Ok(Some(json)) => json,
            missing => match text("vocab.txt") {
                Ok(Some(vocabulary)) => word_piece_tokenizer(&vocabulary),
                _ => {
                    return Err(missing
                        .err()
                        .unwrap_or_else(|| unusable(self.source, "it has no tokenizer.json or vocab.txt")));
                }
            },
        };
        tokenizers::canonicalize_str(&json).map_err(|cause| unusable(self.source, cause))
    }

    /// The WordPiece vocabulary with each piece's row, in order.
    pub fn word_pieces(&self) -> Result<Vec<(String, usize)>> {
        if self.config.model_type == "roberta" {
            return Err(unusable(self.source, "word vectors need a WordPiece model such as BERT"));
        }
        let tokenizer = tokenizers::from_json(&self.tokenizer()?).map_err(|cause| unusable(self.source, cause))?;
        let mut pieces: Vec<_> = tokenizer.get_vocab(false).map(|(piece, row)| (piece, row as usize)).collect();
        pieces.sort_unstable_by_key(|(_, row)| *row);
        Ok(pieces)
    }

    pub fn table(&self) -> Result<Matrix> {
        self.matrix("embeddings.word_embeddings.weight")
    }

    /// All but the head, for sequences of at most `window` pieces.
    pub fn weights(&self, window: usize) -> Result<Weights> {
        let tensor =
            |name: &str| self.matrix(name).map(|matrix| ops::matrix(matrix.values, matrix.columns, &Device::flex()));
        let is_distilled = self.config.model_type == "distilbert";
        let mut weights = Weights::default();
        let mut add = |name: String, tensor: Tensor<2>| {
            // A round trip lays a transposed or sliced tensor out in row-major order.
            weights.0.insert(name, Tensor::from_data(tensor.into_data(), &Device::flex()));
        };

        // RoBERTa counts positions from after its padding's. A lone text is all of type 0, so that vector joins them.
        let first = if self.config.model_type == "roberta" { self.config.pad_token_id.unwrap_or(1) + 1 } else { 0 };
        let positions = tensor("embeddings.position_embeddings.weight")?;
        let count = window.min(positions.dims()[0].saturating_sub(first));
        if count == 0 {
            return Err(unusable(self.source, "it has no positions"));
        }
        let mut positions = positions.narrow(0, first, count);
        if !is_distilled {
            positions = positions + tensor("embeddings.token_type_embeddings.weight")?.narrow(0, 0, 1);
        }
        add("positions".to_owned(), positions);
        add("table".to_owned(), tensor("embeddings.word_embeddings.weight")?);

        let mut norms = vec![("norm".to_owned(), "embeddings.LayerNorm".to_owned())];
        for layer in 0..self.config.num_hidden_layers {
            let theirs = |names: &[&str; 2]| format!("layer.{layer}.{}", names[usize::from(is_distilled)]);
            for (ours, parts) in DENSE {
                let all = |kind: &str| {
                    parts.iter().map(|part| tensor(&format!("{}.{kind}", theirs(part)))).collect::<Result<Vec<_>>>()
                };
                add(format!("layer{layer}.{ours}.weight"), Tensor::cat(all("weight")?, 0).transpose());
                add(format!("layer{layer}.{ours}.bias"), Tensor::cat(all("bias")?, 1));
            }
            norms.extend(NORMS.map(|(ours, names)| (format!("layer{layer}.{ours}"), theirs(&names))));
        }
        for (ours, theirs) in norms {
            for (part, name, old_name) in [("gain", "weight", "gamma"), ("bias", "bias", "beta")] {
                add(
                    format!("{ours}.{part}"),
                    tensor(&format!("{theirs}.{name}")).or_else(|_| tensor(&format!("{theirs}.{old_name}")))?,
                );
            }
        }
        Ok(weights)
    }

    /// The tensor whose name ends so. What comes before depends on the class that saved it.
    fn matrix(&self, ending: &str) -> Result<Matrix> {
        let file = SafeTensors::deserialize(&self.tensors)
            .map_err(|cause| unusable(self.source, format!("its model.safetensors is damaged ({cause})")))?;
        let found = file.iter().find(|(name, tensor)| name.ends_with(ending) && !tensor.data().is_empty());
        let (_, tensor) = found.ok_or_else(|| unusable(self.source, format!("it has no {ending}")))?;
        let halves = || tensor.data().as_chunks().0.iter().copied();
        let values = match tensor.dtype() {
            Dtype::F32 => tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            Dtype::F16 => halves().map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => halves().map(|bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            other => return Err(unusable(self.source, format!("its {ending} is of type {other:?}"))),
        };
        Ok(Matrix { values, columns: tensor.shape().last().copied().unwrap_or(1) })
    }
}

fn unusable(source: &str, cause: impl std::fmt::Display) -> Error {
    Error::bad_file(format!("cannot use the encoder {source}: {cause}"))
}

fn read(source: &str, file: &str, progress: &dyn Progress) -> Result<Option<Vec<u8>>> {
    hub::fetch(source, file, progress)?.map(fs::read).transpose().map_err(|cause| unusable(source, cause))
}

/// The `tokenizer.json` that BERT's `vocab.txt` stands for.
fn word_piece_tokenizer(vocabulary: &str) -> String {
    let vocab: serde_json::Map<_, _> =
        vocabulary.lines().zip(0..).map(|(piece, id)| (piece.to_owned(), json!(id))).collect();
    let mark = |name: &str| json!([name, vocab.get(name)]);
    json!({
        "version": "1.0",
        "added_tokens": [],
        "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": mark("[CLS]"), "sep": mark("[SEP]") },
        "model": { "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocab },
    })
    .to_string()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::models::encoder::network::Network;
    use crate::models::encoder::tokenizer::Tokenizer;
    use crate::models::layers::no_dropout;
    use crate::ops::Segments;
    use crate::text::Comment;
    use crate::train::neural::to_matrix;

    /// From `scripts/reference/encoders.py`. One of the models is downloaded.
    #[test]
    fn pieces_and_states_match_the_transformers_library() {
        #[derive(Deserialize)]
        struct Reference {
            text: String,
            ids: Vec<u32>,
            states: Vec<f32>,
        }
        let references: BTreeMap<String, Reference> =
            serde_json::from_str(include_str!("../../../tests/fixtures/encoders/references.json")).unwrap();
        assert_eq!(references.len(), 4);
        for (source, expected) in references {
            let pretrained = Pretrained::open(&source, &()).unwrap();
            let network = Network::new(&pretrained.weights(64).unwrap(), pretrained.shape()).unwrap();
            let tokenizer = Tokenizer::new(&pretrained.tokenizer().unwrap(), network.limits()).unwrap();
            let ids = tokenizer.sequence(&tokenizer.pieces(&Comment::parse(&expected.text).unwrap()).ids);
            assert_eq!(ids, expected.ids, "{source}");

            let sequences = Segments::from_lengths([ids.len()]);
            let states = to_matrix(network.states(ids, &sequences, &mut no_dropout).narrow(1, 0, 8)).values;
            assert_eq!(states.len(), expected.states.len());
            assert!(states.iter().zip(expected.states).all(|(a, b)| (a - b).abs() < 2e-4), "{source}");
        }
    }
}
