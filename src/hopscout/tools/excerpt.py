"""The part of a long passage that is worth the cross-encoder's time, whose cost grows with every token."""

from collections.abc import Mapping
from itertools import pairwise

from hopscout.words import Run, Words, stem

_LONGEST_PIECE = 32  # words
_AGAIN = 0.15  # what a stem counts for once the excerpt has it


def excerpt(passage: Words, wanted: Mapping[str, float], most_words: int) -> str:
    """Its opening, which says what it is about, and then the sentences that add most of the wanted stems."""
    if len(passage) <= most_words:
        return passage.text
    pieces = {piece: wanted.keys() & set(map(stem, passage.folded[slice(*piece)])) for piece in _pieces(passage)}
    chosen: list[Run] = []
    held: set[str] = set()

    def gain(piece: Run) -> tuple[float, int]:
        return sum(wanted[each] * (_AGAIN if each in held else 1) for each in sorted(pieces[piece])), -piece[0]

    piece, room = next(iter(pieces)), most_words
    while True:
        chosen.append(piece)
        held |= pieces.pop(piece)
        room -= piece[1] - piece[0]
        if not (fitting := [each for each in pieces if each[1] - each[0] <= room]):
            break
        piece = max(fitting, key=gain)
    return "".join(passage.slice(piece) + passage.gaps[piece[1]] for piece in sorted(chosen))


def _pieces(passage: Words) -> list[Run]:
    pieces: list[Run] = []
    for first, end in passage.sentences():
        count = -(-(end - first) // _LONGEST_PIECE)
        cuts = [first + (end - first) * part // count for part in range(count + 1)]
        pieces += pairwise(cuts)
    return pieces
