"""The state of the Gates page, and what each control does to it."""

from collections.abc import Hashable

import numpy as np

import nncore
from nncore import GATES, Array, Network
from thetalab.data import logic
from thetalab.engine import fields
from thetalab.engine.events import looking, shortcut
from thetalab.engine.fields import BadValue, Field
from thetalab.engine.stepping import Stepping
from thetalab.lessons.gates import line
from thetalab.locale import N_, _
from thetalab.training import gate_runs

LIMIT = 1000
LEAST_GAIN = 1e-4
NAME = 4  # The presenter reveals the four rows, and then the name.
TABLE, COST, PROOF = "table", "cost", "proof"  # Covers, beside ("z", row) and ("h", row).


def _read_table(text: str) -> str:
    if text and (len(text) != 4 or set(text) - {"0", "1"}):
        raise BadValue(_("It must be four outputs, such as 0110."))
    return text


def _drag(text: str) -> tuple[Array, Array]:
    """Where on the plane a drag began, and where it is now."""
    shares = [fields.read_number(share, -100, 100) for share in text.split(",")]
    return np.array(line.PLANE.at(*shares[:2])), np.array(line.PLANE.at(*shares[2:]))


def unrolled(net: Network) -> tuple[float, ...]:
    return tuple(np.concatenate(net.thetas, axis=None).tolist())


def blank_weights(target: str, hidden: bool) -> tuple[float, ...]:
    """Weights that do nothing, and do not give this target. Zeros alone answer 1 to every row."""
    output = (-10.0 if target == "1111" else 0.0, 0.0, 0.0)
    return (0.0,) * 6 + output if hidden else output


# A network whose units are far from flat, so that its slopes lead to XOR or to XNOR in about ten steps.
SOFT_NETWORK = (-4, 3, 3, 2, -3, -3, 0, 1, -1)
PRESETS = {unrolled(net): name for name, net in GATES.items()}


class GateState(Stepping):
    """The state of Gates.

    The weights come from the run if one is being learned, else from `theta` if it is set, else from `gate`.
    """

    path = "gates"
    keys = {"↑ ↓": N_("choose a row of the truth table"), "Space": N_("play or pause learning")}
    panels = dict.fromkeys(["network", "table", "target", "sigmoid", "plane"], "weights")
    panel_links = {"target": {"target": "1001"}}

    gate = fields.choice(*GATES)
    theta = fields.numbers(LIMIT, (3, 9))  # Θ⁽¹⁾, then Θ⁽²⁾, row by row.
    neuron = looking(fields.whole(3, 1, 3))  # With a hidden layer: a₁, a₂ or the output.
    row = looking(fields.whole(3, 0, 3))
    target = Field("", _read_table)
    learn = fields.choice("", "neuron", "network")
    seed = fields.whole(0, 0, 10**6)
    start = fields.whole(1, 1, 10**6)
    step = fields.whole(0, 0, gate_runs.MOST_STEPS)
    surface = looking(fields.flag())
    slopes = looking(fields.flag(True))  # With a target, the cost and its gradient are shown.
    challenge = fields.flag()  # The target is to be matched by hand.

    # What the last change of shape made, and from what.
    other_shape: tuple[tuple[float, ...], tuple[float, ...]] = ((), ())
    before_challenge: tuple[float, ...] = ()

    @property
    def attempt(self) -> gate_runs.Attempt:
        return gate_runs.learn(self.target, self.learn == "network", self.seed, self.start)

    @property
    def finished(self) -> bool:
        return self.step == len(self.attempt.steps) - 1

    @property
    def net(self) -> Network:
        if self.learn:
            return self.attempt.steps[self.step].net
        rows = np.reshape(self.theta or unrolled(GATES[self.gate]), (-1, 3))
        return Network([rows[:2], rows[2:]] if len(rows) > 1 else [rows])

    @property
    def preset(self) -> str | None:
        return None if self.learn else PRESETS.get(self.theta) if self.theta else self.gate

    @property
    def has_hidden(self) -> bool:
        return self.learn == "network" if self.learn else len(self.theta or unrolled(GATES[self.gate])) > 3

    @property
    def outputs(self) -> str:
        return logic.bits(self.net.forward(logic.ROWS).z[-1][:, 0])

    @property
    def impossible(self) -> bool:
        return not self.has_hidden and self.target in ("0110", "1001")

    @property
    def neurons(self) -> dict[tuple[int, int], str]:
        """Each neuron's symbol, by its layer and unit."""
        return {(2, 1): "a₁", (2, 2): "a₂", (3, 1): "h(x)"} if self.has_hidden else {(2, 1): "h(x)"}

    @property
    def selected(self) -> tuple[int, int]:
        """The layer and the unit of the neuron that the sliders move."""
        return list(self.neurons)[self.neuron - 1 if self.has_hidden else 0]

    def settle(self) -> None:
        if self.learn and not self.target:
            self.reject("learn", _("It must be used with a “target”."))
        if self.challenge and (self.learn or not self.target):
            self.reject("challenge", _("It must be used with a “target”, and without “learn”."))
        if self.zoom == "target" and not self.target:
            self.zoom = ""
        self.step = min(self.step, self.last_step)
        self.playing = self.playing and bool(self.learn) and not self.finished

    def settings(self) -> dict[str, object]:
        """The work on the page. Weights are the same work whether they come from a preset, sliders or learning."""
        return {"theta": unrolled(self.net), "target": self.target, "challenge": self.challenge}

    def work(self) -> None:
        if self.spotlight.blanks and self.zoom != "table":  # The answer is given there.
            self.zoom = ""

    def query(self) -> dict[str, str]:
        """The fields as text. While the gate's name is covered, they give its weights and not its name."""
        query = super().query()
        if self.hidden(NAME) and "gate" in query:
            del query["gate"]
            return {"theta": fields.write_numbers(unrolled(self.net))} | query
        return query

    def hold(self, theta: tuple[float, ...]) -> None:
        """Stop any learning and keep these weights."""
        self.gate = GateState.gate.default
        self.learn = ""
        self.start = 1
        self.theta = tuple(float(f"{weight:.10g}") for weight in theta)

    def held_net(self) -> Network:
        """The weights to go on from by hand: learned ones as the page shows them."""
        net = self.net
        return net.with_thetas(theta.round(2) for theta in net.thetas) if self.learn else net

    @shortcut
    def on_gate(self, text: str) -> None:
        self.set("gate", text)
        self.theta, self.learn, self.start, self.shown = (), "", 1, 0

    def on_weight(self, index: str, text: str) -> None:
        theta = self.selected_theta
        theta[int(index)] = fields.read_number(text, -LIMIT, LIMIT)
        self.set_selected(theta)

    @property
    def selected_theta(self) -> Array:
        layer, unit = self.selected
        return self.held_net().thetas[layer - 2][unit - 1]

    def set_selected(self, theta: Array) -> None:
        (layer, unit), net = self.selected, self.held_net()
        net.thetas[layer - 2][unit - 1] = theta.clip(-LIMIT, LIMIT)
        self.hold(unrolled(net))

    def on_wire(self, link: str, text: str) -> None:
        layer, unit, source = link.split(",")
        if self.has_hidden:
            self.on_unit(f"{int(layer) + 1},{unit}")
        self.on_weight(source, text)

    @looking
    def on_input(self, text: str) -> None:
        """Flip x₁ or x₂."""
        self.row ^= {"1,1": 2, "1,2": 1}[text]

    def on_slide(self, text: str) -> None:
        start, end = _drag(text)
        self.set_selected(line.slid(self.selected_theta, end - start))

    def on_turn(self, text: str) -> None:
        theta = self.selected_theta
        self.set_selected(line.turned(theta, line.angle_between(theta, *_drag(text))))

    def on_nudge(self, how: str, text: str) -> None:
        """Slide or turn the line a little, after an arrow key on one of its handles."""
        theta, way = self.selected_theta, int(text)
        if how == "turn":
            self.set_selected(line.turned(theta, way * np.pi / 24))
        else:
            self.set_selected(line.slid(theta, 0.05 * way * theta[1:] / max(np.hypot(*theta[1:]), 1e-9)))

    @looking
    def on_unit(self, text: str) -> None:
        self.neuron = {"2,1": 1, "2,2": 2, "3,1": 3}[text]

    # Targets.

    @shortcut
    def on_flip(self, text: str) -> None:
        self.set("row", text)
        self.slopes = self.slopes and bool(self.target)  # A first target comes alone, until the gradient is asked for.
        table = list(self.target or self.outputs)
        table[self.row] = str(1 - int(table[self.row]))
        self.on_target("".join(table))

    def on_target(self, text: str) -> None:
        self.on_stop("")
        self.set("target", text)
        self.slopes = self.slopes or not self.target

    @shortcut
    def on_challenge(self, text: str) -> None:
        """Start a challenge from blank weights, or leave it and bring back the weights from before."""
        weights = unrolled(self.net)
        self.set("challenge", text)
        if self.challenge:
            self.hold(blank_weights(self.target, self.has_hidden))
            self.before_challenge = weights
        else:
            self.hold(self.before_challenge or weights)

    def on_stop(self, text: str) -> None:
        if self.learn:
            self.hold(unrolled(self.held_net()))

    def on_hidden(self, text: str) -> None:
        if (text == "1") == self.has_hidden:
            return
        if self.learn:
            self.learn = "network" if text == "1" else "neuron"
            self.start = 1
            self.step = 0
            return
        before = unrolled(self.net)
        if before == self.other_shape[0]:
            self.hold(self.other_shape[1])
        elif self.impossible and not self.challenge:
            self.hold(SOFT_NETWORK)
            self.neuron = 2
        elif text == "1":  # The neuron becomes a₁, and the output passes it on until a₂ is given a job.
            self.hold((*before, -10, 0, 0, *unrolled(GATES["OR"])))
            self.neuron = 2
        else:
            self.hold(before[:3])
        self.other_shape = self.theta, before

    @property
    def gradient(self) -> list[Array]:
        return nncore.gradient(self.net, logic.ROWS, [int(bit) for bit in self.target])

    @property
    def stalled(self) -> bool:
        """Whether a step downhill would hardly lower J: to first order, it falls by α |∂J/∂Θ|²."""
        return gate_runs.RATE * sum(float(np.sum(slope**2)) for slope in self.gradient) < LEAST_GAIN

    def downhill(self) -> tuple[float, ...]:
        """All the weights, unrolled, after one step of gradient descent: to three places, and within ±LIMIT."""
        moved = [theta - gate_runs.RATE * slope for theta, slope in zip(self.net.thetas, self.gradient, strict=True)]
        return unrolled(self.net.with_thetas(theta.round(3).clip(-LIMIT, LIMIT) for theta in moved))

    @shortcut
    def on_descend(self, text: str) -> None:
        if self.learn:
            self.on_advance(text)
        elif self.target:
            self.hold(self.downhill())

    @shortcut
    def on_build(self, text: str) -> None:
        self.hold(unrolled(nncore.build_gate([int(bit) for bit in self.target])))

    @shortcut
    def on_learn(self, text: str) -> None:
        self.learn = "network" if self.has_hidden else "neuron"
        self.gate = GateState.gate.default
        self.theta = ()
        self.step = 0
        self.playing = True

    def on_restart(self, text: str) -> None:
        self.start = self.start % 10**6 + 1
        self.step = 0
        self.playing = True

    @property
    def last_step(self) -> int:
        return len(self.attempt.steps) - 1 if self.learn else 0

    def on_tick(self, text: str) -> None:
        if self.playing:
            self.step += 1 + min(self.step // 60, 2)

    # Presenting. With a target the class works on the rows, and the one question is whether a neuron can do it.

    turns = 0  # Counts the clicker's moves from one preset to another.

    def question(self) -> Hashable:
        return self.target, self.turns

    def answers(self) -> int:
        return int(not self.has_hidden and not self.learn) if self.target else NAME + 1

    def hidden(self, answer: int) -> bool:
        """Whether a row, or the name, is covered. Under a guide, a row that has just been worked out stays in sight."""
        if not self.visitor.spotlight:
            return not self.target and self.covered(answer)
        light = self.spotlight
        if not light.predicting or light.given in (TABLE, COST, ("h", answer)):
            return False
        return bool(light.covers - {PROOF})

    @property
    def rows_hidden(self) -> bool:
        """Whether any row is covered, and with it whatever is made from all four."""
        return any(map(self.hidden, range(4)))

    @property
    def shows_cost(self) -> bool:
        return bool(self.target) and self.slopes and not self.spotlight.plain and not self.rows_hidden

    def on_clicker(self, text: str) -> None:
        turns = self.turns
        super().on_clicker(text)
        if not self.target:  # The formula follows the row that was just revealed.
            self.row = 3 if self.turns != turns and text == "back" else min(max(self.shown - 1, 0), 3)

    def move_on(self, direction: int) -> bool:
        if self.challenge:
            return False
        if self.target:
            return self.towards_learning() if direction > 0 else self.towards_the_question()
        names = list(GATES)
        place = names.index(self.preset) + direction if self.preset else min(direction - 1, 0)
        if 0 <= place < len(names):
            self.on_gate(names[place])
            self.turns += 1
        return 0 <= place < len(names)

    def towards_learning(self) -> bool:
        """Do the clicker's next move with a target: build it, learn it, or try again. False means that it is solved."""
        if not self.learn:
            (self.on_learn if self.outputs == self.target else self.on_build)("")
        elif not self.finished:
            self.playing = not self.playing
        elif self.impossible:
            self.on_hidden("1")
        elif not self.attempt.solved:
            self.on_restart("")
        else:
            return False
        return True

    def towards_the_question(self) -> bool:
        if self.learn:
            (self.on_rewind if self.step or self.playing else self.on_build)("")
        elif self.preset != GateState.gate.default:
            self.on_gate(GateState.gate.default)
            self.shown = 1
        else:
            return False
        return True
