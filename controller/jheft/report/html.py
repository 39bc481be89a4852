"""A run as one HTML file that works offline."""

import base64
import hashlib
import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from jheft.bundled import bundled
from jheft.record.atomic import write_atomically
from jheft.record.model import Run
from jheft.report import findings, wording
from jheft.report.charts import chart_data, feature_colours, finding_data, scan_data
from jheft.report.ranking import largest_jvms
from jheft.report.text import printable
from jheft.units import format_size, format_vso

OPEN_JVMS = 2
OPEN_FINDINGS = 3

_PAGE = Path(__file__).parent / "page"


def write_page(run: Run, path: Path) -> None:
    write_atomically(path, render_page(run).encode())


def render_page(run: Run) -> str:
    script = _joined(bundled("uplot.min.js"), _PAGE / "plot.js", _PAGE / "page.js")
    style = _joined(bundled("uplot.min.css"), _PAGE / "theme.css", _PAGE / "page.css", _PAGE / "findings.css")
    policy = f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:"
    template = _environment().get_template("run.html")
    return template.render(
        run=run,
        command=shlex.join(run.command),
        open_ids=[jvm.id for jvm in largest_jvms(run.jvms, OPEN_JVMS)],
        open_findings=OPEN_FINDINGS,
        script=script,
        style=style,
        security_policy=f"{policy}; base-uri 'none'; form-action 'none'",
    )


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable_unless_markup,
    )
    environment.filters.update(size=format_size, number=wording.format_count, seconds=wording.format_seconds)
    environment.filters.update(vso=format_vso)
    environment.globals.update(findings=findings, scan_data=scan_data, finding_data=finding_data)
    environment.globals.update(wording=wording, chart_data=chart_data, feature_colours=feature_colours)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _printable_unless_markup(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _joined(*paths: Path) -> Markup:
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))


def _digest(source: str) -> str:
    """Naming the page's own code by hash means that no other code can run, whatever a name contains."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
