//! Each fused operation against the same formula in stock burn operations, whose gradients come from burn's autodiff.
//! With the `gpu` feature the fused side runs on the GPU, and a software one will do.

use burn::tensor::activation::{gelu, relu, sigmoid, softmax};
use burn::tensor::{Device, Tolerance};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Mixed lengths, and widths that are no whole number of vectors, reach every tile shape.
const LENGTHS: [usize; 7] = [3, 1, 19, 7, 7, 2, 4];
const ROWS: usize = 43;

#[cfg(not(feature = "gpu"))]
fn device() -> Device {
    Device::flex()
}

#[cfg(feature = "gpu")]
fn device() -> Device {
    static GPU: std::sync::LazyLock<Device> =
        std::sync::LazyLock::new(|| burn::tensor::read_sync(Device::wgpu_options().init_async()).unwrap());
    GPU.clone()
}

fn segments() -> Segments {
    Segments::from_lengths(LENGTHS)
}

fn by_segment(each: impl Fn(std::ops::Range<usize>) -> Tensor<2>) -> Tensor<2> {
    Tensor::cat(segments().iter().map(each).collect(), 0)
}

fn assert_same<const N: usize>(
    shapes: [[usize; 2]; N],
    fused: impl Fn([Tensor<2>; N]) -> Tensor<2>,
    plain: impl Fn([Tensor<2>; N]) -> Tensor<2>,
) {
    let run = |operation: &dyn Fn([Tensor<2>; N]) -> Tensor<2>, device: Device| {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut random = |[rows, columns]: [usize; 2]| {
            matrix(
                (0..rows * columns).map(|_| rng.random_range(-0.8..0.8)).collect(),
                columns,
                &device.clone().autodiff(),
            )
        };
        let inputs = shapes.map(|shape| random(shape).require_grad());
        let out = operation(inputs.clone());
        let grads = (out.clone() * random(out.dims())).sum().backward();
        let mut results = vec![out.into_data()];
        results.extend(inputs.map(|input| input.grad(&grads).unwrap().into_data()));
        results
    };
    for (fused, plain) in run(&fused, device()).iter().zip(run(&plain, Device::flex())) {
        fused.assert_approx_eq::<f32>(&plain, Tolerance::rel_abs(1e-3, 1e-4));
    }
}

#[test]
fn products_match() {
    let random = |rows: usize, columns: usize| {
        matrix((0..rows * columns).map(|at| (at as f32).sin()).collect(), columns, &Device::flex())
    };
    for (rows, inner, columns) in [(1, 7, 149), (2, 1, 77), (ROWS, 19, 43), (3, 300, 300)] {
        let (x, weight) = (random(rows, inner), random(inner, columns));
        product(&x, &weight)
            .into_data()
            .assert_approx_eq::<f32>(&x.matmul(weight).into_data(), Tolerance::absolute(1e-4));
    }
}

#[test]
fn integer_products_match_and_do_not_overflow() {
    use cpu::multiply::View;
    for (rows, inner, columns) in [(1, 7, 149), (2, 1, 77), (ROWS, 19, 43), (130, 1536, 32)] {
        let waves = |count: usize| (0..count).map(|at| (0.7 * at as f32).sin()).collect::<Vec<_>>();
        // The second pair has every number at its peak.
        for (x, weight) in
            [(waves(rows * inner), waves(inner * columns)), (vec![-3.0; rows * inner], vec![0.5; inner * columns])]
        {
            let found = cpu::packed::Packed::rounded(View::new(&weight, columns)).product(View::new(&x, inner));
            let expected = matrix(x, inner, &Device::flex()).matmul(matrix(weight, columns, &Device::flex()));
            let tolerance = Tolerance::rel_abs(1e-3, 1e-3 * (inner as f32).sqrt());
            matrix(found, columns, &Device::flex())
                .into_data()
                .assert_approx_eq::<f32>(&expected.into_data(), tolerance);
        }
    }
}

#[test]
fn activations_match() {
    let plain = [
        (Activation::Identity, std::convert::identity as fn(_) -> _),
        (Activation::Relu, relu),
        (Activation::Gelu, gelu),
    ];
    for (activation, plain) in plain {
        assert_same(
            [[ROWS, 21], [1, 21]],
            |[x, bias]| activate(x * 5.0, &bias, activation),
            |[x, bias]| plain(x * 5.0 + bias),
        );
    }
}

/// At rest with such weights, each step multiplies the gradient several times over.
#[test]
fn a_long_unstable_recurrence_has_a_gradient_that_can_be_clipped() {
    let full = |shape: [usize; 2], value: f32| Tensor::<2>::full(shape, value, &device().autodiff());
    for cell in [Cell::Gru, Cell::Lstm] {
        let (steps, width) = (300, 4 * cell.gates());
        let gates = full([steps, width], 0.0).require_grad();
        let states = recur(&gates, &full([4, width], 8.0), &full([1, 16], 0.0), cell, &Segments::from_lengths([steps]));
        let slopes = gates.grad(&states.sum().backward()).unwrap();
        let squares = burn::tensor::read_sync(read(slopes)).unwrap().iter().map(|slope| slope * slope).sum::<f32>();
        assert!(squares > 1e6 && squares.is_finite(), "{cell:?}: {squares}");
    }
}

#[test]
fn recurrences_match_a_loop_over_each_sequence() {
    const H: usize = 25;
    let part = |x: &Tensor<2>, at: usize| x.clone().narrow(1, at * H, H);
    for (cell, directions) in [(Cell::Gru, 1), (Cell::Gru, 2), (Cell::Lstm, 1), (Cell::Lstm, 2)] {
        let width = cell.gates() * H;
        let plain = |[gates, recurrent, bias]: [Tensor<2>; 3]| {
            let run = |rows: Vec<usize>, direction: usize| {
                let (recurrent, bias) =
                    (recurrent.clone().narrow(0, direction * H, H), bias.clone().narrow(0, direction, 1));
                let [mut state, mut memory] = [(); 2].map(|()| Tensor::<2>::zeros([1, H], &gates.device()));
                let step = |row: usize| {
                    let input = gates.clone().narrow(0, row, 1).narrow(1, direction * width, width);
                    let product = state.clone().matmul(recurrent.clone());
                    let sum = |at: usize| part(&input, at) + part(&product, at) + part(&bias, at);
                    state = if cell == Cell::Gru {
                        let candidate =
                            (part(&input, 2) + part(&bias, 2) + sigmoid(sum(0)) * (part(&product, 2) + part(&bias, 3)))
                                .tanh();
                        (sigmoid(sum(1)).neg() + 1.0) * candidate + sigmoid(sum(1)) * state.clone()
                    } else {
                        memory = sigmoid(sum(1)) * memory.clone() + sigmoid(sum(0)) * sum(3).tanh();
                        sigmoid(sum(2)) * memory.clone().tanh()
                    };
                    state.clone()
                };
                Tensor::cat(rows.into_iter().map(step).collect(), 0)
            };
            by_segment(|rows| match directions {
                1 => run(rows.collect(), 0),
                _ => Tensor::cat(vec![run(rows.clone().collect(), 0), run(rows.rev().collect(), 1).flip([0])], 1),
            })
        };
        let fused = |[gates, recurrent, bias]: [Tensor<2>; 3]| recur(&gates, &recurrent, &bias, cell, &segments());
        assert_same([[ROWS, directions * width], [directions * H, width], [directions, 4 * H]], fused, plain);
    }
}

#[test]
fn attention_weights_match() {
    let plain = |[keys, bias, context]: [Tensor<2>; 3]| {
        let scores = (keys + bias).tanh().matmul(context.transpose());
        by_segment(|rows| softmax(scores.clone().narrow(0, rows.start, rows.len()), 0))
    };
    let fused = |[keys, bias, context]: [Tensor<2>; 3]| attention_weights(&keys, &bias, &context, &segments());
    assert_same([[ROWS, 37], [1, 37], [1, 37]], fused, plain);
}

#[test]
fn weighted_sum_matches() {
    let plain = |[values, weights]: [Tensor<2>; 2]| {
        let scaled = values * weights;
        by_segment(|rows| scaled.clone().narrow(0, rows.start, rows.len()).sum_dim(0))
    };
    assert_same([[ROWS, 21], [ROWS, 1]], |[values, weights]| weighted_sum(&values, &weights, &segments()), plain);
}

#[test]
fn layer_norm_matches() {
    let plain = |[x, gain, bias]: [Tensor<2>; 3]| {
        let centred = x.clone() - x.mean_dim(1);
        centred.clone() / (centred.square().mean_dim(1) + 1e-3).sqrt() * gain + bias
    };
    assert_same([[ROWS, 37], [1, 37], [1, 37]], |[x, gain, bias]| layer_norm(&x, &gain, &bias, 1e-3), plain);
}

#[test]
fn self_attention_matches() {
    const HEADS: usize = 2;
    const SIZE: usize = 18;
    let plain = |[qkv]: [Tensor<2>; 1]| {
        by_segment(|rows| {
            let head = |head: usize| {
                let sequence = qkv.clone().narrow(0, rows.start, rows.len());
                let [q, k, v] = [0, 1, 2].map(|part| sequence.clone().narrow(1, (part * HEADS + head) * SIZE, SIZE));
                softmax(q.matmul(k.transpose()) / (SIZE as f32).sqrt(), 1).matmul(v)
            };
            Tensor::cat((0..HEADS).map(head).collect(), 1)
        })
    };
    assert_same([[ROWS, 3 * HEADS * SIZE]], |[qkv]| self_attention(&qkv, HEADS, &segments()), plain);
}

#[test]
fn rows_are_gathered_and_read_whatever_the_layout() {
    for device in [device(), device().autodiff()] {
        let table = matrix((0..6u8).map(f32::from).collect(), 2, &device);
        let values = |tensor| burn::tensor::read_sync(read(tensor)).unwrap();
        assert_eq!(values(gather(&table, [2, 0, 2])), [4.0, 5.0, 0.0, 1.0, 4.0, 5.0]);
        assert_eq!(values(gather(&table.clone().transpose(), [1])), [1.0, 3.0, 5.0]);
        assert_eq!(values(table.clone().narrow(0, 0, 1)), [0.0, 1.0]);
        assert_eq!(values(table.narrow(0, 1, 2)), [2.0, 3.0, 4.0, 5.0]);
    }
}
