"""A report as JSON, and as one HTML page that needs nothing else."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from html import escape
from pathlib import Path

from ..scene.files import write_text
from .plots import Line, chart
from .report import Joint, Report, Verdict, at_frame

JSON_FORMAT = 1
STYLE = Path(__file__).with_name("page.css")


class Markup(str):
    """HTML. Any other string is escaped on its way into the page."""


def write_json(report: Report, path: Path) -> None:
    mechanisms = [{"passed": verdict.passed, **asdict(verdict)} for verdict in report.verdicts]
    content = {"format": JSON_FORMAT, "passed": report.passed, "mechanisms": mechanisms}
    write_text(Path(path), json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def write_html(report: Report, path: Path) -> None:
    count = len(report.errors)
    title = f"Check failed with {count} error{'s' * (count > 1)}" if count else "Check passed"
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE.read_text('utf-8')}</style>"
    )
    body = _tag(
        "body",
        _tag("header", _tag("p", "Door Robot Arm"), _tag("h1", title)),
        *(_tag("section", *_section(verdict)) for verdict in report.verdicts),
        _tag("footer", "Measured on the evaluated meshes of every version, at the frames and between them."),
    )
    write_text(Path(path), f'<!doctype html>\n<html lang="en">{_tag("head", head)}\n{body}</html>\n')


def _tag(name: str, *children: str, kind: str = "") -> Markup:
    content = "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    opening = f'{name} class="{kind}"' if kind else name
    return Markup(f"<{opening}>{content}</{name}>")


def _badge(text: str, kind: str) -> Markup:
    return _tag("span", text, kind=f"badge {kind}")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    top = [_tag("tr", *(_tag("th", cell) for cell in header))] if header else []
    return _tag("table", *top, *(_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows))


def _section(verdict: Verdict) -> Iterator[Markup]:
    yield _tag("h2", verdict.name, _badge("passes", "pass") if verdict.passed else _badge("fails", "error"))
    lists = {"Ignored": ", ".join(verdict.ignored), "Included": ", ".join(verdict.included)}
    for label, names in {"Door": verdict.door, "Rail": verdict.rail, **lists}.items():
        if names:
            yield _tag("p", _tag("span", f"{label}: ", kind="soft"), names)
    tiles = (
        _tag("div", _tag("dt", label), _tag("dd", figure), _tag("dd", note, kind="soft"))
        for label, figure, note in _figures(verdict)
    )
    yield _tag("dl", *tiles)
    if findings := Report([verdict]).findings:
        yield _tag("h3", "Findings")
        yield _table((), ((_badge(finding.severity, finding.severity), finding.message) for finding in findings))
    if verdict.clearances:
        yield from _clearances(verdict)
    if verdict.joints:
        yield from _joints(verdict)
    if verdict.contacts:
        rows = (
            (_badge("crosses", "error") if c.crosses else _badge("clear", "pass"), *c.objects, c.reason)
            for c in sorted(verdict.contacts, key=lambda contact: (not contact.crosses, contact.reason))
        )
        summary = _tag("summary", f"{len(verdict.contacts)} designed contacts, which need no margin")
        yield _tag("details", summary, _table(("", "Part", "Runs close to", "Why"), rows))


def _figures(verdict: Verdict) -> Iterator[tuple[str, str, str]]:
    for least in verdict.clearances:
        if least.against == "scene":
            figure = verdict.length(least.distance) if least.objects else f"> {verdict.length(least.distance)}"
            yield "Clearance to the scene", figure, f"margin {verdict.length(verdict.margin)}"
    if grip := verdict.grip:
        yield "Grip error", f"{verdict.millimetres(grip.slip):.3f} mm", f"and {grip.turn:.4f}°"
    if verdict.rail_margins:
        tight, roomy = sorted(max(margin, 0) for margin in verdict.rail_margins)
        yield "Travel to spare", verdict.length(tight), f"{verdict.length(roomy)} at the other end"
    broken = any(finding.topic == "drivers" for finding in verdict.findings)
    yield "Drivers", str(verdict.drivers), "some are broken" if broken else "all simple and valid"
    (version, count), *others = verdict.triangles.items()
    note = ", ".join(f"{number:,} in {name}" for name, number in others)
    yield f"Triangles in {version}" if version else "Triangles", f"{count:,}", note


def _clearances(verdict: Verdict) -> Iterator[Markup]:
    yield _tag("h3", "Clearance")
    if len(verdict.frames) > 1:
        mm = verdict.millimetres
        lines = [
            Line(c.against, list(map(mm, c.curve)), None if c.frame is None else (c.frame, mm(c.distance)))
            for c in verdict.clearances
        ]
        yield Markup(chart(verdict.frames, lines, "mm", 300, mm(verdict.margin)))
    rows = (
        (c.against, f"over {verdict.length(c.distance)}", "", "")
        if c.frame is None
        else (c.against, verdict.length(c.distance), at_frame(c.frame), " and ".join(c.objects))
        for c in verdict.clearances
    )
    yield _table(("Against", "Least", "When", "Between"), rows)
    yield _tag(
        "p", "Designed contacts are left out. A line that runs flat along the top is at least that far.", kind="aside"
    )


def _joints(verdict: Verdict) -> Iterator[Markup]:
    yield _tag("h3", "Joints")
    for unit, height in (("deg", 320), ("m", 180)) if len(verdict.frames) > 1 else ():
        if lines := [Line(joint.name, joint.curve) for joint in verdict.joints if joint.unit == unit and joint.speed]:
            yield Markup(chart(verdict.frames, lines, unit, height))
    yield _table(("Joint", "Uses", "Limits", "", "Peak speed"), map(_joint_row, verdict.joints))


def _joint_row(joint: Joint) -> tuple[str, ...]:
    def amount(value: float) -> str:
        return f"{value:z.1f}°" if joint.unit == "deg" else f"{value:z.2f} m"

    limits, bar = "", ""
    if joint.limits and (span := joint.limits[1] - joint.limits[0]) > 0:
        limits = " to ".join(map(amount, joint.limits))
        left, width = (joint.low - joint.limits[0]) / span, (joint.high - joint.low) / span
        bar = _tag("div", Markup(f'<i style="left:{left:.1%};width:{width:.1%}"></i>'), kind="range")
    return joint.name, f"{amount(joint.low)} to {amount(joint.high)}", limits, bar, f"{amount(joint.speed)} a frame"
