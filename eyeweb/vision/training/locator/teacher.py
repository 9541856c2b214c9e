"""Label MTFL with MediaPipe: `python -I teacher.py MTFL_FOLDER OUT.npz`.

MediaPipe needs numpy < 2, so this runs in a Python of its own and imports nothing from EyeWeb.
"""

import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

VIEW = 256
VIEWS = ((1, 56, 4), (-1, 56, 4), (1, 68, -4), (-1, 68, -4))
"""Mirror, eye distance and roll. The mean of several views is steadier than any one, and has no sideways bias."""
LANDMARKS = np.array([[473, 386, 374, 362, 263], [468, 159, 145, 133, 33]])
"""For the left eye and the right: the pupil, upper lid, lower lid, inner corner and outer corner."""
MOST_FACES = 12


def read_labels(folder: Path) -> tuple[list[str], np.ndarray]:
    """The paths, and each face's five points as (n, 5, 2): left eye, right eye, nose and the mouth's corners."""
    rows = [line.split() for line in (folder / "training.txt").read_text().splitlines() if line.strip()]
    points = np.array([row[1:11] for row in rows], float).reshape(-1, 2, 5).transpose(0, 2, 1)
    return [row[0].replace("\\", "/") for row in rows], points[:, [1, 0, 2, 3, 4]] - 0.5


def eye_landmarks(mesh: Any, image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Shape (views, 2, 5, 2); NaN for a view in which no face was found."""
    left, right, _, *mouth = points @ (1, 1j)
    middle = (left + right) / 2
    size = max(abs(left - right), 0.8 * abs(sum(mouth) / 2 - middle))  # eyes draw together as the head turns
    found = np.full((len(VIEWS), 2, 5, 2), np.nan)
    for index, (mirror, distance, roll) in enumerate(VIEWS):
        step = size / distance * np.exp(1j * (np.angle(left - right) + np.radians(roll)))
        axes = np.array([[mirror * step.real, -step.imag], [mirror * step.imag, step.real]])
        corner = (middle.real, middle.imag) - axes @ (VIEW / 2, VIEW * 0.42)
        warp = np.column_stack([axes, corner + axes @ (0.5, 0.5) - 0.5])
        view = cv2.warpAffine(image, warp, (VIEW, VIEW), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        if faces := mesh.process(view).multi_face_landmarks:
            marks = faces[0].landmark
            seen = np.array([[(marks[i].x, marks[i].y) for i in eye] for eye in LANDMARKS[::mirror]])
            found[index] = seen * VIEW @ axes.T + corner
    return found


def face_boxes(detector: Any, image: np.ndarray) -> np.ndarray:
    """Every face as x, y, width and height, padded with NaN. MTFL labels only one, and the rest are not background."""
    boxes = np.full((MOST_FACES, 4), np.nan)
    for row, face in zip(boxes, detector.process(image).detections or [], strict=False):
        box = face.location_data.relative_bounding_box
        row[:] = np.multiply((box.xmin, box.ymin, box.width, box.height), image.shape[1::-1] * 2)
    return boxes


def main(folder: Path, out: Path) -> None:
    from mediapipe import solutions

    cv2.setNumThreads(1)
    mesh = solutions.face_mesh.FaceMesh(static_image_mode=True, refine_landmarks=True, min_detection_confidence=0.3)
    detector = solutions.face_detection.FaceDetection(min_detection_confidence=0.3, model_selection=1)
    paths, points = read_labels(folder)
    landmarks, boxes = [], []
    for path, face in zip(paths, points, strict=True):
        image = np.asarray(cv2.imread(str(folder / path)))
        landmarks.append(eye_landmarks(mesh, image, face))
        boxes.append(face_boxes(detector, image))
    np.savez(out, paths=paths, points=points, landmarks=landmarks, boxes=boxes)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
