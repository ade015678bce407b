//! The paper's flat networks, each a stack of layers from a comment's vectors to its logits.

use burn::tensor::Tensor;
use burn::tensor::activation::softmax;

use super::layers::{Attention, Dense, Dropout, Recurrent};
use super::store::Store;
use crate::error::{Error, Result};
use crate::ops::{self, Activation, Cell, Segments};

/// Neighbouring words that a convolution reads.
pub const KERNEL: usize = 3;
pub const CAPSULES: usize = 10;
pub const CAPSULE_WIDTH: usize = 16;
const ROUTING_ROUNDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Convolution,
    /// A cell, and one direction or two.
    Recurrent(Cell, usize),
    /// The next three leave one row for each comment.
    Mean,
    /// The state in which each of this many directions ends.
    Last(usize),
    /// The attention-weighted sum of the rows, beside capsules that are routed from them.
    AttentionCapsules,
    Hidden,
}

/// Where a method's vectors come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    WordVectors,
    /// The states of a frozen encoder, this many layers before its last.
    Encoder(usize),
}

/// A method's source and stages. A linear output layer follows them.
pub fn architecture(method: &str) -> Option<(Source, &'static [Stage])> {
    use Cell::{Gru, Lstm};
    use Source::*;
    use Stage::*;
    Some(match method {
        "cnn" => (WordVectors, &[Convolution, Mean, Hidden]),
        "lstm" => (WordVectors, &[Recurrent(Lstm, 1), Last(1), Hidden]),
        "bilstm" => (WordVectors, &[Recurrent(Lstm, 2), Last(2), Hidden]),
        "gru" => (WordVectors, &[Recurrent(Gru, 1), Last(1), Hidden]),
        "bigru" => (WordVectors, &[Recurrent(Gru, 2), Last(2), Hidden]),
        "lstm-cnn" => (WordVectors, &[Convolution, Recurrent(Lstm, 1), Last(1), Hidden]),
        "bigru-attention-capsule" => (WordVectors, &[Recurrent(Gru, 2), AttentionCapsules, Hidden]),
        "bert-sentence" => (Encoder(1), &[Mean, Hidden, Hidden]),
        "bert-word" => (Encoder(1), &[Recurrent(Lstm, 2), Last(2), Hidden]),
        "embedding-svm" | "embedding-logistic" => (Encoder(0), &[Mean]),
        _ => return None,
    })
}

pub struct Stack {
    layers: Vec<Layer>,
    output: Dense,
}

#[allow(clippy::large_enum_variant, reason = "a network has a handful of layers")]
enum Layer {
    Convolution(Dense),
    Recurrent(Recurrent),
    Mean,
    Last(usize),
    AttentionCapsules(Attention, Tensor<2>),
    Hidden(Dense),
}

impl Stack {
    pub fn new(weights: &impl Store, stages: &[Stage], mut inputs: usize, labels: usize) -> Result<Self> {
        let mut layers = Vec::new();
        for (index, &stage) in stages.iter().enumerate() {
            let name = format!("stage{index}");
            let layer = match stage {
                Stage::Convolution => Layer::Convolution(Dense::new(weights, &name, KERNEL * inputs, None)?),
                Stage::Recurrent(cell, directions) => {
                    Layer::Recurrent(Recurrent::new(weights, &name, inputs, cell, directions)?)
                }
                Stage::Mean => Layer::Mean,
                Stage::Last(directions) => Layer::Last(directions),
                Stage::AttentionCapsules => {
                    let votes = weights.get(&format!("{name}.votes"), inputs, CAPSULES * CAPSULE_WIDTH)?;
                    Layer::AttentionCapsules(Attention::new(weights, &name, inputs)?, votes)
                }
                Stage::Hidden => Layer::Hidden(Dense::new(weights, &name, inputs, None)?),
            };
            inputs = match &layer {
                Layer::Convolution(dense) | Layer::Hidden(dense) => dense.outputs(),
                Layer::Recurrent(recurrent) => recurrent.outputs(),
                Layer::AttentionCapsules(..) => inputs + CAPSULES * CAPSULE_WIDTH,
                Layer::Mean | Layer::Last(_) => inputs,
            };
            layers.push(layer);
        }
        Ok(Self { layers, output: Dense::new(weights, "output", inputs, labels)? })
    }

    pub fn for_method(method: &str, weights: &impl Store, inputs: usize, labels: usize) -> Result<Self> {
        let (_, stages) =
            architecture(method).ok_or_else(|| Error::damaged_model("its method has no stack of layers"))?;
        Self::new(weights, stages, inputs, labels)
    }

    /// `[segments, labels]`
    pub fn forward(&self, vectors: Tensor<2>, segments: &Segments, dropout: Dropout) -> Tensor<2> {
        let mut x = dropout("dropout", vectors);
        for layer in &self.layers {
            x = match layer {
                Layer::Convolution(dense) => dense.forward(&neighbourhoods(x, segments), Activation::Relu),
                Layer::Recurrent(recurrent) => recurrent.run(&recurrent.project(&x), segments),
                Layer::Mean => mean(&x, segments),
                Layer::Last(directions) => last_states(x, *directions, segments),
                Layer::AttentionCapsules(attention, votes) => {
                    let attended = ops::weighted_sum(&x, &attention.forward(&x, segments), segments);
                    Tensor::cat(vec![attended, route(ops::product(&x, votes), segments)], 1)
                }
                Layer::Hidden(dense) => dropout("head-dropout", dense.forward(&x, Activation::Relu)),
            };
        }
        self.output.forward(&x, Activation::Identity)
    }
}

/// Each segment's mean row.
pub fn mean(x: &Tensor<2>, segments: &Segments) -> Tensor<2> {
    let shares = segments.iter().flat_map(|rows| std::iter::repeat_n(1.0 / rows.len() as f32, rows.len()));
    ops::weighted_sum(x, &ops::matrix(shares.collect(), 1, &x.device()), segments)
}

/// Each row beside its neighbours, with zeros beyond the ends of its segment.
fn neighbourhoods(x: Tensor<2>, segments: &Segments) -> Tensor<2> {
    let [count, n] = x.dims();
    let padded = Tensor::cat(vec![x.clone(), Tensor::zeros([1, n], &x.device())], 0);
    let ids = segments.iter().flat_map(|rows| {
        let near = rows.clone().flat_map(|row| (0..KERNEL).map(move |step| (row + step).wrapping_sub(KERNEL / 2)));
        near.map(move |row| if rows.contains(&row) { row as u32 } else { count as u32 })
    });
    ops::gather(&padded, ids).reshape([count, KERNEL * n])
}

fn last_states(states: Tensor<2>, directions: usize, segments: &Segments) -> Tensor<2> {
    let [count, n] = states.dims();
    let ids = segments
        .iter()
        .flat_map(|rows| [(rows.end - 1) * directions, rows.start * directions + 1].into_iter().take(directions));
    ops::gather(&states.reshape([count * directions, n / directions]), ids.map(|id| id as u32))
        .reshape([segments.count(), n])
}

/// Dynamic routing (Sabour et al. 2017): each row votes for every capsule, and leans to those that agree with its vote.
fn route(votes: Tensor<2>, segments: &Segments) -> Tensor<2> {
    let ([rows, n], count, device) = (votes.dims(), segments.count(), votes.device());
    let (votes, ones) = (votes.reshape([rows, CAPSULES, CAPSULE_WIDTH]), Tensor::ones([rows, 1], &device));
    let owners = || segments.iter().zip(0..).flat_map(|(rows, segment)| std::iter::repeat_n(segment, rows.len()));
    let gather_votes = |agreement: &Tensor<3>| {
        let sums =
            ops::weighted_sum(&(votes.clone() * softmax(agreement.clone(), 1)).reshape([rows, n]), &ones, segments);
        let sums = sums.reshape([count, CAPSULES, CAPSULE_WIDTH]);
        let squares = (sums.clone() * sums.clone()).sum_dim(2) + 1e-7;
        (sums * (squares.clone().sqrt() / (squares + 1.0))).reshape([count, n])
    };
    let mut agreement = Tensor::zeros([rows, CAPSULES, 1], &device);
    for _ in 1..ROUTING_ROUNDS {
        let capsules = ops::gather(&gather_votes(&agreement), owners()).reshape([rows, CAPSULES, CAPSULE_WIDTH]);
        agreement = agreement + (votes.clone() * capsules).sum_dim(2);
    }
    gather_votes(&agreement)
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use burn::tensor::Device;

    use super::*;

    fn numbers(tensor: Tensor<2>) -> Vec<f32> {
        tensor.into_data().try_into_vec().unwrap()
    }

    #[test]
    fn neighbours_and_last_states_stay_within_their_segments() {
        let (segments, device) = (Segments::from_lengths([2, 1]), Device::flex());
        let near = neighbourhoods(ops::matrix(vec![1.0, 2.0, 3.0], 1, &device), &segments);
        assert_eq!(numbers(near), [0.0, 1.0, 2.0, 1.0, 2.0, 0.0, 0.0, 3.0, 0.0]);
        let states = ops::matrix(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 2, &device);
        assert_eq!(numbers(last_states(states.clone(), 2, &segments)), [3.0, 2.0, 5.0, 6.0]);
        assert_eq!(numbers(last_states(states, 1, &segments)), [3.0, 4.0, 5.0, 6.0]);
    }

    #[test]
    fn routing_lengthens_the_capsule_on_which_rows_agree() {
        // Four rows vote 1 for the first capsule, and cancel out on the second.
        let mut votes = vec![0.0; 4 * CAPSULES * CAPSULE_WIDTH];
        for (row, votes) in votes.as_chunks_mut::<{ CAPSULES * CAPSULE_WIDTH }>().0.iter_mut().enumerate() {
            (votes[0], votes[CAPSULE_WIDTH]) = (1.0, if row < 2 { 1.0 } else { -1.0 });
        }
        let capsules =
            numbers(route(ops::matrix(votes, CAPSULES * CAPSULE_WIDTH, &Device::flex()), &Segments::from_lengths([4])));
        // By hand: the first capsule's length is .1379, then .1699, then .2162.
        assert!((capsules[0] - 0.2162).abs() < 1e-3 && capsules[CAPSULE_WIDTH].abs() < 1e-6, "{capsules:?}");
    }
}
