//! A BERT encoder (Devlin et al. 2019).

use burn::tensor::Tensor;

use crate::error::{Error, Result};
use crate::models::layers::{Dense, Dropout};
use crate::models::store::Store;
use crate::models::table::Table;
use crate::ops::{self, Activation, Segments};

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub heads: usize,
    pub epsilon: f32,
}

pub struct Network {
    table: Table,
    positions: Tensor<2>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    qkv: Dense,
    merge: Dense,
    attention_norm: Norm,
    expand: Dense,
    contract: Dense,
    output_norm: Norm,
}

impl Network {
    pub fn new(weights: &impl Store, shape: Shape) -> Result<Self> {
        let table = weights.table("table", None)?;
        let n = table.width();
        if !n.is_multiple_of(shape.heads) {
            return Err(Error::damaged_model("its attention heads do not divide its width"));
        }
        let norm = |name: &str| Norm::new(weights, name, n, shape.epsilon);
        let layer = |name: String| {
            let expand = Dense::new(weights, &format!("{name}.expand"), n, None)?;
            Ok(Layer {
                qkv: Dense::new(weights, &format!("{name}.qkv"), n, 3 * n)?,
                merge: Dense::new(weights, &format!("{name}.merge"), n, n)?,
                attention_norm: norm(&format!("{name}.attention_norm"))?,
                contract: Dense::new(weights, &format!("{name}.contract"), expand.outputs(), n)?,
                output_norm: norm(&format!("{name}.output_norm"))?,
                expand,
            })
        };
        let names = (0..)
            .map(|index| format!("layer{index}"))
            .take_while(|name| weights.shape(&format!("{name}.qkv.weight")).is_some());
        Ok(Self {
            positions: weights.get("positions", None, n)?,
            norm: norm("norm")?,
            layers: names.map(layer).collect::<Result<_>>()?,
            heads: shape.heads,
            table,
        })
    }

    /// The rows of the piece table, and the longest sequence.
    pub fn limits(&self) -> (usize, usize) {
        (self.table.rows(), self.positions.dims()[0])
    }

    /// The last layer's state for each piece of the sequences.
    pub fn states(&self, ids: Vec<u32>, sequences: &Segments, dropout: Dropout) -> Tensor<2> {
        let places = sequences.iter().flat_map(|rows| 0..rows.len() as u32);
        let mut x = self.norm.forward(&(self.table.gather(&ids) + ops::gather(&self.positions, places)));
        x = dropout("dropout", x);
        for layer in &self.layers {
            let attended = ops::self_attention(&layer.qkv.forward(&x, Activation::Identity), self.heads, sequences);
            x = layer
                .attention_norm
                .forward(&(dropout("dropout", layer.merge.forward(&attended, Activation::Identity)) + x));
            let expanded = layer.expand.forward(&x, Activation::Gelu);
            x = layer
                .output_norm
                .forward(&(dropout("dropout", layer.contract.forward(&expanded, Activation::Identity)) + x));
        }
        x
    }

    pub fn width(&self) -> usize {
        self.table.width()
    }
}

struct Norm {
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
}

impl Norm {
    fn new(weights: &impl Store, name: &str, n: usize, epsilon: f32) -> Result<Self> {
        Ok(Self {
            gain: weights.get(&format!("{name}.gain"), 1, n)?,
            bias: weights.get(&format!("{name}.bias"), 1, n)?,
            epsilon,
        })
    }

    fn forward(&self, x: &Tensor<2>) -> Tensor<2> {
        ops::layer_norm(x, &self.gain, &self.bias, self.epsilon)
    }
}
