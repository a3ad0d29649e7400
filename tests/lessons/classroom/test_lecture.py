"""A whole lecture at random: a teacher with two windows and four students, and all that goes wrong in a hall."""

import random
from collections import Counter

import pytest

from thetalab.lessons.classroom import board

TABLES = {"AND": "0001", "OR": "0111", "NOR": "1000", "NAND": "1110"}
GUIDE_TABLES = {7: "0001", 9: "1000"}  # Steps of the first guide that ask for a table.


class Lecture:
    """It knows what should be true from what was pressed, and never asks the board."""

    def __init__(self, hall, rng):
        self.hall, self.rng = hall, rng
        self.windows = [hall.teacher(), hall.teacher()]
        self.projector = 0
        self.students = [hall.visit("/?follow=1") for _ in range(4)]
        self.table = "0001"  # What the projector's page computes.
        self.state = None  # None, "open" or "revealed".
        self.sent, self.ended = {}, []  # Each student's last answer, and that for the earlier questions.
        self.stalled = []  # Student, the events that have not arrived, and the question that they were made for.
        self.asked = 0

    @property
    def screen(self):
        return self.windows[self.projector]

    def press(self, name, window=None):
        """Often it is a double click, whose second half comes from the picture that the first was made on."""
        window = window or self.rng.choice(self.windows)
        button = window.look().button(name)
        for _click in range(self.rng.choice([1, 2])):
            window.send(button.get("data-send"), button.get("data-value"))

    def finish_question(self):
        self.ended += [Counter(self.sent.values())] * bool(self.sent)
        self.state, self.sent = None, {}

    def show(self):
        if self.state is None and self.rng.random() < 0.5:
            at, self.table = self.rng.choice(list(GUIDE_TABLES.items()))
            self.screen.open(f"/?guide=week4&at={at}").send("guide:step", at)
        elif self.state is None:
            gate, self.table = self.rng.choice(list(TABLES.items()))
            self.screen.open(f"/?gate={gate}")

    def ask(self):
        if self.state is None:
            self.press("Ask the class")
            self.state, self.asked = "open", self.asked + 1

    def answer(self):
        n, bits = self.rng.randrange(4), self.rng.choice(list(TABLES.values()))
        if self.state == "open" and all(n != other for other, *_ in self.stalled):
            student = self.students[n]
            cells = student.find("guess")
            taps = [{"?": 1 + int(bit), bit: 0}.get(cell.text, 1) for cell, bit in zip(cells, bits, strict=True)]
            events = [(cells[0].get("data-send"), row) for row in range(4) for _ in range(taps[row])]
            events.append((student.find("primary", "class-strip")[0].get("data-send"),))
            self.stalled.append((n, events, self.asked, bits))
            if self.rng.random() < 0.7:
                self.arrive(-1)

    def arrive(self, place=0):
        if self.stalled:
            n, events, asked, bits = self.stalled.pop(place)
            for event in events:
                self.students[n].send(*event)
            if asked == self.asked and self.state == "open":
                self.sent[n] = bits
            else:
                assert "That question is closed" in self.students[n].text("notices")

    def reveal(self):
        if self.state == "open":
            self.press("Reveal the answers") if self.rng.random() < 0.5 else self.screen.send("clicker", "next")
            self.state = "revealed"

    def end(self):
        if self.state:
            self.press("End the question")
            self.finish_question()

    def reload(self):
        pages = self.rng.choice([self.windows, self.students])
        n = self.rng.randrange(len(pages))
        pages[n] = self.hall.reload(pages[n])

    def swap(self):
        if self.state is None:
            self.projector = 1 - self.projector
            self.press("Make this window the projector", self.screen)
            self.show()

    def restart(self):
        """An open question is asked anew. Whoever is back before the teacher must not see its answer."""
        self.hall.restart()
        places = [(pages, n) for pages in (self.windows, self.students) for n in range(len(pages))]
        for pages, n in self.rng.sample(places, len(places)):
            pages[n] = self.hall.reconnect(pages[n])
            if self.state == "open" and pages is self.students:
                assert pages[n].status("Gate") == "?"
        self.state, self.asked = self.state if self.state == "open" else None, self.asked + 1
        self.sent, self.ended = {}, []

    def check(self):
        for page in [*self.windows, *self.students]:
            page.look()
        assert [window.button("Make this window the projector") is None for window in self.windows] == [
            n == self.projector for n in range(2)
        ]
        for page in [self.screen, *self.students]:
            assert (page.lesson.outputs, page.status("Gate")) == (self.table, self.screen.status("Gate"))
            assert page is self.screen or "follow=1" in page.link
        if self.state:
            assert (self.screen.status("Gate") == "?") == (self.state == "open")
            assert self.screen.status("Answers").split()[0] == str(len(self.sent))
        assert bool(self.screen.find("tally")) == (self.state == "revealed")
        if self.state == "revealed":
            cells = [self.screen.words(cell) for cell in self.screen.find("tally")[0] if cell.tag != "i"]
            bars = {
                words.replace(", ", "")[:4]: int(total) for words, total in zip(cells[::2], cells[1::2], strict=True)
            }
            assert +Counter(bars) == Counter(self.sent.values())
        kept = [poll for poll in board.BOARD.polls if poll.answers and poll is not board.BOARD.poll]
        assert [Counter(answer.given for answer in poll.answers.values()) for poll in kept] == self.ended


@pytest.mark.parametrize("seed", range(6))
def test_followers_see_the_projector_nothing_is_uncovered_early_and_each_tally_is_what_was_sent(hall, seed):
    lecture = Lecture(hall, rng := random.Random(seed))
    weights = {
        "show": 4,
        "ask": 5,
        "answer": 10,
        "arrive": 2,
        "reveal": 2,
        "end": 3,
        "reload": 4,
        "swap": 1,
        "restart": 1,
    }
    lecture.check()
    for move in rng.choices(list(weights), list(weights.values()), k=90):
        getattr(lecture, move)()
        lecture.check()
