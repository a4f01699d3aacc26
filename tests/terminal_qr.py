"""Reads a QR code from what was printed, as a phone would from a dark terminal."""

import cv2
import numpy as np

LIT_HALVES = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255), " ": (0, 0)}


def read_terminal_qr(printed):
    lines = [line for line in printed.splitlines() if line and set(line) <= LIT_HALVES.keys()]
    modules = np.vstack([np.uint8([LIT_HALVES[mark] for mark in line]).T for line in lines])
    picture = cv2.resize(modules, None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]
