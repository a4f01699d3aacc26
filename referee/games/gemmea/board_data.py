"""The board and the tiles, as text that a player can correct.

They were model-read from the authors' pictures. A game's set-up holds only the facts that differ
from these, so changing one here would change what old logs mean.
"""

from collections.abc import Mapping

FACTS: Mapping[str, str] = {
    "starts": "a11 i19 k1 s9 / a9 i1 k19 s11",
    "walls": (
        "j16n i15n i13n j14e j13e j12e i17w "
        "j8e j7e j6e i6n i4n j3n i4w "
        "b11e c10n d10n d10e d9e f10e b9n f11n e9s "
        "m11e n10n o10n o10e o9e m9n q10e"
    ),
    "rails": (
        "i12w-h11n i13w-g11n i14w-c11n i15w-e11n i16w-d11n i18w-b11n i19w-a11n "
        "k12e-l11n k13e-m11n k14e-o11n k15e-p11n k16e-n11n k17e-q11n k18e-r11n k19e-s11n "
        "k8e-l9s k7e-m9s k6e-o9s k5e-n9s k4e-q9s k3e-p9s k2e-r9s k1e-s9s "
        "i8w-h9s i7w-g9s i6w-f9s i5w-c9s i3w-d9s i2w-b9s i1w-a9s"
    ),
    "tiles": (
        "1a bs-be / 1b tn-bs / 2a bs-bw / 2b tn-tw-te-bw-be-bs / "
        "3a tw-bw / 3b tw-bs tw-be / 4a bw-be / 4b te-bs te-bw / "
        "5a tw-be / 5b te-bs / 6a te-bw / 6b tw-te-bs / 7a bw-be-bs / 7b tw-bs"
    ),
}
