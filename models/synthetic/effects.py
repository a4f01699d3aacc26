"""What a mount, a window or a cheap webcam does to a film from one frame to the next."""

from collections.abc import Callable

import cv2
import numpy as np

from models.synthetic.paint import Array, Rng, any_colour, clouds, fill, to_bytes, turning

Effect = Callable[[Array, float, float], Array]
"""Takes a frame, its time, and the seconds since the table was touched; gives a new frame."""


def _moved(picture: Array, pixels: Array, degrees: float) -> Array:
    height, width = picture.shape[:2]
    matrix: Array = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    matrix[:, 2] += pixels
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def sway(rng: Rng) -> Effect:
    """A bendy arm clamped to the table rings after every touch."""
    way = turning(rng.uniform(0, 2 * np.pi))
    pixels, hertz, fading_seconds = rng.uniform(4, 10), rng.uniform(1.3, 2.3), rng.uniform(0.7, 1.5)
    twist = rng.normal(0, 0.03)

    def swayed(picture: Array, _: float, since_touch: float) -> Array:
        reach = pixels * np.exp(-since_touch / fading_seconds)
        if reach < 0.03:
            return picture
        phase = 2 * np.pi * hertz * since_touch
        swing = reach * np.array([np.sin(phase), 0.4 * np.sin(1.3 * phase)])
        return _moved(picture, way @ swing, twist * swing[0])

    return swayed


def tremble(rng: Rng) -> Effect:
    """By 1 to 3 pixels each way, and never at rest."""
    pixels = rng.uniform(1, 3)
    hertz, phases = rng.uniform(0.7, 7, (2, 3, 2))

    def trembling(picture: Array, seconds: float, _: float) -> Array:
        across, down, twist = np.sin(2 * np.pi * hertz * seconds + phases).mean(axis=1) * pixels
        return _moved(picture, np.array([across, down]), 0.02 * twist)

    return trembling


def swing(rng: Rng, tile_pixels: float) -> Effect:
    """A camera that hangs from the lamp over the table, in a draught."""
    way = turning(rng.uniform(0, 2 * np.pi))
    pixels, hertz = rng.uniform(0.1, 0.4) * tile_pixels, rng.uniform(0.45, 0.7)
    degrees = rng.uniform(0.3, 2)

    def swinging(picture: Array, seconds: float, _: float) -> Array:
        phase = 2 * np.pi * hertz * seconds
        shift = pixels * np.array([np.sin(phase), 0.3 * np.cos(phase)])
        return _moved(picture, way @ shift, degrees * np.sin(0.3 * phase))

    return swinging


def droop(rng: Rng, tile_pixels: float) -> Effect:
    """A gooseneck sinks under its phone, fast at first."""
    way = turning(rng.uniform(0, 2 * np.pi))[:, 0] * rng.uniform(0.7, 1.2) * tile_pixels
    degrees, settling_seconds = rng.normal(0, 6), rng.uniform(15, 60)

    def drooping(picture: Array, seconds: float, _: float) -> Array:
        share = 1 - np.exp(-seconds / settling_seconds)
        return _moved(picture, share * way, share * degrees)

    return drooping


def banding(rng: Rng) -> Effect:
    """A dimmed lamp pulses faster than the eye sees, and its bands roll down a sensor's rows."""
    bands, depth = rng.uniform(2, 6), rng.uniform(0.05, 0.2)
    hertz = rng.uniform(0.05, 1.2) * rng.choice([-1, 1])

    def banded(picture: Array, seconds: float, _: float) -> Array:
        phases = 2 * np.pi * (np.linspace(0, bands, len(picture)) + hertz * seconds)
        return _dimmed(picture, 1 - depth * (1 + np.sin(phases[:, None, None])) / 2)

    return banded


def television(rng: Rng) -> Effect:
    """It lights the table from one side, in another colour at each cut."""
    seed, cut_seconds, depth = int(rng.integers(1 << 30)), rng.uniform(1, 4), rng.uniform(0.1, 0.35)
    corners = rng.permutation([1, 0.7, 0.7, 0.3]).reshape(2, 2, 1)

    def lit(picture: Array, seconds: float, _: float) -> Array:
        colour = np.random.default_rng([seed, int(seconds / cut_seconds)]).uniform(0, 1, 3)
        return _dimmed(picture, 1 - depth * corners * colour)

    return lit


def leaves(rng: Rng) -> Effect:
    """Their soft shadows sway to and fro in the wind."""
    shade, depth = clouds(rng, (120, 160), rng.uniform(5, 12)), rng.uniform(0.15, 0.4)
    hertz, phases = rng.uniform(0.1, 0.8, (2, 2, 2))

    def dappled(picture: Array, seconds: float, _: float) -> Array:
        pixels = 3 * np.sin(2 * np.pi * (hertz * seconds + phases)).sum(axis=1)
        return _dimmed(
            picture, 1 - depth * np.clip(_moved(shade, pixels, 0) + 0.5, 0, 1)[..., None]
        )

    return dappled


def dusk(rng: Rng) -> Effect:
    """The daylight fades and turns blue, over a minute or so."""
    fading_seconds, left = rng.uniform(15, 60), rng.uniform(0.15, 0.3) * np.array([1.2, 1, 0.8])

    def fading(picture: Array, seconds: float, _: float) -> Array:
        light = left ** (1 - np.exp(-seconds / fading_seconds))
        return _dimmed(picture, light.reshape(1, 1, 3))

    return fading


def _dimmed(picture: Array, light: Array) -> Array:
    """`light` is a small picture of the share that is left, in one colour or three."""
    shares = to_bytes(255 * light * np.ones(3))
    return cv2.multiply(picture, cv2.resize(shares, picture.shape[1::-1]), scale=1 / 255)


def stalling(rng: Rng) -> Effect:
    """Over poor Wi-Fi, a phone's picture stands still now and then."""
    every, seconds_lost = rng.uniform(7, 14), rng.uniform(1, 2.5)
    last: list[Array] = []

    def stalled(picture: Array, seconds: float, _: float) -> Array:
        if not last or seconds % every < every - seconds_lost:
            last[:] = [picture]
        return last[0]

    return stalled


def sun_patch(rng: Rng, centre: Array, tile_pixels: float) -> Effect:
    """The two panes of a window, whose light creeps to and fro across `centre`."""
    axes = (turning(rng.uniform(0, 2 * np.pi)) @ [[1, rng.uniform(-0.4, 0.4)], [0, 1]]).T
    pane = np.array([(0, 0.15), (6, 0.15), (6, 7), (0, 7)])
    tiles_a_second, start = rng.uniform(0.02, 0.08), rng.uniform(-1, 1, 2)
    gain = rng.uniform(1.35, 1.9) * np.array([0.94, 1, 1.04])

    def sunlit(picture: Array, seconds: float, _: float) -> Array:
        crept = start + np.array([2.5 * np.sin(tiles_a_second * seconds / 2.5), 0])
        extra = np.zeros_like(picture)
        for side in (1, -1):
            outline = centre + (pane * (1, side) + crept) @ axes * tile_pixels
            fill(extra, outline, to_bytes(255 * (gain - 1)))
        return cv2.add(picture, cv2.multiply(picture, extra, scale=1 / 255))

    return sunlit


def screen(rng: Rng, centre: Array, tile_pixels: float) -> Effect:
    """Coloured shapes drift across it, with a cut every few seconds."""
    seed, cut_seconds = int(rng.integers(1 << 30)), rng.uniform(1.5, 5)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * tile_pixels

    def playing(picture: Array, seconds: float, _: float) -> Array:
        shot, picture = np.random.default_rng([seed, int(seconds / cut_seconds)]), picture.copy()
        fill(picture, centre + 1.9 * square, (25, 25, 25))
        fill(picture, centre + 1.7 * square, any_colour(shot))
        for _ in range(5):
            at = np.sin(shot.uniform(0, 7, 2) + shot.normal(0, 1, 2) * seconds) * 1.2 * tile_pixels
            fill(picture, centre + at + square * shot.uniform(0.1, 0.5, 2), any_colour(shot))
        return picture

    return playing


def hunting(rng: Rng) -> Effect:
    """In poor light the exposure pumps, and the focus is lost and found again."""
    pump_seconds, hunt_seconds = rng.uniform(2, 5), rng.uniform(7, 12)
    depth, most_blur = rng.uniform(0.05, 0.14), rng.uniform(1.2, 2.4)

    def hunted(picture: Array, seconds: float, _: float) -> Array:
        astray = 1 - abs(seconds % hunt_seconds - hunt_seconds / 2) / 0.6
        if astray > 0.15:
            picture = cv2.GaussianBlur(picture, (0, 0), astray * most_blur)
        return cv2.convertScaleAbs(
            picture, alpha=1 + depth * np.sin(2 * np.pi * seconds / pump_seconds)
        )

    return hunted


def refocusing(rng: Rng, tile_pixels: float) -> Effect:
    """A webcam sets its focus and exposure by the hand, and finds the table again only later."""
    seconds, most_blur = rng.uniform(1.3, 2.2), rng.uniform(0.03, 0.08) * tile_pixels
    gain = rng.uniform(0.7, 1.35) * rng.normal(1, 0.05, 3)

    def refocused(picture: Array, _: float, since_touch: float) -> Array:
        if (astray := min(3 * (1 - since_touch / seconds), 1)) <= 0:
            return picture
        blurred = cv2.GaussianBlur(picture, (0, 0), astray * most_blur)
        return cv2.transform(blurred, np.diag(gain**astray))

    return refocused


def wobble(rng: Rng) -> Effect:
    """A sway as a cheap sensor takes it: row after row, and smeared while the shutter is open."""
    way = turning(rng.uniform(0, 2 * np.pi))[:, 0]
    pixels, hertz, fading_seconds = rng.uniform(3, 8), rng.uniform(3, 7), rng.uniform(0.6, 1.2)
    readout_seconds, shutter_seconds = rng.uniform(0.02, 0.035, 2)

    def wobbled(picture: Array, _: float, since_touch: float) -> Array:
        if (reach := pixels * np.exp(-since_touch / fading_seconds)) < 0.03:
            return picture
        columns, rows = np.meshgrid(*map(np.arange, picture.shape[1::-1]))
        total = np.zeros(picture.shape, np.float32)
        for late in (moments := np.linspace(0, shutter_seconds, 3)):
            times = since_touch + late + rows[:, :1] / len(rows) * readout_seconds
            across, down = np.multiply.outer(reach * way, np.sin(2 * np.pi * hertz * times))
            places = ((columns + across).astype("f"), (rows + down).astype("f"))
            total += cv2.remap(picture, *places, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return cv2.convertScaleAbs(total, alpha=1 / len(moments))

    return wobbled
