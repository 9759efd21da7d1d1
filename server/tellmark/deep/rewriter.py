"""Asks an OpenAI-compatible server for restatements."""

import os
import re
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import urlsplit

from tellmark.deep.prompts import messages
from tellmark.defaults import Restatement
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_REWRITER_SECONDS
from tellmark.loopback import is_loopback


@dataclass(frozen=True)
class Reply:
    text: str
    finish: str
    """`stop` if the rewriter ended of its own accord."""


class Rewriter:
    def __init__(self, address: str, model: str, allow_remote: bool = False) -> None:
        self.model = model
        # Ollama passes such a model's requests on to its own servers.
        self.remote = not is_loopback(_host_of(address)) or bool(re.search(r"[:-]cloud$", model))
        if self.remote and not allow_remote:
            raise TellmarkError(
                "remote_rewriter",
                "That rewriter is not on this computer, so texts would leave it. If you accept "
                "that, add --send-text-off-this-machine.",
            )
        import openai  # It takes a second, which a server without a rewriter is spared.

        self._client = openai.OpenAI(
            base_url=address if urlsplit(address).path.strip("/") else f"{address.rstrip('/')}/v1",
            # Given outright, so that a key meant for OpenAI is never sent elsewhere.
            api_key=os.environ.get("TELLMARK_REWRITER_KEY") or "none",
            timeout=MAX_REWRITER_SECONDS,
            max_retries=0,
            # A redirect or a proxy could carry the text off the machine.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=self.remote),
        )

    def restate(self, text: str, restatement: Restatement) -> Reply:
        import openai

        try:
            reply = self._client.chat.completions.create(
                model=self.model,
                messages=cast(Any, messages(text, restatement)),
                temperature=0,
                seed=0,
                # About twice the text's own tokens.
                max_tokens=len(text) // 2 + 64,
            )
            answered, choice = reply.model, reply.choices[0]
            restated = Reply(choice.message.content or "", choice.finish_reason)
        except openai.APITimeoutError:
            raise TellmarkError(
                "rewriter_slow",
                f"The rewriter took over {MAX_REWRITER_SECONDS} seconds. Use a smaller model.",
            ) from None
        except openai.APIConnectionError:
            raise _failed("did not answer, or broke off. Check that it is running") from None
        # Its own words are left out, since they may quote the text.
        except openai.APIStatusError as error:
            raise _failed(
                f"refused with HTTP {error.status_code}. Check its address, that it has the model "
                f"{self.model}, and TELLMARK_REWRITER_KEY"
            ) from None
        except (openai.APIError, ValueError, AttributeError, LookupError, TypeError):
            raise _failed("did not reply with a chat completion. Check its address") from None
        # llama.cpp answers with the model that it has, whichever is asked for.
        if not re.fullmatch(rf"{re.escape(self.model)}(?::latest|-[\d-]{{8,}})?", str(answered)):
            raise TellmarkError(
                "rewriter_mismatch",
                f"The rewriter is {str(answered)[:100]}, not {self.model}. A deep classifier suits "
                "one rewriter: start that one, or run `tellmark train --kind deep` with this one.",
            )
        return restated


def _failed(cause: str) -> TellmarkError:
    return TellmarkError("rewriter_failed", f"The rewriter {cause}.")


def _host_of(address: str) -> str:
    try:
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise TellmarkError(
            "usage", "The rewriter's address should look like http://127.0.0.1:8080/v1."
        ) from None
    return parts.hostname
