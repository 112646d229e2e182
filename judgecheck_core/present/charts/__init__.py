"""Altair charts. Each gets aggregated data, so none ships a row for each item."""

from judgecheck_core.present.charts.base import (
    BLUE,
    DIVERGING,
    GREY,
    ORANGE,
    PALETTE,
    Chart,
    Drawing,
    deferred,
)
from judgecheck_core.present.charts.curves import acceptance, narrowing, reliability
from judgecheck_core.present.charts.grids import (
    PICK,
    Cell,
    confusion,
    error_map,
    heatmap,
    shown_raters,
)
from judgecheck_core.present.charts.histograms import bootstrap, distribution
from judgecheck_core.present.charts.names import MOST_RATERS
from judgecheck_core.present.charts.rows import forest, label_mix, mistakes

__all__ = [
    "BLUE",
    "DIVERGING",
    "GREY",
    "MOST_RATERS",
    "ORANGE",
    "PALETTE",
    "PICK",
    "Cell",
    "Chart",
    "Drawing",
    "acceptance",
    "bootstrap",
    "confusion",
    "deferred",
    "distribution",
    "error_map",
    "forest",
    "heatmap",
    "label_mix",
    "mistakes",
    "narrowing",
    "reliability",
    "shown_raters",
]
