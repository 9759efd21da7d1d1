"""Scorers that come through Optimum, which the first of these sets up if it is absent."""

import json
import shutil

import huggingface_hub
import numpy as np
import pytest

from harness.texts import AI, HUMAN
from tellmark import Detector, TellmarkError
from tellmark.bundle import bundles_folder
from tellmark.preparation import ExportOrder, ensure_bundle, export
from tellmark.scorer import Scorer
from tellmark.sources import BUILT_IN
from tellmark_export.fetching import fetch

pytestmark = pytest.mark.slow


@pytest.fixture
def exported(tmp_path):
    def run(folder=tmp_path, **options):
        said = []
        order = ExportOrder(model=str(folder), install_optimum=True, **options)
        folders.append(bundles_folder(str(folder)))
        return export(order, lambda progress: said.append(progress.message)), " ".join(said)

    folders = []
    yield run
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def save_small_llama(folder, **config):
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 3}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = transformers.LlamaConfig(**sizes, **heads, **config)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(
            huggingface_hub.hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name), folder
        )


def test_gpt2_through_optimum_agrees_with_the_default_graph(exported):
    bundle, _ = exported(fetch("gpt2", BUILT_IN["gpt2"]))
    traced, direct = Scorer(bundle), Scorer(ensure_bundle("gpt2"))
    assert traced.manifest.precision == "int8"
    for text in AI + HUMAN:
        tokens = direct.tokenizer.encode(text).ids
        ours, theirs = direct.score(tokens), traced.score(tokens)
        assert np.abs(ours.signals[:, 0] - theirs.signals[:, 0]).mean() < 0.15
        assert np.corrcoef(ours.states.ravel(), theirs.states.ravel())[0, 1] > 0.999


def test_a_llama_with_a_large_vocabulary_and_its_own_start_token(exported, tmp_path):
    save_small_llama(tmp_path, vocab_size=128_256, tie_word_embeddings=False)
    manifest = exported(precision="float32")[0].manifest
    assert manifest.start_token == 1 and manifest.error < 0.001
    with pytest.raises(TellmarkError, match="tellmark train"):
        Detector(str(tmp_path))


def test_a_model_s_own_code_is_never_run(exported, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "model.safetensors").touch()
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(TellmarkError, match="custom code"):
        exported()
    assert not (tmp_path / "ran").exists()


def test_smollm2_falls_back_to_a_more_exact_format_and_gives_verdicts():
    said = []
    order = ExportOrder(model="smollm2-135m", install_optimum=True)
    assert export(order, lambda progress: said.append(progress.message)).manifest.error <= 0.2
    assert any("In int8, surprisal is off" in message for message in said)
    report = Detector("smollm2-135m").detect([AI[0], HUMAN[0]])
    assert [each.verdict for each in report.paragraphs] == ["ai", "human"]
