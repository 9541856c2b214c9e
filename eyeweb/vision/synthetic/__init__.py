"""Seeded faces whose pupil centres are exact, for demos, tests and training."""

from eyeweb.vision.synthetic.scenes import Rendered, render_face, render_upper_face

__all__ = ["Rendered", "render_face", "render_upper_face"]
