"""The picture of precision against recall."""

import io
import math
from collections.abc import Mapping

from efire.engine.database import Arrays, Database

MOST_POINTS, LEGEND_COLUMNS = 400, 4
COLOURS = ("#0b7a63", "#d97706", "#7c5cd6", "#5b8fc7")


def curve_points(db: Database) -> Arrays:
    """The table `curve`, thinned to one point for each small step in recall."""
    return db.arrays(
        f"""SELECT recall, precision FROM curve WHERE recall > 0
        QUALIFY rank = min(rank) OVER (PARTITION BY ceil({MOST_POINTS} * recall / (SELECT max(recall) FROM curve)))
            OR rank = (SELECT min(rank) FROM curve WHERE recall = (SELECT max(recall) FROM curve))
        ORDER BY rank"""
    )


def draw_curves(curves: Mapping[str, Arrays]) -> str:
    """A standalone SVG of `curve_points` by name, with the first in front."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "efire", "text.parse_math": False, "font.size": 10}):
        legend_rows = math.ceil(len(curves) / LEGEND_COLUMNS)
        figure = Figure(figsize=(5.4, 3.9))
        axes = figure.add_axes(
            (0.115, 0.125, 0.87, 0.855 - 0.06 * legend_rows), xlabel="Recall", ylabel="Precision", ylim=(0, 1.02)
        )
        for number, (name, points) in enumerate(curves.items()):
            # In steps, as `ap` sums it: a tie is one level stretch.
            recall, precision = (
                [0, *points["recall"]],
                [*(points["precision"][:1].tolist() or [0]), *points["precision"]],
            )
            look = {"linewidth": 1.1, "zorder": 2} if number else {"linewidth": 2.2, "zorder": 3}
            axes.step(recall, precision, label=name, color=COLOURS[number % len(COLOURS)], **look)  # type: ignore[arg-type]
        axes.set_xlim(left=0)
        axes.grid(color="#e8eaed")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=LEGEND_COLUMNS, frameon=False, borderaxespad=0)
        text = io.StringIO()
        FigureCanvasSVG(figure).print_svg(text, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))  # type: ignore[no-untyped-call]
    svg = text.getvalue()
    return svg[svg.index("<svg") :]
