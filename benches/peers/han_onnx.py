"""The default HAN's architecture in ONNX. The weights are random: only its speed is measured.

    python han_onnx.py OUT.onnx

writes the whole network, for one comment at a time. A batch runs the two levels apart, each sorted by length.
"""

import math
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

VOCABULARY = 14_000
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
        self.weights = 0

    def constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, *shape: int) -> str:
        self.weights += math.prod(shape)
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
        # ONNX has two biases for the reset and update gates, where one does the same.
        self.weights -= 4 * hidden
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

    def encode(self) -> str:
        """From `words` [steps, sentences], padded with 0, and their `lengths`, to [sentences, 1, width]."""
        is_word = self.op("Cast", self.op("Transpose", "words"), to=TensorProto.BOOL)
        vectors = self.op("Gather", self.weight(VOCABULARY, EMBEDDING), "words")
        states = self.bigru(vectors, EMBEDDING, WORD_HIDDEN, "lengths")
        return self.attend(states, 2 * WORD_HIDDEN, self.op("Unsqueeze", is_word, self.integers(1)))

    def sentence_logits(self, sentences: str) -> str:
        return self.dense(self.op("Flatten", sentences), 2 * WORD_HIDDEN, LABELS)

    def comment_logits(self, sentences: str, lengths: str = "", mask: str | None = None) -> str:
        """[steps, comments, width] to [comments, labels]."""
        states = self.bigru(sentences, 2 * WORD_HIDDEN, SENTENCE_HIDDEN, lengths)
        comments = self.op("Flatten", self.attend(states, 2 * SENTENCE_HIDDEN, mask))
        return self.dense(self.op("Relu", self.dense(comments, 2 * SENTENCE_HIDDEN, DENSE)), DENSE, LABELS)

    def finish(self, inputs: list[onnx.ValueInfoProto], outputs: dict[str, list[int | str]]) -> bytes:
        typed = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in outputs.items()]
        graph = helper.make_graph(self.nodes, "han", inputs, typed, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.checker.check_model(model, full_check=True)
        return model.SerializeToString()


WORDS = helper.make_tensor_value_info("words", TensorProto.INT32, ["steps", "batch"])
LENGTHS = helper.make_tensor_value_info("lengths", TensorProto.INT32, ["batch"])


def whole() -> tuple[bytes, int]:
    """The network for one comment, and its number of weights."""
    g = Graph()
    # [sentences, 1, width] is also a sequence of sentences in a batch of one.
    sentences = g.encode()
    strongest = g.op("ReduceMax", g.sentence_logits(sentences), axes=[0])
    g.op("Sigmoid", g.op("Mean", g.comment_logits(sentences), strongest), output="probabilities")
    return g.finish([WORDS, LENGTHS], {"probabilities": [1, LABELS]}), g.weights


def word_level() -> bytes:
    """Gives each sentence's vector and logits."""
    g = Graph()
    sentences = g.encode()
    outputs = {g.op("Flatten", sentences): ["batch", 2 * WORD_HIDDEN], g.sentence_logits(sentences): ["batch", LABELS]}
    return g.finish([WORDS, LENGTHS], outputs)


def sentence_level() -> bytes:
    """Gives each comment's logits."""
    g = Graph()
    vectors = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["steps", "batch", 2 * WORD_HIDDEN])
    mask = helper.make_tensor_value_info("mask", TensorProto.BOOL, ["batch", 1, "steps"])
    return g.finish([vectors, LENGTHS, mask], {g.comment_logits("vectors", "lengths", "mask"): ["batch", LABELS]})


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(whole()[0])
