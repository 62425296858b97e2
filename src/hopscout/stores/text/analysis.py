"""How text is prepared for a keyword index. Changing it changes the storage format."""

import re
import unicodedata

from hopscout.text import encodable

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark their words, or not reliably.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]"
_UNSPACED_CHARACTER = re.compile(_UNSPACED)
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


def searchable(text: str) -> str:
    """Folds case and width, and makes each character of an unspaced script a word."""
    return _UNSPACED_CHARACTER.sub(r" \g<0> ", unicodedata.normalize("NFKC", encodable(text)).casefold())


def is_unspaced(term: str) -> bool:
    return _UNSPACED_CHARACTER.fullmatch(term) is not None


def title_names(title: str) -> set[str]:
    """What other texts may call a document: "Terna (ferry)" is also "Terna"."""
    return {title, _QUALIFIER.sub("", title)} - {""}
