"""Downloads a model and writes its bundle."""

from importlib.resources import files
from pathlib import Path

import huggingface_hub
from tokenizers import Tokenizer

from tellmark.bundle import GRAPH, MANIFEST, TOKENIZER, Manifest, Source, bundle_folder, source_of
from tellmark.errors import TellmarkError
from tellmark.storage import replacing
from tellmark.terminal import console, progress_bars
from tellmark_export.graph.finish import finish
from tellmark_export.graph.gpt2 import gpt2_trunk

_FILES = ("config.json", TOKENIZER, "model.safetensors")


def export_bundle(model: str) -> None:
    source = source_of(model)
    folder = download(source)
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    start_token = tokenizer.get_vocab()["<|endoftext|>"]
    with progress_bars() as bars, replacing(bundle_folder(model)) as draft:
        task = bars.add_task(f"Exporting {model}", total=2)
        trunk = gpt2_trunk(folder)
        bars.advance(task)
        width = finish(trunk, _calibration_texts(tokenizer, start_token), draft / GRAPH)
        tokenizer.save(str(draft / TOKENIZER), pretty=False)
        manifest = Manifest(
            name=model,
            source=source,
            start_token=start_token,
            vocabulary=trunk.unembedding.shape[1],
            state_width=width,
            sizes={path.name: path.stat().st_size for path in draft.iterdir()},
        )
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2))
        bars.advance(task)


def download(source: Source) -> Path:
    """The folder that holds the model's files, fetched unless the hub's cache has them."""
    console.print(f"Fetching {source.repository} from Hugging Face")
    try:
        paths = [
            huggingface_hub.hf_hub_download(source.repository, name, revision=source.revision)
            for name in _FILES
        ]
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise TellmarkError(
            "download_failed",
            f"Could not download {source.repository}: {str(error).splitlines()[0]} "
            "The first run needs the internet and 1 GB of disk; run it again to continue.",
        ) from error
    return Path(paths[0]).parent


def _calibration_texts(tokenizer: Tokenizer, start_token: int) -> list[list[int]]:
    """Model-written prose of eight kinds, from which the quantizer learns typical activations."""
    lines = (files(__package__) / "graph/calibration.txt").read_text("utf-8").splitlines()
    texts = [tokenizer.encode(line, add_special_tokens=False).ids for line in lines]
    shortest = min(map(len, texts))
    return [[start_token, *text[:shortest]] for text in texts]
