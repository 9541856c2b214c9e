"""Template filters for figures. A missing figure is a dash."""

from django import template

register = template.Library()

MISSING = "\N{EN DASH}"


@register.filter
def percent(share: float | None) -> str:
    return f"{share * 100:.1f}" if isinstance(share, int | float) else MISSING


@register.filter
def milliseconds(time: float | None) -> str:
    if not isinstance(time, int | float):
        return MISSING
    return f"{time:.2f}" if time < 10 else f"{time:.1f}"


@register.filter
def thousands(count: int) -> str:
    return f"{count:,}" if isinstance(count, int) else MISSING


@register.filter
def counted(count: int, noun: str) -> str:
    """`{{ 1521|counted:"image" }}` is "1,521 images"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
