"""The table and the chart of docs/performance.md."""

import math
import re
import statistics
from pathlib import Path
from xml.etree import ElementTree

Times = dict[str, dict[str, float]]  # by workload, and then by who ran it

LEAD_CAP = 3
# Those that compile a kernel. OpenMP runs loops that were written for it.
RIVALS = ("ispc", "pocl", "intel")
TITLES = dict(dcc="dcc", ispc="ISPC", pocl="PoCL", intel="Intel OpenCL", openmp="OpenMP")


def lead_in(row: dict[str, float]) -> float:
    return min(row[name] for name in RIVALS if name in row) / row["dcc"]


def mean_of(leads: list[float]) -> float:
    return statistics.geometric_mean(min(lead, LEAD_CAP) for lead in leads)


def write_table(times: Times) -> str:
    peers = [name for name in TITLES if name != "dcc" and any(name in r for r in times.values())]
    lines = [["Workload", *(TITLES[name] for name in ("dcc", *peers)), "Lead"]]
    lines.append(["---"] * len(lines[0]))
    for workload, row in times.items():
        cells = {name: f"{time:.3g}" for name, time in row.items()}
        fastest = min(row, key=row.__getitem__)
        cells[fastest] = f"**{cells[fastest]}**"
        lines.append(
            [workload, *(cells.get(n, "") for n in ("dcc", *peers)), f"{lead_in(row):.2f}"]
        )
    leads = [[row[name] / row["dcc"] for row in times.values() if name in row] for name in peers]
    leads.append([lead_in(row) for row in times.values()])
    lines.append(["Lead, geometric mean", "", *(f"{mean_of(each):.2f}" for each in leads)])
    lines.append(["Lead, worst", "", *(f"{min(each):.2f}" for each in leads)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def draw_chart(times: Times) -> str:
    """A bar for each lead, on a scale of powers of two."""
    pitch, origin, octave = 22, 170, 70
    leads = sorted(((lead_in(row), name) for name, row in times.items()), reverse=True)
    width, height = origin + octave * max(math.log2(leads[0][0]) + 1, 4), pitch * (len(leads) + 2)
    chart = ElementTree.Element(
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width:.0f}",
        height=str(height),
        style="font: 13px sans-serif; background: white",
    )

    def add(tag: str, text: str = "", **attributes: float | str) -> None:
        spelt = {k: v if isinstance(v, str) else f"{v:.0f}" for k, v in attributes.items()}
        ElementTree.SubElement(chart, tag, spelt).text = text

    add("text", "dcc's lead over the fastest of ISPC, PoCL and Intel OpenCL", x=8, y=16)
    for index, (lead, name) in enumerate(leads):
        top, length = pitch * (index + 1.4), octave * math.log2(lead)
        add("text", name, x=8, y=top + 12)
        colour = "#2a7ab0" if lead >= 1 else "#c4512d"
        add("rect", x=origin + min(length, 0), y=top, width=abs(length), height=16, fill=colour)
        add("text", f"{lead:.2f}x", x=origin + max(length, 0) + 6, y=top + 12)
    add("line", x1=origin, x2=origin, y1=pitch, y2=height - 6, stroke="black")
    ElementTree.indent(chart)
    return ElementTree.tostring(chart, encoding="unicode") + "\n"


def update(page: Path, times: Times) -> None:
    table = re.compile(r"^\| Workload \| dcc .*?\n(?=\n)", re.MULTILINE | re.DOTALL)
    page.write_text(table.sub(write_table(times), page.read_text(), count=1))
    page.with_suffix(".svg").write_text(draw_chart(times))
