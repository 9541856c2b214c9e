"""EyeWeb: label eye centres, run eye localisation methods and compare them."""

__version__ = "0.1.0"
