"""Spoils a valid example, a few tokens at a time."""

import random
import re

from ..shrinking import optional
from .targets import TARGETS

_AWKWARD = [
    *"()[]{}<>,;:.=%*&|?!-+#$@'\"\\/ \t\n\r\0\ufeff\xe9\xb2\u0663",
    *("0", "1", "3", "-1", "65", "4294967296", "9" * 30, "1e999", "0x", "...", "->", "/*", "%%"),
]
_TARGETS = [name for name, target in TARGETS.items() for _ in range(target.weight)]


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\s+|.", text)


def _similar(token: str, others: list[str]) -> list[str]:
    """Tokens that have a chance to parse in its place."""
    return [o for o in others if (o.isdigit(), o.isalnum()) == (token.isdigit(), token.isalnum())]


def generate(seed: int) -> str:
    """A call of a target, with marks for the shrinker."""
    chosen = random.Random(seed)
    name = _TARGETS[seed % len(_TARGETS)]
    examples = TARGETS[name].examples()
    tokens = _tokens(chosen.choice(examples))
    others = [*tokens, *_tokens(chosen.choice(examples)), *_tokens(chosen.choice(examples))]
    for _ in range(chosen.choice([1, 1, 1, 2, 2, 4])):
        start = chosen.randrange(len(tokens) + 1)
        end = start + chosen.choice([0, 1, 1, 1, 2, 5])
        kin = _similar("".join(tokens[start : start + 1]), others + _AWKWARD)
        match chosen.randrange(8):
            case 0:
                del tokens[start:end]
            case 1:
                tokens[start:end] *= chosen.choice([2, 2, 3, 300])
            case 2:
                tokens[start:end] = [chosen.choice(_AWKWARD)]
            case 3:
                at = chosen.randrange(len(others) or 1)
                tokens[start:end] = others[at : at + chosen.randint(1, 6)]
            case _:
                tokens[start : start + 1] = [chosen.choice(kin)]
    escaped = (token.encode("unicode_escape").decode().replace('"', r"\"") for token in tokens)
    lines = "".join(map(optional, escaped)).split(optional(r"\n"))
    text = "".join(optional(f"{line}\\n") for line in lines[:-1]) + lines[-1]
    return f'attempt("{name}", "{text}")\n'
