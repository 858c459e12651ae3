import shutil

import pytest

from efire.errors import InputError
from efire.extractors.base import load, train
from efire.extractors.registry import settings_for
from efire.text.corpus import Argument, Mention, read_corpus
from tests.extractors.contract import PairContract

pytestmark = pytest.mark.neural


@pytest.fixture(scope="module")
def encoder(corpus, tmp_path_factory):
    """A folder with a tiny, untrained BERT that knows the corpus's words."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    words = sorted({token for mention in read_corpus(corpus / "train.jsonl") for token in mention.tokens})
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *"@#*^abcdx", "city", *words])
    tokenizer = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.1, **sizes)).save_pretrained(folder)
    return folder


def mention(text, head, tail):
    words = tuple(text.split())
    return Mention(text, list(words), Argument("h", *head), Argument("t", *tail), words=words)


class TestTransformer(PairContract):
    name = "transformer"

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def settings(cls, encoder):
        cls.options = {"encoder": str(encoder), "epochs": 8, "learning_rate": 0.01, "context": 2}

    def test_the_markers_tell_subject_from_object_and_give_types(self, extractor):
        pieces, spans = extractor.marked(mention("x x x a b c d", (5, 6, "city"), (3, 4)))
        words = [extractor.tokenizer.id_to_token(piece) for piece in pieces]
        assert " ".join(words) == "[CLS] x x # a # b @ * city * c @ d [SEP]"
        assert [" ".join(words[start:end]) for start, end in spans] == ["@ * city * c @", "# a #"]

    @pytest.mark.parametrize("gap", [0, 100, 119, 120, 121, 5000])
    def test_both_entities_survive_however_long_the_sentence(self, extractor, gap):
        pieces, spans = extractor.marked(mention(f"x x a {'x ' * gap}b x x", (2, 3), (gap + 3, gap + 4)))
        assert len(pieces) <= 128
        assert [extractor.tokenizer.decode(pieces[start:end]) for start, end in spans] == ["@ a @", "# b #"]


def test_the_model_file_is_all_that_extraction_needs(corpus, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "encoder")
    train(corpus / "train.jsonl", tmp_path / "model", settings_for("transformer", encoder=str(copy), epochs=1))
    shutil.rmtree(copy)
    assert load(tmp_path / "model").distributions([mention("a b", (0, 1), (1, 2))]).sum() == pytest.approx(1)


def test_a_folder_without_an_encoder_names_the_remedy(corpus, tmp_path):
    with pytest.raises(InputError, match="save_pretrained"):
        train(corpus / "train.jsonl", tmp_path / "model", settings_for("transformer", encoder=str(tmp_path)))
