"""A leaderboard as CSV, Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from eyeweb.leaderboards.board import RANKED_AT, Entry
from eyeweb.leaderboards.columns import notes_on
from eyeweb.leaderboards.query import Table
from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.web.filters import MISSING, counted, percent

IN_PRINT = ("0.025", "0.05", "0.1", "0.25", "auc", "missed", "total")
LATEX_ESCAPES = {
    **{character: rf"\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "≤": r"$\le$",
    MISSING: "--",
}


def rank_of(entry: Entry) -> str:
    return MISSING if entry.rank is None else f"{entry.rank}{'=' if entry.tied else ''}"


def as_csv(table: Table) -> Iterable[str]:
    """Every column, unrounded."""
    limits = [column.threshold for column in table.columns if column.threshold]
    bounds = [f"{limit}_{side}" for limit in limits for side in ("low", "high")]
    header = ["rank", "tied", "method", *(column.key for column in table.columns), *bounds, "processor", "notes"]
    rows = (
        [
            entry.rank,
            entry.tied,
            entry.run.name,
            *(column.value(entry) for column in table.columns),
            *(bound for limit in limits for bound in entry.intervals[limit]),
            entry.run.processor,
            "; ".join(notes_on(entry, table.board)),
        ]
        for entry in table.entries
    )
    return csv_lines(header, rows)


def as_markdown(table: Table) -> Iterable[str]:
    header, *rows = ([_markdown(cell) for cell in row] for row in _printed(table))
    rule = ["---:", "---", *["---:"] * (len(header) - 2)]
    yield from (f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    yield f"\n{_markdown(_caption(table))}\n"


def as_latex(table: Table) -> Iterable[str]:
    header, *rows = (" & ".join(map(_latex, row)) + " \\\\\n" for row in _printed(table))
    yield "% Needs \\usepackage{booktabs}.\n\\begin{table*}\n\\centering\\scriptsize\\setlength{\\tabcolsep}{3pt}\n"
    yield f"\\caption{{{_latex(_caption(table))}}}\n\\begin{{tabular}}{{rl{'r' * len(IN_PRINT)}}}\n\\toprule\n"
    yield from (header, "\\midrule\n", *rows, "\\bottomrule\n\\end{tabular}\n\\end{table*}\n")


WRITERS: dict[str, tuple[Callable[[Table], Iterable[str]], str]] = {
    "csv": (as_csv, "csv"),
    "markdown": (as_markdown, "md"),
    "latex": (as_latex, "tex"),
}


def _printed(table: Table) -> Iterable[list[str]]:
    columns = [column for column in table.columns if column.key in IN_PRINT]
    yield ["Rank", "Method", *(column.title for column in columns)]
    for entry in table.entries:
        cells = {column.key: column.written(column.value(entry)) for column in columns}
        low, high = entry.intervals[str(RANKED_AT)]
        cells[str(RANKED_AT)] += f" [{percent(low)}, {percent(high)}]"
        yield [rank_of(entry), entry.run.name, *cells.values()]


def _caption(table: Table) -> str:
    board = table.board
    chosen = ", ".join(f"{name}: {value}" for name, value in table.choice._asdict().items() if value)
    resampled = f", resampling {counted(board.subjects, 'subject')}" if board.subjects else ""
    sentences = [
        f"{board.measure.title()}-eye accuracy in % on {counted(board.images, 'image')}",
        f"(label {chosen}; {board.excluded} excluded), misses counted.",
        f"Brackets are 95 % intervals{resampled}; = marks a tie in a paired test.",
    ]
    processors = {entry.run.processor for entry in table.entries} - {""}
    if len(processors) == 1:
        sentences.append(f"Median times: {min(processors)}.")
    for entry in table.entries:
        timed = [f"time: {entry.run.processor}"] if len(processors) > 1 and entry.run.processor else []
        if notes := notes_on(entry, board) + timed:
            sentences.append(f"{entry.run.name}: {'; '.join(notes)}.")
    return " ".join(sentences)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    def written(character: str) -> str:
        # pdfLaTeX stops at a letter that it has no font for, so those beyond ASCII lose their accent or become "?".
        plain = character if character in LATEX_ESCAPES else unicodedata.normalize("NFD", character)[0]
        return LATEX_ESCAPES.get(plain, plain if " " <= plain <= "~" else "?")

    return "".join(map(written, " ".join(text.split())))
