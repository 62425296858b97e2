"""A high estimate of tokens, for a model whose tokenizer and template are unknown."""

import math
import re

from hopscout.policies.llm.vocabulary import encode

MESSAGE_TOKENS = 16  # a template's marks around one message or one call
TOOL_PREAMBLE_TOKENS = 256  # what a template says about how to call tools

_COSTLIER_ELSEWHERE = re.compile(r"[0-9]|[^\x00-\x7f]")


def estimate(text: str, margin: float) -> int:
    """The gpt-oss count times `margin`. Many vocabularies spell digits and other scripts singly, so those add more."""
    return math.ceil(len(encode(text)) * margin + len(_COSTLIER_ELSEWHERE.findall(text)) * 2 / 3)
