"""A pickle is a program for a small stack machine. This one takes down what it asks for, and does none of it.

Nothing is imported, called or hashed, so the result is only numbers, text, lists, tuples and `Asked` records.
"""

import pickletools
from dataclasses import dataclass, field
from typing import IO, Any

CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
TUPLES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
PERSISTENT = "persistent id"


@dataclass(eq=False, repr=False)
class Asked:
    """This records a class or function that the pickle asked for, with the arguments of its call.

    `items` holds what was then put into the object. A dictionary's keys and values alternate there.
    """

    name: str
    arguments: Any = ()
    items: list[Any] = field(default_factory=list)

    def extend(self, items: list[Any]) -> None:
        self.items += items


def pushes_literal(opcode: pickletools.OpcodeInfo) -> bool:
    """Tell whether an opcode that has an argument only pushes that argument: a number, text or bytes."""
    return not opcode.stack_before and opcode.stack_after != [pickletools.anyobject]


def read_pickle(stream: IO[bytes], names: list[str]) -> Any:
    """Return what the next pickle holds (protocol 2 or later). Add each class or function that it names to `names`."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[int, Any] = {}

    def take(start: int) -> list[Any]:
        taken, stack[start:] = stack[start:], []
        return taken

    for opcode, argument, _position in pickletools.genops(stream):
        match name := opcode.name:
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "MARK":
                marks.append(len(stack))
            case "BINPUT" | "LONG_BINPUT" | "MEMOIZE":
                memo[len(memo) if argument is None else argument] = stack[-1]
            case "BINGET" | "LONG_BINGET" if argument in memo:
                stack.append(memo[argument])
            case "GLOBAL" | "STACK_GLOBAL":
                dotted = ".".join(argument.split(" ") if argument else take(-2))
                names.append(dotted)
                stack.append(Asked(dotted))
            case "REDUCE" | "NEWOBJ":
                function, arguments = take(-2)
                stack.append(Asked(function.name, arguments))
            case "BINPERSID":
                stack.append(Asked(PERSISTENT, stack.pop()))
            case "BUILD":  # An object's attributes.
                stack.pop()
            case "EMPTY_DICT":
                stack.append(Asked("dict"))
            case "EMPTY_LIST" | "EMPTY_SET":
                stack.append([])
            case "APPEND" | "SETITEM" | "APPENDS" | "SETITEMS" | "ADDITEMS":
                one_entry = 2 if name == "SETITEM" else 1
                items = take(marks.pop() if name.endswith("S") else -one_entry)  # A plural takes all since the mark.
                stack[-1].extend(items)
            case "TUPLE" | "FROZENSET":
                stack.append(tuple(take(marks.pop())))
            case _ if name in TUPLES:
                stack.append(tuple(take(len(stack) - TUPLES[name])))
            case _ if name in CONSTANTS:
                stack.append(CONSTANTS[name])
            case _ if argument is not None and pushes_literal(opcode):
                stack.append(argument)
            case _:
                raise ValueError(name)
    return stack.pop()
