"""A bar chart of ratios, as SVG."""

import math
from html import escape

ROW, LEFT, SPAN = 18, 150, 440


def bars(title: str, ratios: dict[str, float]) -> str:
    """One bar for each ratio, on a logarithmic axis that starts at 1."""
    doublings = max(math.ceil(math.log2(max(ratios.values()))), 1)
    bottom = 40 + ROW * len(ratios)

    def x(ratio: float) -> float:
        return round(LEFT + SPAN * math.log2(ratio) / doublings, 1)

    marks = [f'<text x="10" y="20" font-weight="bold">{escape(title)}</text>']
    for ratio in (2**k for k in range(doublings + 1)):
        marks.append(f'<path d="M{x(ratio)} 32V{bottom}" stroke="#ddd"/>')
        marks.append(f'<text x="{x(ratio)}" y="{bottom + 14}" text-anchor="middle">{ratio}x</text>')
    for row, name in enumerate(sorted(ratios, key=ratios.__getitem__, reverse=True)):
        y, end = 48 + ROW * row, x(ratios[name])
        marks.append(f'<path d="M{LEFT} {y - 4}H{end}" stroke="#2a6fb0" stroke-width="12"/>')
        marks.append(f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{escape(name)}</text>')
        marks.append(f'<text x="{max(end, LEFT) + 5}" y="{y}">{ratios[name]:.1f}</text>')
    size = f'width="{LEFT + SPAN + 50}" height="{bottom + 24}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *marks, "</svg>\n"])
