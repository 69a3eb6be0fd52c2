"""The map, from the view: a text grid for a code block."""

from pbp.render.seen import Tableau

_COVER = "o"


def map_text(scene: Tableau) -> str:
    """Empty for a scene with no map."""
    if not scene.map:
        return ""
    marks = {cover.at: _COVER for cover in scene.cover if cover.sturdiness != 0}
    marks |= {status.at: status.token for status in scene.cast if not status.dead}
    letters = [chr(ord("A") + column) for column in range(len(scene.map[0]))]
    rows = [["", *letters]]
    for number, ground in enumerate(scene.map, 1):
        rows.append([str(number), *(marks.get(f"{a}{number}", c) for a, c in zip(letters, ground, strict=False))])
    width = max(2, *(len(cell) for row in rows for cell in row))
    return "\n".join(" ".join(cell.ljust(width) for cell in row).rstrip() for row in rows)
