"""What the names in an expression can stand for."""

from dataclasses import dataclass, field, replace

from jheft.amplify.isl.model import Expression, History, InstanceField
from jheft.amplify.isl.syntax import Node
from jheft.textfile import quote


@dataclass(frozen=True)
class Scope:
    """Without an event it is that of a field's initialiser, in which nothing has a name."""

    event: str = ""
    fields: dict[str, InstanceField] = field(default_factory=dict)
    history: History | None = None
    names: dict[str, Expression] = field(default_factory=dict)

    def nested(self) -> "Scope":
        return replace(self, names=dict(self.names))

    def declare(self, name: Node, meaning: Expression) -> None:
        if name.text in self.names:
            raise name.error(f"{quote(name.text)} is already declared (choose another name)")
        self.names[name.text] = meaning

    def meaning_of(self, name: Node) -> Expression:
        if name.text in self.names:
            return self.names[name.text]
        if name.text in self.fields:
            owner = next(iter(self.names), "o")
            raise name.error(f"{quote(name.text)} is a field of the object (write {owner}.{name.text})")
        raise name.unknown("name", self.names, "declare it as a local or a parameter")
