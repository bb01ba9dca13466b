"""Supplies `_larder_host` from a native build of the engine, so scripts run without wasm."""

import ctypes
import json
import os
import sys
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY_LIMIT = 3.5 * 2**30

Size, Pointer = ctypes.c_size_t, ctypes.c_void_p
EventsHook = ctypes.CFUNCTYPE(None, Pointer, Size)
UdfHook = ctypes.CFUNCTYPE(None, ctypes.c_char_p, Pointer, Size, Pointer, Pointer)


class Reply(ctypes.Structure):
    _fields_ = [
        ("json", Pointer),
        ("json_size", Size),
        ("payload", Pointer),
        ("payload_size", Size),
    ]


def find_cases(paths):
    """The scripts among these files and folders, or else all of the project's cases."""
    paths = [path.resolve() for path in paths] or [ROOT / "tests" / "cases"]
    return [case for path in paths for case in sorted(path.rglob("*.py")) or [path]]


def load_library(variant):
    return ctypes.CDLL(ROOT / "build" / variant / "liblarder.so", os.RTLD_LAZY)


def write_dataset(name, folder):
    """Writes a built-in Kiosko file, and says whether there is one of this name."""
    library = load_library("native")
    library.larder_dataset_size.restype = ctypes.c_double
    size = int(library.larder_dataset_size(name.encode()))
    if size < 0:
        return False
    chunk = ctypes.create_string_buffer(1 << 22)
    with open(folder / name, "wb") as file:
        for offset in range(0, size, len(chunk)):
            start = ctypes.c_double(offset)
            file.write(
                chunk[: library.larder_dataset_read(name.encode(), start, chunk, len(chunk))]
            )
    return True


class NativeHost(types.ModuleType):
    def __init__(self, variant, threads, trace=False):
        super().__init__("_larder_host")
        self.trace = trace
        self.run_udf = None
        library = self.library = load_library(variant)
        library.larder_open.argtypes = [ctypes.c_int, ctypes.c_double]
        library.larder_open.restype = Pointer
        library.larder_close.argtypes = [Pointer]
        library.larder_command.argtypes = [Pointer, ctypes.c_char_p, Size, ctypes.c_char_p, Size]
        library.larder_command.restype = ctypes.POINTER(Reply)
        library.larder_native_fill.argtypes = [Pointer, ctypes.c_char_p, Size]
        self.hooks = EventsHook(self.on_events), UdfHook(self.on_udf)
        library.larder_native_hooks(*self.hooks)
        self.engine = library.larder_open(threads, MEMORY_LIMIT)

    def log(self, label, text):
        if self.trace:
            print(label, text, file=sys.stderr)

    def command(self, request, payload, run_udf):
        self.log("request", request)
        self.run_udf = run_udf
        text = request.encode()
        reply = self.library.larder_command(self.engine, text, len(text), payload, len(payload))[0]
        answer = ctypes.string_at(reply.json, reply.json_size).decode(errors="replace")
        self.log("reply", answer)
        return answer, ctypes.string_at(reply.payload, reply.payload_size)

    def on_events(self, text, size):
        for event in json.loads(ctypes.string_at(text, size).decode(errors="replace")):
            self.log("event", json.dumps(event))
            if event["type"] in ("warning", "notice"):
                print(event["text"], file=sys.stderr)

    def on_udf(self, request, payload, size, reply_json, reply_payload):
        text, rows = self.run_udf(request.decode(), ctypes.string_at(payload, size))
        self.library.larder_native_fill(reply_json, text.encode(), len(text.encode()))
        self.library.larder_native_fill(reply_payload, rows, len(rows))

    def live_bytes(self):
        return json.loads(self.command('{"op":"memory"}', b"", None)[0])["live"]

    def reopen(self, threads):
        self.close()
        self.engine = self.library.larder_open(threads, MEMORY_LIMIT)

    def close(self):
        self.library.larder_close(self.engine)


def install(variant="native", threads=2, trace=False):
    """Makes `import pyspark` give Larder's package, on this build of the engine."""
    sys.path.insert(0, str(ROOT / "wasm"))
    host = sys.modules["_larder_host"] = NativeHost(variant, threads, trace)
    return host
