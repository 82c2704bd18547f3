"""The plastics that go by each colour name, as linear RGB."""

import numpy as np

from calibration.arrays import linear
from vision.arrays import Floats

# The commonest shade of each name comes first, as both Rebrickable and LDraw give it where they differ.
_CODES = {
    "red": "C91A09 B40000 C4202A D0182C 8A1218",
    "blue": "0055BF 1E5AA8 0D47B0 14396E 4F86D0",
    "yellow": "F2CD37 FAC80A F5C518 F6B92A",
    "green": "237841 00852B 12804A 4B9F4A 1B5236",
    "white": "F4F4F4 F2F2EE ECEFF2 F0ECE0",
    "black": "1A1A1C 05131D 242426 1B2A34",
    "orange": "FE8A18 F86E14 D67923 F25A10",
    "lime": "BBE90B A5CA18 9CC23A",
    "grey": "A0A5A9 969696 6C6E68 646464",
    "brown": "582A12 5F3109 6B3F27",
    "tan": "E4CD9E D7BA8C B0A06F 958A73",
    "pink": "E4ADC8 FC97AC C870A0 D3359D E87CCC",
    "purple": "3F3691 81007B 5F2A8C A06EB9",
    "azure": "36AEBF 68C3E2 078BC9 9FC3E9",
}


def from_hex(code: str) -> Floats:
    return linear(np.array(list(bytes.fromhex(code))))


SHADES = {name: np.array([from_hex(code) for code in codes.split()]) for name, codes in _CODES.items()}
