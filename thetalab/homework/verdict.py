"""`check` returns a verdict, which Python prints as text and a notebook shows as Markdown."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Verdict:
    """A verdict is truthy if the function is right. `slip` is the English name of its mistake, if that is known."""

    ok: bool
    summary: str  # A headline, and then a line for each piece of advice.
    evidence: str = ""
    slip: str | None = None
    invitation: str = ""  # The words before the link.
    link: str = ""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [self.summary, self.evidence, f"{self.invitation} {self.link}".strip()]))

    def _repr_markdown_(self) -> str:
        headline, *advice = map(literal, self.summary.splitlines())
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.evidence))])
        evidence = self.evidence and f"{fence}text\n{self.evidence}\n{fence}"
        link = self.link and f"{self.invitation} <{self.link}>"
        return "\n\n".join(filter(None, [f"**{headline}**", *advice, evidence, link]))


def literal(text: str) -> str:
    """Return the text with every character escaped that means something to Markdown or HTML."""
    return re.sub(r"[\\`*_<>\[\]&$~]", lambda found: f"&#{ord(found[0])};", text)
