"""A Column as repr() shows it, before anything is resolved."""

from __future__ import annotations

from typing import Any

from pyspark.sql.column import Column


def _call_text(name: str, args: list[str]) -> str:
    if name != "case":
        return f"{'!' if name == 'not' else name}({', '.join(args)})"
    pairs = zip(args[::2], args[1::2], strict=False)
    branches = "".join(f" WHEN {condition} THEN {value}" for condition, value in pairs)
    return f"CASE{branches}{f' ELSE {args[-1]}' if len(args) % 2 else ''} END"


def _cast_text(fields: dict[str, Any], operand: str) -> str:
    kind = fields["type"]
    name = kind["ddl"] if isinstance(kind, dict) else kind.simpleString()
    return f"{'TRY_CAST' if 'lenient' in fields else 'CAST'}({operand} AS {name.upper()})"


def _order_text(operand: str, descending: bool, nulls_first: bool) -> str:
    return f"{operand} {'DESC' if descending else 'ASC'} NULLS {'FIRST' if nulls_first else 'LAST'}"


def _bound_text(offset: str | None, side: str) -> str:
    return {None: f"UNBOUNDED {side}", "0": "CURRENT ROW"}.get(offset) or str(offset)


def _window_text(fields: dict[str, Any], args: list[str]) -> str:
    function, *keys = args
    partitions, order = keys[: fields["partitions"]], keys[fields["partitions"] :]
    clauses = [f"PARTITION BY {', '.join(partitions)}"] if partitions else []
    if order:
        clauses.append(f"ORDER BY {', '.join(order)}")
    if "unit" in fields:
        lower = _bound_text(fields["lower"], "PRECEDING")
        upper = _bound_text(fields["upper"], "FOLLOWING")
        clauses.append(f"{fields['unit'].upper()} BETWEEN {lower} AND {upper}")
    return f"{function} OVER ({' '.join(clauses)})"


def column_text(column: Column) -> str:
    fields, args = column._fields, list(map(column_text, column._args))
    match column._kind:
        case "literal":
            return str(fields["value"])
        case "call" | "udf":
            return _call_text(fields["name"], args)
        case "alias":
            names = ", ".join(fields["names"])
            return f"{args[0]} AS {names if len(fields['names']) == 1 else f'({names})'}"
        case "cast":
            return _cast_text(fields, args[0])
        case "order":
            return _order_text(args[0], fields["descending"], fields["nullsFirst"])
        case "window":
            return _window_text(fields, args)
        case "extract":
            return f"{args[0]}[{args[1]}]"
        case "lambda":
            parameters = ", ".join(args[1:])
            return f"{parameters if len(args) == 2 else f'({parameters})'} -> {args[0]}"
        case _:
            return str(fields["text"])
