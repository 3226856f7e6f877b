"""Converts type hints to JSON Schema, from a file's syntax tree alone."""

import ast
from typing import Any

from manifest_server.common.values import ABSENT, JsonObject, compact
from manifest_server.manifest.schemas import type_of_value

_PLAIN: dict[str, JsonObject] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "Decimal": {"type": "number"},
    "bool": {"type": "boolean"},
    "None": {"type": "null"},
    "date": {"type": "string", "format": "date"},
    "datetime": {"type": "string", "format": "date-time"},
    "UUID": {"type": "string"},
    "Path": {"type": "string"},
}
_LISTS = ("list", "set", "frozenset", "tuple", "sequence", "iterable", "collection")
_FIELD_KEYWORDS = {
    "description": "description",
    "default": "default",
    "examples": "examples",
    "pattern": "pattern",
    "ge": "minimum",
    "le": "maximum",
    "gt": "exclusiveMinimum",
    "lt": "exclusiveMaximum",
    "min_length": "minLength",
    "max_length": "maxLength",
}
_DEEPEST = 8
_MOST_EXPANSIONS = 2_000


def name_of(node: ast.AST | None) -> str:
    """Returns the last name in `typing.Optional[int]` or `mcp.tool()`."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(inner) | ast.Call(inner):
            return name_of(inner)
        case ast.Constant(None):
            return "None"
    return ""


class HintReader:
    """Reads the hints of one module. `unknown` gathers the names that it does not define."""

    def __init__(self, module: ast.Module) -> None:
        self.unknown: list[str] = []
        self._expansions_left = _MOST_EXPANSIONS
        self._defined: dict[str, ast.AST] = {}
        for node in module.body:
            match node:
                case ast.ClassDef(name):
                    self._defined[name] = node
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, value
                ) if value:
                    self._defined[name] = value

    def value(self, node: ast.AST | None) -> Any:
        """Returns a literal, a constant of the file or a member of its enums, or else ABSENT."""
        match node:
            case ast.Name(name):
                node = self._defined.get(name)
            case ast.Attribute(ast.Name(owner), member):
                node = self._members(self._defined.get(owner)).get(member)
        try:
            value = ast.literal_eval(node)  # type: ignore[arg-type]
            value = list(value) if isinstance(value, tuple) else value
            return ABSENT if "Infinity" in compact(value) else value
        except (ValueError, TypeError, SyntaxError):
            return ABSENT

    def field_keywords(self, node: ast.AST | None) -> JsonObject:
        """Returns the schema keywords of pydantic's Field(...), or of a bare text in Annotated."""
        if isinstance(text := self.value(node), str):
            return {"description": text}
        if not isinstance(node, ast.Call):
            return {}
        arguments: dict[str | None, ast.expr] = {
            keyword.arg: keyword.value for keyword in node.keywords
        }
        arguments |= {"default": node.args[0]} if node.args and name_of(node) == "Field" else {}
        values = {
            _FIELD_KEYWORDS[name]: self.value(argument)
            for name, argument in arguments.items()
            if name in _FIELD_KEYWORDS
        }
        return {key: value for key, value in values.items() if value is not ABSENT}

    def schema(self, node: ast.AST | None, inside: tuple[str, ...] = ()) -> JsonObject:
        """Returns the schema of a hint. `inside` holds the names that are being expanded."""
        match node:
            case ast.Constant(str(written)):
                try:
                    return self.schema(ast.parse(written, mode="eval").body, inside)
                except SyntaxError:
                    return {}
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union_schema([left, right], inside)
            case ast.Subscript(_, ast.Tuple(arguments)):
                return self._generic_schema(name_of(node), arguments, inside)
            case ast.Subscript(_, argument):
                return self._generic_schema(name_of(node), [argument], inside)
        name = name_of(node)
        if name in self._defined:
            self._expansions_left -= 1
            if name in inside or len(inside) > _DEEPEST or self._expansions_left < 0:
                return {"type": "object"}
            defined, inside = self._defined[name], (*inside, name)
            if isinstance(defined, ast.ClassDef):
                return self._class_schema(defined, inside)
            return self.schema(defined, inside)
        return dict(_PLAIN.get(name) or self._generic_schema(name, [], inside))

    def _generic_schema(
        self, name: str, arguments: list[ast.expr], inside: tuple[str, ...]
    ) -> JsonObject:
        if name in ("Optional", "Union", "Required", "NotRequired"):
            return self._union_schema(arguments, inside)
        if name == "Annotated" and arguments:
            keywords = (self.field_keywords(argument) for argument in arguments[1:])
            return self.schema(arguments[0], inside) | {
                key: value for group in keywords for key, value in group.items()
            }
        if name == "Literal":
            return _choices([self.value(argument) for argument in arguments])
        if name.lower() in _LISTS:
            items = [
                argument
                for argument in arguments
                if not isinstance(argument, ast.Constant) or argument.value is not ...
            ]
            return {
                "type": "array",
                "items": self._union_schema(items, inside) or {"type": "string"},
            }
        if name.lower() in ("dict", "mapping"):
            values = self.schema(arguments[1], inside) if arguments[1:] else {}
            return {"type": "object"} | ({"additionalProperties": values} if values else {})
        if name not in ("", "Any", "object"):
            self.unknown.append(name)
        return {}

    def _union_schema(self, nodes: list[ast.expr], inside: tuple[str, ...]) -> JsonObject:
        """Returns the schema of a union without None, as a model just omits such an input."""
        schemas = [self.schema(node, inside) for node in nodes]
        flat = [choice for schema in schemas for choice in schema.get("anyOf", [schema])]
        distinct = list(
            {compact(choice): choice for choice in flat if choice != _PLAIN["None"]}.values()
        )
        return {"anyOf": distinct} if len(distinct) > 1 else next(iter(distinct), {})

    def _members(self, node: ast.AST | None) -> dict[str, ast.expr]:
        """Returns an enum's members. One made by auto() is its name in lower case."""
        assigned = (
            statement
            for statement in getattr(node, "body", ())
            if isinstance(statement, ast.Assign)
        )
        members = {name_of(statement.targets[0]): statement.value for statement in assigned}
        return {
            name: ast.Constant(name.lower()) if name_of(value) == "auto" else value
            for name, value in members.items()
        }

    def _class_schema(self, node: ast.ClassDef, inside: tuple[str, ...]) -> JsonObject:
        if any("Enum" in name_of(base) for base in node.bases):
            return _choices(list(map(self.value, self._members(node).values())))
        bases = [self.schema(base, inside) for base in node.bases if name_of(base) in self._defined]
        properties = {
            name: field for base in bases for name, field in base.get("properties", {}).items()
        }
        required = [name for base in bases for name in base.get("required", [])]
        is_total = not any(
            keyword.arg == "total" and self.value(keyword.value) is False
            for keyword in node.keywords
        )
        for statement in node.body:
            if isinstance(statement, ast.AnnAssign) and (name := name_of(statement.target)):
                properties[name], is_needed = self.field_schema(
                    statement.annotation, statement.value, inside
                )
                if is_needed and is_total and name_of(statement.annotation) != "NotRequired":
                    required.append(name)
        return {"type": "object", "properties": properties} | (
            {"required": required} if required else {}
        )

    def field_schema(
        self, hint: ast.expr | None, default: ast.expr | None, inside: tuple[str, ...] = ()
    ) -> tuple[JsonObject, bool]:
        """Returns the schema of a parameter or a field, and whether it must be given."""
        schema = self.schema(hint, inside)
        has_default = default is not None
        if name_of(default).lower() == "field" and isinstance(default, ast.Call):
            schema |= self.field_keywords(default)
            has_default = "default" in schema or any(
                "default" in (keyword.arg or "") for keyword in default.keywords
            )
        elif (value := self.value(default)) is not ABSENT:
            schema["default"] = value
        if schema.get("default", ABSENT) is None:
            del schema["default"]
        if "default" in schema and not schema.keys() & {"type", "anyOf", "enum"}:
            schema["type"] = type_of_value(schema["default"])
        return schema, not has_default and "default" not in schema


def _choices(values: list[Any]) -> JsonObject:
    known = [value for value in values if value is not ABSENT and value is not None]
    types = set(map(type_of_value, known))
    return ({"type": types.pop()} if len(types) == 1 else {}) | ({"enum": known} if known else {})
