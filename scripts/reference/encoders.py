"""Writes tests/fixtures/encoders/: a tiny random model of each architecture as transformers saves it, and the piece ids
and last states that transformers computes with those and with one real pretrained model. Needs torch and transformers.
"""

import csv
import json
from pathlib import Path

import torch
import transformers as hf
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tests/fixtures/encoders"
PRETRAINED = "google/bert_uncased_L-2_H-128_A-2"
TEXT = "the chart has no units, and the unreadable legend is tiny."
PIECES = 300
SIZES = {"vocab_size": PIECES, "max_position_embeddings": 66}
LAYERS = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}


def reference(model: hf.PreTrainedModel, ids: list[int]) -> dict[str, object]:
    """The first eight numbers of each piece's last state."""
    with torch.no_grad():
        states = model.eval().base_model(torch.tensor([ids])).last_hidden_state[0, :, :8]
    return {"text": TEXT, "ids": ids, "states": [round(value, 5) for value in states.flatten().tolist()]}


def main() -> None:
    torch.manual_seed(1)
    with (ROOT / "examples/reviews.csv").open() as file:
        comments = [row["text"].lower() for row in csv.DictReader(file)]
    word_pieces = BertWordPieceTokenizer()
    word_pieces.train_from_iterator(comments, vocab_size=PIECES, show_progress=False)
    word_pieces = BertWordPieceTokenizer(word_pieces.get_vocab())
    byte_pairs = ByteLevelBPETokenizer()
    byte_pairs.train_from_iterator(comments, PIECES, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
    byte_pairs.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)

    distilled = hf.DistilBertConfig(dim=16, n_layers=2, n_heads=2, hidden_dim=32, **SIZES)
    models = {
        "bert": (hf.BertModel(hf.BertConfig(**LAYERS, **SIZES)), word_pieces),
        "distilbert": (hf.DistilBertForSequenceClassification(distilled), word_pieces),
        "roberta": (hf.RobertaModel(hf.RobertaConfig(layer_norm_eps=1e-5, **LAYERS, **SIZES)), byte_pairs),
    }
    references = {}
    for name, (model, tokenizer) in models.items():
        # The usual start has zero biases and near-even attention, which would hide mistakes.
        for weights in model.parameters():
            weights.data += 0.2 * torch.randn_like(weights)
        model.save_pretrained(FOLDER / name)
        tokenizer.save(str(FOLDER / name / "tokenizer.json"), pretty=False)
        references[f"tests/fixtures/encoders/{name}"] = reference(model, tokenizer.encode(TEXT).ids)
    ids = hf.BertTokenizer.from_pretrained(PRETRAINED).encode(TEXT)
    references[PRETRAINED] = reference(hf.BertModel.from_pretrained(PRETRAINED), ids)
    (FOLDER / "references.json").write_text(json.dumps(references) + "\n")


if __name__ == "__main__":
    main()
