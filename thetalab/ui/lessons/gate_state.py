"""The state of the Gates page, and what each control does to it."""

import numpy as np

import nncore
from nncore import GATES, Network
from thetalab.data import logic
from thetalab.ui import fields
from thetalab.ui.fields import BadValue, Field
from thetalab.ui.lesson import Lesson

LIMIT = 1000


def _read_table(text: str) -> str:
    if text and (len(text) != 4 or set(text) - {"0", "1"}):
        raise BadValue("four outputs, such as 0110")
    return text


class GateState(Lesson):
    """The weights come from the run if one is being learned, else from `theta` if it is set, else from `gate`."""

    path = "gates"
    keys = (("↑ ↓", "choose a row of the truth table"), ("Space", "play or pause learning"))

    gate = fields.choice(*GATES)
    theta = fields.numbers(LIMIT, (3, 9))  # Θ⁽¹⁾, then Θ⁽²⁾, row by row.
    neuron = fields.whole(3, 1, 3)  # With a hidden layer: a₁, a₂ or the output.
    row = fields.whole(3, 0, 3)
    target = Field("", _read_table)
    learn = fields.choice("", "neuron", "network")
    seed = fields.whole(0, 0, 10**6)
    start = fields.whole(1, 1, 10**6)
    step = fields.whole(0, 0, logic.MOST_STEPS)

    @property
    def attempt(self) -> logic.Attempt:
        return logic.learn(self.target, self.learn == "network", self.seed, self.start)

    @property
    def finished(self) -> bool:
        return self.step == len(self.attempt.steps) - 1

    @property
    def net(self) -> Network:
        if self.learn:
            return self.attempt.steps[self.step].net
        if self.theta:
            rows = np.reshape(self.theta, (-1, 3))
            return Network([rows[:2], rows[2:]] if len(rows) > 1 else [rows])
        return Network(GATES[self.gate].thetas)

    @property
    def has_hidden(self) -> bool:
        return self.learn == "network" if self.learn else len(self.theta or np.vstack(GATES[self.gate].thetas).flat) > 3

    @property
    def selected(self) -> tuple[int, int]:
        """(layer, unit) of the neuron that the sliders move."""
        return (2, 1) if not self.has_hidden else (3, 1) if self.neuron == 3 else (2, self.neuron)

    def settle(self) -> None:
        if self.learn and not self.target:
            self.reject("learn", "used with a “target”")
        self.step = min(self.step, len(self.attempt.steps) - 1) if self.learn else 0
        self.playing = self.playing and bool(self.learn) and not self.finished

    def hold(self, net: Network) -> None:
        """Stop any learning and keep these weights."""
        self.gate, self.learn, self.start = GateState.gate.default, "", 1
        self.theta = tuple(np.vstack(net.thetas).round(4).ravel().tolist())

    def on_gate(self, text: str) -> None:
        self.set("gate", text)
        self.theta, self.learn, self.start, self.shown = (), "", 1, 0

    def move_on(self, direction: int) -> None:
        """Through the presets. With a target: build it, learn it, and then play or pause."""
        if not self.target:
            names = list(GATES)
            self.on_gate(names[(names.index(self.gate) + direction) % len(names)])
        elif direction < 0:
            self.on_rewind("")
        elif self.learn and self.finished:
            self.on_restart("")
        elif self.learn:
            self.playing = not self.playing
        elif logic.bits(self.net.forward(logic.ROWS).z[-1][:, 0]) == self.target:
            self.on_learn("")
        else:
            self.on_build("")

    def on_clicker(self, text: str) -> None:
        super().on_clicker(text)
        if not self.target:  # The formula follows the row that was just revealed.
            self.row = min(max(self.shown - 1, 0), 3)

    def on_weight(self, index: str, text: str) -> None:
        (layer, unit), net = self.selected, self.net
        net.thetas[layer - 2][unit - 1, int(index)] = fields.read_number(text, -LIMIT, LIMIT)
        self.hold(net)

    def on_unit(self, text: str) -> None:
        self.neuron = {"2,1": 1, "2,2": 2, "3,1": 3}[text]

    def on_flip(self, text: str) -> None:
        self.set("row", text)
        table = list(self.target or "".join(map(str, self.net.predict(logic.ROWS))))
        table[self.row] = str(1 - int(table[self.row]))
        self.on_target("".join(table))

    def on_target(self, text: str) -> None:
        self.on_stop("")
        self.set("target", text)
        self.shown = 0

    def on_stop(self, _: str) -> None:
        if self.learn:
            self.hold(self.net)

    def on_hidden(self, text: str) -> None:
        if (text == "1") == self.has_hidden:
            return
        if self.learn:
            self.learn, self.start, self.step = "network" if text == "1" else "neuron", 1, 0
        elif text == "1":  # The neuron becomes a₁, and the output passes it on until a₂ is given a job.
            self.hold(Network([[self.net.thetas[0][0], [-10, 0, 0]], GATES["OR"].thetas[0]]))
            self.neuron = 2
        else:
            self.hold(Network([self.net.thetas[0][:1]]))

    def on_build(self, _: str) -> None:
        self.hold(nncore.build_gate([int(bit) for bit in self.target]))

    def on_learn(self, _: str) -> None:
        self.learn = "network" if self.has_hidden else "neuron"
        self.gate, self.theta, self.step, self.playing = GateState.gate.default, (), 0, True

    def on_restart(self, _: str) -> None:
        self.start, self.step, self.playing = self.start + 1, 0, True

    def on_rewind(self, _: str) -> None:
        self.step, self.playing = 0, False

    def on_advance(self, _: str) -> None:
        self.step, self.playing = self.step + 1, False

    def on_tick(self, _: str) -> None:
        if self.playing:
            self.step += 1 + min(self.step // 60, 2)
