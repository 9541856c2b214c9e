"""What a user chooses about a training."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from eyeweb.vision.errors import BadInput
from eyeweb.vision.training.recipes import RECIPES

Protocol = Literal["subjects", "folders", "images", "paper"]

PROTOCOLS: dict[Protocol, str] = {
    "subjects": "k-fold by subject",
    "folders": "k-fold by folder",
    "images": "k-fold by image",
    "paper": "The CNN paper's protocol",
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    stage: str
    """The stage to train."""
    protocol: Protocol
    """How images are held out."""
    folds: int = Field(ge=2, le=30)
    """The number of cross-validation folds."""
    epochs: int = Field(ge=0, le=10_000)
    """Epochs for the model that is kept. With 0 there is only cross-validation."""
    fold_epochs: int = Field(ge=1, le=10_000)
    """Epochs for each fold."""
    batch_size: int = Field(ge=1, le=512)
    learning_rate: float = Field(gt=0, le=1)
    seed: int = Field(0, ge=0, lt=2**32)

    @property
    def by_subject(self) -> bool:
        return self.protocol in ("subjects", "folders")


def default_protocol(has_subjects: bool) -> Protocol:
    return "subjects" if has_subjects else "images"


def choose_settings(stage: str, protocol: str, **chosen: Any) -> Settings:
    """Settings with the recipe's defaults for whatever is left out or None."""
    if stage not in RECIPES:
        raise BadInput(f"'{stage}' cannot be trained. Choose from {', '.join(RECIPES)}.")
    recipe = RECIPES[stage]
    values = {
        "stage": stage,
        "protocol": protocol,
        "folds": 10 if protocol == "paper" else 5,
        "epochs": recipe.epochs,
        "fold_epochs": chosen.get("epochs") or recipe.epochs,
        "batch_size": recipe.batch_size,
        "learning_rate": recipe.learning_rate,
    }
    try:
        settings = Settings.model_validate(values | {key: value for key, value in chosen.items() if value is not None})
    except ValidationError as error:
        raise BadInput("; ".join(f"{cause['loc'][0]}: {cause['msg']}" for cause in error.errors()) + ".") from error
    if protocol == "paper" and not settings.epochs:
        raise BadInput("The paper's protocol tests the model that is kept, so epochs must be at least 1.")
    return settings
