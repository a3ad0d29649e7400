"""What a visitor could do to a page, for tests that use it at random."""

from html.parser import HTMLParser


class Controls(HTMLParser):
    """Every event that a page's controls can send."""

    def __init__(self, markup, rng):
        super().__init__()
        self.events, self.rng, self.select = {}, rng, None
        self.feed(markup)

    def add(self, name, value):
        self.events.setdefault(name.split(":")[0], []).append((name, value))

    def handle_starttag(self, tag, attributes):
        a, rng = dict(attributes), self.rng
        if tag == "select":
            self.select = a["data-send"]
        elif tag == "option":
            self.add(self.select, a["value"])
        elif a.get("type") == "range":
            low, high, step = (float(a[key]) for key in ("min", "max", "step"))
            self.add(a["data-send"], f"{low + step * rng.randint(0, round((high - low) / step)):g}")
        elif tag == "input" and "data-send" in a:
            self.add(a["data-send"], rng.choice(["0", "3", "-2.5", "−1,5", "1000", "1e99", "abc"]))
        elif "data-scrub" in a and rng.random() < 0.5:
            self.add(f"wire:{a['data-link']}", f"{rng.uniform(-30, 30):.1f}")
        elif "data-grab" in a:
            self.add(a["data-grab"], ",".join(f"{rng.random():.4f}" for _ in range(4)))
        elif "data-send" in a and "aria-disabled" not in a:
            self.add(a["data-send"], a["data-value"])
        elif name := a.get("data-click") or a.get("data-drag"):
            for event in filter(None, [name, a.get("data-hover")]):
                self.add(event, f"{rng.random() * 0.999:.4f},{rng.random() * 0.999:.4f}")
        elif "data-pad" in a:
            self.add("stroke", ",".join(str(rng.randrange(256)) for _ in range(2 * rng.randint(1, 6))))
