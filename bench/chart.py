"""A bar chart of ratios, as SVG."""

from html import escape

_LEFT, _WIDTH, _ROW, _TOP = 260, 440, 28, 56
_COLORS = {"read": "#1f6fb2", "write": "#e08a1e"}


def draw(path, title, rows):
    """Each row is a label, a ratio for reading and a ratio for writing, or None."""
    scale = _WIDTH / max(1.0, *(ratio for _, *ratios in rows for ratio in ratios if ratio))
    height = _TOP + _ROW * len(rows) + 24
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for index, (label, *ratios) in enumerate(rows):
        top = _TOP + index * _ROW
        parts.append(f'<text x="{_LEFT - 10}" y="{top + 16}" text-anchor="end">{escape(label)}</text>')
        for offset, ratio, (direction, color) in zip((0, 12), ratios, _COLORS.items(), strict=True):
            if ratio is None:
                continue
            parts.append(
                f'<rect x="{_LEFT}" y="{top + offset}" width="{ratio * scale:.0f}" height="11" fill="{color}"/>'
            )
            parts.append(
                f'<text x="{_LEFT + ratio * scale + 6:.0f}" y="{top + offset + 10}">{ratio:.2f} {direction}</text>'
            )
    peer = f"{_LEFT + scale:.0f}"
    parts.append(
        f'<line x1="{peer}" x2="{peer}" y1="{_TOP - 8}" y2="{height - 28}" stroke="#444" stroke-dasharray="3"/>'
    )
    parts.append(f'<text x="{peer}" y="{height - 12}" text-anchor="middle">the peer</text>')
    font = 'font-family="sans-serif" font-size="11"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{height}" {font}>'
    path.write_text("\n".join([opening, *parts, "</svg>\n"]))
