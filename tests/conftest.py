import os

import pytest

# As `gemji.cli.main` does, but before any test imports numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True, scope="session")
def let_the_referee_use_ffmpeg_first():
    """OpenCV sets FFmpeg's log level only once, so a test that writes a film must not be first."""
    import cv2

    from gemji.cameras.capture import open_capture

    open_capture(os.devnull, cv2.CAP_FFMPEG, {}).release()
