"""How much Tellmark takes at once. Each is far above real use, and refused quickly."""

from tellmark.errors import TellmarkError

MAX_CHARACTERS = 3_000_000
MAX_PARAGRAPHS = 200_000
MAX_JSON_BYTES = 20 * 2**20
MAX_FILE_BYTES = 100 * 2**20
MAX_HELD_BYTES = 300 * 2**20
MAX_UNZIPPED_BYTES = 300 * 2**20
MAX_PAGES = 2_000
MAX_NESTING = 900
MAX_PARSING_SECONDS = 120
MAX_PARSING_BYTES = 4 * 2**30
MAX_UPLOAD_SECONDS = 60
MAX_WAITING = 64
MAX_DEEP_WAITING = 32
MAX_REWRITER_SECONDS = 180


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise TellmarkError(
            "too_large", f"It has {size:,} {unit}, over the limit of {limit:,}. Check it in parts."
        )
