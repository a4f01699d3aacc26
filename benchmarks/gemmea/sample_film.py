"""Makes the film that `gemji demo --game gemmea` plays: a short game with a foul and a winner."""

from pathlib import Path

import numpy as np

from benchmarks.gemmea.filming import GemmeaFilming, Tempo
from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import GemmeaScript, Habits, script_of
from models.synthetic.film import write_film

FILM = Path(__file__).parents[2] / "gemji" / "samples" / "gemmea.mp4"
GAME_SEED, ROOM_SEED = 3, 9
TEMPO = Tempo(rate=6, travel=0.35, between=1.0, patient=2.5, foul=6.5)
"""Long enough for the voice to have its say."""
QUALITY = 34


def script() -> GemmeaScript:
    return script_of(GAME_SEED, Habits(styles=("careful", "brisk", "brisk")))


def main() -> None:
    rng = np.random.default_rng(ROOM_SEED)
    scene = KitScene(rng)
    scene.switch_lamp(pleasant=True)
    filming = GemmeaFilming(script(), scene, rng, TEMPO, mishaps=(), noisy=False)
    write_film(FILM, filming.frames(), TEMPO.rate, QUALITY)
    print(f"{FILM.name}: {filming.due[-1].clear:.0f} s, {FILM.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
