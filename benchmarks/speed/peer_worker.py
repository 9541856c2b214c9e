"""The other end of peer.py: a JSON list of paths in, a line of answers out. It runs in MediaPipe's Python."""

import json
import math
import sys
from time import perf_counter, process_time

import cv2
import numpy as np
from mediapipe import solutions

PUPILS = (473, 468)  # the person's left, then their right

cv2.setNumThreads(1)
mesh = solutions.face_mesh.FaceMesh(static_image_mode=True, refine_landmarks=True)
mesh.process(np.zeros((64, 64, 3), np.uint8))


def pupils(image: np.ndarray) -> list[tuple[float, float]]:
    faces = mesh.process(image).multi_face_landmarks
    if not faces:
        return [(math.nan, math.nan)] * 2
    height, width = image.shape[:2]
    return [(faces[0].landmark[index].x * width, faces[0].landmark[index].y * height) for index in PUPILS]


for request in sys.stdin:
    eyes, ms = [], []
    loop_began = perf_counter()
    for path in json.loads(request):
        image = np.asarray(cv2.imread(path, cv2.IMREAD_COLOR_RGB))
        began, used = perf_counter(), process_time()
        eyes.append(pupils(image))
        ms.append(min(perf_counter() - began, process_time() - used) * 1000)
    print(json.dumps([eyes, ms, perf_counter() - loop_began]), flush=True)
