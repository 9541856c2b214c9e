"""Cheap images with two dark specks for eyes, and a plug-in method that finds them and can misbehave."""

import ctypes
import io
import resource
import time
import zipfile
from typing import Literal

import cv2
import numpy as np

from eyeweb.vision.stages import Coarse, Estimate

WIDTH, HEIGHT = 96, 64
ODD_ONE = 3
"""This image is a pixel wider than the rest, which is how the plug-in knows it."""


class Specks(Coarse):
    """Finds the darkest pixel of each half."""

    pause_ms: int = 0
    fault: Literal["none", "raise", "hang", "crash"] = "none"

    def locate(self, image):
        time.sleep(self.pause_ms / 1000)
        if image.shape[1] == WIDTH + 1 and self.fault != "none":
            misbehave(self.fault)
        half = WIDTH // 2
        (left_x, left_y), right = (cv2.minMaxLoc(side)[2] for side in (image[:, half:], image[:, :half]))
        return Estimate(np.array([(left_x + half, left_y), right]) + 0.5)


def misbehave(fault):
    if fault == "raise":
        raise ValueError("too wide\0")
    if fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # native code that keeps the GIL
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


def install(folder):
    """With `folder` on the PYTHONPATH, `specks` is a coarse stage."""
    record = folder / "specks-1.dist-info"
    record.mkdir(parents=True, exist_ok=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: specks\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[eyeweb.coarse]\nspecks = {__name__}:Specks\n")


def specks_zip(count):
    rng, buffer, rows = np.random.default_rng(count), io.BytesIO(), ["image,left_x,left_y,right_x,right_y"]
    with zipfile.ZipFile(buffer, "w") as archive:
        for number in range(count):
            image = rng.integers(120, 220, (HEIGHT, WIDTH + (number == ODD_ONE)), np.uint8)
            eyes = np.array([[68, 32], [28, 32]]) + rng.integers(-6, 7, (2, 2))
            image[eyes[:, 1], eyes[:, 0]] = 0
            archive.writestr(f"{number:06}.png", cv2.imencode(".png", image)[1].tobytes())
            rows.append(",".join([f"{number:06}.png", *map(str, eyes.ravel() + 0.5)]))
        archive.writestr("labels.csv", "\n".join(rows))
    return buffer.getvalue()
