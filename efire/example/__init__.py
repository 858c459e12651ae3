"""The bundled example. Its facts are common knowledge, and its mentions are synthetic: make.py simulates them."""

from pathlib import Path

FOLDER = Path(__file__).parent
MENTIONS, KB, GOLD = FOLDER / "mentions.csv", FOLDER / "kb.tsv", FOLDER / "gold.tsv"
# A few of the same facts, spelt as a language model might spell them.
MODEL_OUTPUT = FOLDER / "model-output.csv"
