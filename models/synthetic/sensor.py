"""What a cheap camera does to light: exposure, blur, noise, sharpening and compression."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.synthetic.paint import GAMMA, Array, Rng, blur, clouds, spread

TONE_STEPS = 4096
TONE_RANGE = 2.0


@dataclass(frozen=True)
class Sensor:
    gain: Array
    flare: float
    shoulder: float
    """0 clips highlights hard; 1 rolls them off."""
    gamma: float
    softness: float
    """Blur, in pixels."""
    noise: float
    """In grey levels."""
    grain: float
    """The size of a speck of noise, in pixels."""
    sharpening: float

    def expose(self, light: Array) -> Array:
        """Linear light to a clean picture."""
        exposed = cv2.transform(
            blur(light, self.softness), np.diag(self.gain * TONE_STEPS / TONE_RANGE)
        )
        steps = np.clip(exposed, 0, TONE_STEPS - 1).astype(np.uint16)
        level = np.linspace(0, TONE_RANGE, TONE_STEPS) + self.flare
        level = (1 - self.shoulder) * np.minimum(level, 1) + self.shoulder * np.tanh(level * 1.1)
        return np.asarray((255 * level ** (1 / self.gamma) + 0.5).astype(np.uint8).take(steps))

    def read_out(self, rng: Rng, picture: Array) -> Array:
        speckle = clouds(rng, picture.shape, self.grain) * np.float32(self.noise)
        hue = clouds(rng, picture.shape, 3 * self.grain) * np.float32(self.noise / 2)
        noise = cv2.merge([speckle + hue, speckle, speckle - hue])
        noisy = cv2.add(picture, noise, dtype=cv2.CV_8U)
        return cv2.addWeighted(noisy, 1 + self.sharpening, blur(noisy, 1.3), -self.sharpening, 0)


def random_sensor(rng: Rng, light: Array, pitch: float) -> Sensor:
    """Exposed for `light` as an automatic camera would, more or less."""
    brightness = light[::8, ::8].mean(axis=2)
    metered = min(0.22 / brightness.mean(), 1.1 / np.percentile(brightness, 98), 4)
    gain = metered ** rng.uniform(0.2, 1) * spread(rng, 0.55, 1.7)
    if rng.random() < 0.1:
        gain *= spread(rng, 0.15, 0.6)
    return Sensor(
        gain=gain * np.exp(rng.normal(0, 0.07, 3)),
        flare=spread(rng, 0.0005, 0.015),
        shoulder=float(np.clip(rng.uniform(-0.3, 1.3), 0, 1)),
        gamma=GAMMA * rng.uniform(0.8, 1.1),
        softness=spread(rng, 0.35, 0.5 + pitch * 0.022),
        noise=spread(rng, 0.5, 5),
        grain=rng.uniform(1, 1.7),
        sharpening=max(0, rng.uniform(-0.5, 1)),
    )


def compress(rng: Rng, picture: Array) -> Array:
    """A file's bytes. WebP stands in for video, whose blocks are smoothed in the same way."""
    if rng.random() < 0.25:
        return cv2.imencode(
            ".webp", picture, [cv2.IMWRITE_WEBP_QUALITY, int(rng.integers(45, 90))]
        )[1]
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])[1]


def through_jpeg(picture: Array, quality: int) -> Array:
    file = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR))
