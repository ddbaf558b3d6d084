"""GDB pretty-printers for zv's values, and the command `zv-vars`. They only read memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Optional

import gdb

MAX_BYTES = 200
MAX_ELEMENTS = 50
MAX_DEPTH = 4
UNDEF, INT, DOUBLE, STRING, ARRAY, OBJECT, RESOURCE, REFERENCE = 0, 4, 5, 8, 9, 10, 11, 12
CONSTANTS = ["undef", "null", "false", "true"]


def view(address: gdb.Value, name: str) -> gdb.Value:
    return address.cast(gdb.lookup_type(f"zv::detail::{name}").pointer())


def quoted(block: gdb.Value) -> str:
    string = view(block, "StringData")
    length = int(string["length"])
    data = bytes(gdb.selected_inferior().read_memory(int(string + 1), min(length, MAX_BYTES) + 1))[:-1]
    text = "".join(chr(b) if 32 <= b < 127 and chr(b) not in '"\\' else f"\\x{b:02X}" for b in data)
    return f'"{text}"' + ("..." if length > MAX_BYTES else "")


def elements(block: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    array = view(block, "ArrayData")
    is_hashed = int(array["info"]) & int(gdb.parse_and_eval("zv::detail::flag::hashed"))
    string_bit = int(gdb.parse_and_eval("zv::detail::string_bit"))
    for slot in range(int(array["used"])):
        if is_hashed:
            entry = view(array["slots"], "Entry")[slot]
            value = entry["value"]
            key = quoted(entry["string"]) if int(value["spare"]) & string_bit else str(int(entry["integer"]))
        else:
            key, value = str(slot), array["slots"].cast(gdb.lookup_type("zv::Zval").pointer())[slot]
        if int(value["tag"]) != UNDEF:
            yield key, value


def contents(block: gdb.Value, depth: int) -> str:
    count = int(view(block, "ArrayData")["count"])
    shown = list(islice(elements(block), MAX_ELEMENTS if depth < MAX_DEPTH else 0))
    parts = [f"{key} => {describe_cell(value, depth + 1)}" for key, value in shown]
    return "[" + ", ".join(parts + ["..."] * (count > len(shown))) + "]"


def describe_object(block: gdb.Value, depth: int) -> str:
    data = view(block, "ObjectData")
    class_entry = data["class_entry"]
    name = class_entry["name_"]["_M_dataplus"]["_M_p"].string()
    properties = class_entry["properties_"]["_M_impl"]
    cells = (data + 1).cast(gdb.lookup_type("zv::Zval").pointer())
    count = int(properties["_M_finish"] - properties["_M_start"]) if depth < MAX_DEPTH else 0
    declared = "".join(
        f"{quoted(properties['_M_start'][n]['name']['block_'])} => {describe_cell(cells[n], depth + 1)}, "
        for n in range(count)
    )
    return f"{name}#{int(data['id'])} {{{declared}dynamic {contents(data['dynamic']['block_'], depth)}}}"


def describe_block(block: gdb.Value, depth: int = 0) -> str:
    refcount = int(block["refcount"])
    kind = int(block["info"]) & 7 | STRING
    if refcount == 0:
        return f"freed block at {int(block):#x}"
    if refcount < 0 and kind > ARRAY:
        return "moved from"
    holders = "immutable" if refcount < 0 else f"refcount {refcount}"
    if kind == STRING:
        return f"string({holders}) {quoted(block)}"
    if kind == ARRAY:
        return f"array({holders}) {contents(block, depth)}"
    if kind == OBJECT:
        return f"object({holders}) {describe_object(block, depth)}"
    if kind == RESOURCE:
        return f"resource({holders}) #{int(view(block, 'ResourceData')['id'])}"
    return f"reference({holders}) {describe_cell(view(block, 'ReferenceData')['value'], depth)}"


def describe_cell(cell: gdb.Value, depth: int = 0) -> str:
    tag, payload = int(cell["tag"]), cell["payload"]
    if tag == INT:
        return f"int({int(payload['integer'])})"
    if tag == DOUBLE:
        return f"float({float(payload['real'])})"
    if STRING <= tag <= REFERENCE:
        return describe_block(payload["counted"], depth)
    return CONSTANTS[tag] if tag < len(CONSTANTS) else f"invalid tag {tag}"


class Printer:
    """Cells and handles. `print/r` shows their fields."""

    def __init__(self, value: gdb.Value, is_cell: bool) -> None:
        self.value = value
        self.is_cell = is_cell

    def to_string(self) -> str:
        return describe_cell(self.value) if self.is_cell else describe_block(self.value["block_"])


def find_printer(value: gdb.Value) -> Optional[Printer]:
    name = value.type.strip_typedefs().tag
    if name in ("zv::Zval", "zv::Value"):
        return Printer(value, True)
    if name in ("zv::String", "zv::Array", "zv::Object", "zv::Resource"):
        return Printer(value, False)
    return None


class Variables(gdb.Command):  # type: ignore[misc]
    """Print the global variables of the running zv request."""

    def invoke(self, _argument: str, _from_terminal: bool) -> None:
        for name, value in elements(gdb.parse_and_eval("zv::detail::state.request->globals_.block_")):
            gdb.write(f"${name[1:-1]} = {describe_cell(value)}\n")


gdb.pretty_printers.append(find_printer)
Variables("zv-vars", gdb.COMMAND_DATA)
