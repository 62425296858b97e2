"""The gpt-oss vocabulary. oss-harmony carries it, so nothing is downloaded."""

from functools import cache

from openai_harmony import HarmonyEncoding, HarmonyEncodingName, load_harmony_encoding


@cache
def encoding() -> HarmonyEncoding:
    return load_harmony_encoding(HarmonyEncodingName.HARMONY_GPT_OSS)


def encode(text: str) -> list[int]:
    """As ordinary text: no spelling of a control token becomes one."""
    ids: list[int] = encoding().encode(text, disallowed_special=())
    return ids
