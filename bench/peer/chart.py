"""The race as a bar chart."""

COLOURS = {"float": "#2f81f7", "fixed": "#e3862b"}
LEFT, WIDTH, TOP, ROW = 90, 560, 52, 36


def draw(ratios: dict[str, dict[str, float]]) -> str:
    """An SVG of each scene's speed over Jolt's, by number path."""
    scale = WIDTH / max(ratio for scene in ratios.values() for ratio in scene.values())
    bottom = TOP + ROW * len(ratios)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 28}" font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{LEFT}" y="24" font-weight="bold">Times as fast as Jolt Physics</text>']
    for place, (path, colour) in enumerate(COLOURS.items()):
        x = LEFT + 400 + 80 * place
        parts.append(f'<rect x="{x}" y="13" width="13" height="13" fill="{colour}"/><text x="{x + 18}" y="24">{path}</text>')
    for row, (scene, paths) in enumerate(ratios.items()):
        parts.append(f'<text x="{LEFT - 8}" y="{TOP + ROW * row + 18}" text-anchor="end">{scene}</text>')
        for place, (path, colour) in enumerate(COLOURS.items()):
            y, length = TOP + ROW * row + 14 * place, paths[path] * scale
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="13" fill="{colour}"/>'
                         f'<text x="{LEFT + length + 5:.0f}" y="{y + 11}">{paths[path]:.1f}</text>')
    x = f"{LEFT + scale:.0f}"
    parts.append(f'<path d="M{x} {TOP - 8}V{bottom}" stroke="black" stroke-dasharray="3"/>'
                 f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">Jolt</text></svg>')
    return "\n".join(parts) + "\n"
