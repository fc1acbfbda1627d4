"""Predicted against measured, as SVG."""

import math

SIDE, MARGIN = 330, 55
COLOURS = ("#1b6ca8", "#d95f02", "#1b9e77", "#7570b3", "#e7298a", "#8a6d1d", "#555555", "#b2182b", "#66a61e")

Series = dict[str, list[tuple[float, float]]]


def _panel(title: str, series: Series, left: int) -> list[str]:
    logs = [math.log10(value) for points in series.values() for point in points for value in point]
    low, high = math.floor(min(logs)), math.ceil(max(logs))

    def along(value: float) -> int:
        return round((math.log10(value) - low) / (high - low) * SIDE)

    def text(x: int, y: int, words: str, attributes: str = 'text-anchor="middle"') -> str:
        return f'<text x="{x}" y="{y}" {attributes}>{words}</text>'

    parts = [
        f'<g transform="translate({left + MARGIN} 30)">',
        f'<path d="M0 0H{SIDE}V{SIDE}H0zM0 {SIDE}L{SIDE} 0" fill="none" stroke="#999"/>',
        text(SIDE // 2, -10, title),
        text(SIDE // 2, SIDE + 32, "measured"),
        text(-SIDE // 2, -38, "predicted", 'text-anchor="middle" transform="rotate(-90)"'),
    ]
    for power in range(low, high + 1):
        at = along(10**power)
        label = str(10**power) if power < 3 else f"1e{power}"
        parts += [text(at, SIDE + 15, label), text(-5, SIDE - at + 4, label, 'text-anchor="end"')]
    for i, (name, points) in enumerate(series.items()):
        colour = COLOURS[i % len(COLOURS)]
        dots = "".join(sorted({f"M{along(x)} {SIDE - along(y)}h0" for x, y in points}))
        parts.append(
            f'<path d="{dots}" stroke="{colour}" stroke-width="5" stroke-linecap="round" opacity=".7"/>'
        )
        parts.append(text(8, 16 + 15 * i, name, f'fill="{colour}"'))
    return parts + ["</g>"]


def scatter(panels: dict[str, Series]) -> str:
    pitch = SIDE + MARGIN + 20
    size = f'width="{pitch * len(panels)}" height="{SIDE + 75}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">']
    parts.append(f'<rect {size} fill="white"/>')
    for i, (title, series) in enumerate(panels.items()):
        parts += _panel(title, series, i * pitch)
    return "\n".join(parts + ["</svg>\n"])
