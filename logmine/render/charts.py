"""Where the marks of a chart go.

Places are percentages of the plot, so the drawing stretches to any width while its text does not.
"""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from logmine.render.document import Bar, BarChart, Marker, RateChart, RatePoint
from logmine.render.text import percent, told_interval

_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
_MOST_GRID_LINES = 5
_MOST_STRETCH = 2.5
_INSET = 4  # keeps the first and last point clear of the edges
_LABEL_SPACING = 28  # dates this far apart do not touch on a phone
_SHORTEST_BAR = 0.6  # so that one call among thousands is still seen


class Dot(Struct, frozen=True):
    point: RatePoint
    x: float
    y: float
    top: float
    bottom: float
    is_cut_off: bool  # its rate is above the scale
    # The strip of the plot that is nearest to it, which a pointer can hardly miss.
    left: float
    width: float

    @property
    def description(self) -> str:
        point, told = self.point, told_interval(self.point.interval)
        doubt = f"interval {told}" if told else "too few sessions for an interval"
        return f"{point.label}: {percent(point.rate)}, {point.basis}, {doubt}"


class RatePlot(Struct, frozen=True):
    dots: list[Dot]
    runs: list[list[Dot]]  # a line joins the dots of a run, and none crosses the marker
    strays: list[Dot]  # too vague to be part of a line
    grid: list[Marker]
    dates: list[Marker]
    marker: Marker | None


def plot_rates(chart: RateChart) -> RatePlot:
    marked: list[RatePoint | Marker] = [*chart.points, *([chart.marker] if chart.marker else [])]
    first, last = min(m.position for m in marked), max(m.position for m in marked)
    any_firm = not all(point.is_vague for point in chart.points)
    step, steps = _scale([point for point in chart.points if not (any_firm and point.is_vague)])

    def x(position: float) -> float:
        share = (position - first) / (last - first) if last > first else 0.5
        return round(_INSET + share * (100 - 2 * _INSET), 2)

    def y(rate: float) -> float:
        return round(100 * max(0, 1 - rate / (step * steps)), 2)

    places = [x(point.position) for point in chart.points]
    edges = [0, *(round((one + other) / 2, 2) for one, other in pairwise(places)), 100]
    marker = chart.marker and Marker(chart.marker.label, x(chart.marker.position))
    dots: list[Dot] = []
    dates: list[Marker] = []
    runs: dict[bool, list[Dot]] = {}
    for point, place, (left, right) in zip(chart.points, places, pairwise(edges), strict=True):
        (low, high), width = point.interval, round(right - left, 2)
        is_cut_off = point.rate > step * steps
        dots.append(Dot(point, place, y(point.rate), y(high), y(low), is_cut_off, left, width))
        if not point.is_vague:
            is_after = chart.marker is not None and point.position >= chart.marker.position
            runs.setdefault(is_after, []).append(dots[-1])
        if not dates or place - dates[-1].position >= _LABEL_SPACING:
            dates.append(Marker(point.label, place))
    strays = [dot for dot in dots if dot.point.is_vague]
    grid = [Marker(f"{n * step * 100:g}%", y(n * step)) for n in range(steps + 1)]
    return RatePlot(dots, list(runs.values()), strays, grid, dates, marker)


def _scale(points: Sequence[RatePoint]) -> tuple[float, int]:
    """The distance between grid lines, and how many of them lie above zero.

    It holds every rate and interval, unless a few wide intervals would flatten all the others.
    """
    highs = sorted(point.interval[1] for point in points)
    usual = max(highs[len(highs) * 3 // 4], *(point.rate for point in points))
    needed = highs[-1] if highs[-1] <= _MOST_STRETCH * usual else usual
    return next(
        (step, steps)
        for step in _STEPS
        for steps in range(2, _MOST_GRID_LINES + 1)
        if step * steps >= needed and step * steps <= 1
    )


def bar_length(bar: Bar, chart: BarChart) -> float:
    longest = max(each.value for group in chart.groups for each in group.bars)
    return max(round(100 * bar.value / longest, 2), _SHORTEST_BAR) if bar.value else 0


def longest_label(chart: BarChart) -> int:
    """In characters. A label follows its bar, and needs room after the longest."""
    return max((len(bar.text) for group in chart.groups for bar in group.bars), default=0)
