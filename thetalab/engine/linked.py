"""A page's state is a set of fields, and its link is those fields as text."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, ClassVar
from urllib.parse import urlencode

from thetalab.engine.events import Kind, Receiver
from thetalab.engine.fields import BadValue, Field
from thetalab.engine.visitor import Visitor
from thetalab.locale import _


class Linked(Receiver):
    """The part of a lesson that is written to a link and read from one.

    Attributes are replaced and never changed in place, so a copy of them is a snapshot to go back to.
    """

    path: ClassVar[str]
    # The fields of a bare address, where they are not the defaults that links have always had.
    opening: ClassVar[Mapping[str, str]] = {}

    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor

    @classmethod
    @cache
    def link_fields(cls) -> dict[str, Field[Any]]:
        """All the fields of this page, by name."""
        attributes = {name: getattr(cls, name) for base in cls.__mro__ for name in vars(base)}
        return {name: field for name, field in attributes.items() if isinstance(field, Field)}

    @classmethod
    @cache
    def looks(cls) -> tuple[str, ...]:
        """The names of the fields that are only ways of looking."""
        return tuple(name for name in cls.link_fields() if cls.declared_kind(name) is Kind.LOOK)

    def settings(self) -> dict[str, object]:
        """The work on the page, whichever way it is looked at or written in a link."""
        return {name: getattr(self, name) for name in self.link_fields() if name not in self.looks()}

    def set(self, name: str, text: str) -> None:
        """Read a field's new value from text. Raises BadValue."""
        setattr(self, name, self.link_fields()[name].read(text))

    def snapshot(self) -> dict[str, Any]:
        return dict(vars(self))

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.__dict__ = dict(snapshot)

    # Writing a link.

    def query(self) -> dict[str, str]:
        """The fields as text, without those that have their default."""
        own = vars(self)
        values = [(name, field, own[name]) for name, field in self.link_fields().items() if name in own]
        return {name: field.write(value) for name, field, value in values if value != field.default}

    def parameters(self) -> dict[str, str]:
        """All that the link says: the fields, and anything else that decides what is on the screen."""
        return self.query()

    def link(self, without: Collection[str] = ()) -> str:
        """The query string that brings back this state, or all of it but these parameters."""
        parameters = {name: text for name, text in self.parameters().items() if name not in without}
        if parameters == self.opening:
            return ""
        if not parameters:  # A bare address would mean `opening`, so the defaults are spelt out.
            fields = self.link_fields()
            parameters = {name: fields[name].write(fields[name].default) for name in self.opening}
        return urlencode(parameters, safe=",:~")

    # Reading a link.

    def follow(self, query: Mapping[str, str]) -> None:
        """Take the state from a link. What cannot be read keeps its default, with a notice."""
        for name, text in (query or self.opening).items():
            try:
                self.read_parameter(name, text)
            except BadValue as error:
                self.reject(name, str(error))

    def read_parameter(self, name: str, text: str) -> None:
        if name in self.link_fields():
            self.set(name, text)
        else:
            self.visitor.notify(_("This page has no “{name}”, so that part of the link is ignored.", name=name[:30]))

    def reject(self, name: str, reason: str) -> None:
        """Put a field back to its default, and say why."""
        vars(self).pop(name, None)
        self.visitor.notify(
            _("The link’s “{name}” cannot be used, so the default is shown. {reason}", name=name, reason=reason)
        )
