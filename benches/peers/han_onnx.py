"""Writes the default HAN's architecture as an ONNX file. The weights are random: only its speed is measured.

Usage: python han_onnx.py OUT.onnx

Inputs, for one comment: `words` [longest sentence, sentences], padded with 0, and `lengths` [sentences].
Output: `probabilities` [1, 4].
"""

import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

VOCABULARY = 11_000
EMBEDDING = 64
WORD_HIDDEN = 64
SENTENCE_HIDDEN = 32
DENSE = 32
LABELS = 4


class Graph:
    """Collects nodes and weights. Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.random = np.random.default_rng(0)

    def constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, *shape: int) -> str:
        return self.constant(self.random.normal(0, 0.1, shape).astype(np.float32))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def op(self, kind: str, *inputs: str, output: str | None = None, **attributes: object) -> str:
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def dense(self, x: str, inputs: int, outputs: int) -> str:
        return self.op("Add", self.op("MatMul", x, self.weight(inputs, outputs)), self.weight(outputs))

    def bigru(self, x: str, inputs: int, hidden: int, lengths: str = "") -> str:
        """[steps, batch, inputs] to [batch, steps, 2 * hidden]."""
        weights = self.weight(2, 3 * hidden, inputs), self.weight(2, 3 * hidden, hidden), self.weight(2, 6 * hidden)
        states = self.op(
            "GRU", x, *weights, lengths, hidden_size=hidden, direction="bidirectional", linear_before_reset=1
        )
        return self.op("Reshape", self.op("Transpose", states, perm=[2, 0, 1, 3]), self.integers(0, 0, -1))

    def attend(self, x: str, width: int, mask: str | None = None) -> str:
        """[batch, steps, width] to [batch, 1, width]. `mask` is [batch, 1, steps], false on padding."""
        keys = self.op("Tanh", self.dense(x, width, width // 2))
        scores = self.op("Reshape", self.op("MatMul", keys, self.weight(width // 2, 1)), self.integers(0, 1, -1))
        if mask:
            scores = self.op("Where", mask, scores, self.constant(np.array(-1e9, np.float32)))
        return self.op("MatMul", self.op("Softmax", scores, axis=-1), x)


def build() -> onnx.ModelProto:
    g = Graph()
    is_word = g.op("Cast", g.op("Transpose", "words"), to=TensorProto.BOOL)
    vectors = g.op("Gather", g.weight(VOCABULARY, EMBEDDING), "words")
    word_states = g.bigru(vectors, EMBEDDING, WORD_HIDDEN, "lengths")
    # [sentences, 1, width] is also a sequence of sentences in a batch of one.
    sentences = g.attend(word_states, 2 * WORD_HIDDEN, g.op("Unsqueeze", is_word, g.integers(1)))
    comment = g.attend(g.bigru(sentences, 2 * WORD_HIDDEN, SENTENCE_HIDDEN), 2 * SENTENCE_HIDDEN)
    hidden = g.op("Relu", g.dense(g.op("Flatten", comment), 2 * SENTENCE_HIDDEN, DENSE))
    g.op("Sigmoid", g.dense(hidden, DENSE, LABELS), output="probabilities")

    inputs = [
        helper.make_tensor_value_info("words", TensorProto.INT32, ["steps", "sentences"]),
        helper.make_tensor_value_info("lengths", TensorProto.INT32, ["sentences"]),
    ]
    outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [1, LABELS])]
    graph = helper.make_graph(g.nodes, "han", inputs, outputs, g.constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model, full_check=True)
    return model


if __name__ == "__main__":
    onnx.save(build(), sys.argv[1])
