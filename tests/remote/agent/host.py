"""A host that speaks the wire itself, for tests that must know exactly when a command arrived."""

import socket
import struct

from recording import wait_for

HEARTBEAT, LOG, REPORT, START, CONTROL = 0, 5, 9, 64, 68
GROUP, LIST, BOOL, INT, DOUBLE, STRING = 1, 2, 3, 4, 6, 7
WELCOME_SIZE = 116


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def text(string):
    return varint(len(string.encode())) + string.encode()


def encode(value, name=""):
    if isinstance(value, bool):
        return varint(BOOL) + text(name) + varint(value)
    if isinstance(value, int):
        return varint(INT) + text(name) + varint(value << 1 ^ value >> 63)
    if isinstance(value, str):
        return varint(STRING) + text(name) + text(value)
    kind, children = ((GROUP, [encode(item, key) for key, item in value.items()])
                      if isinstance(value, dict) else (LIST, map(encode, value)))
    body = b"".join(children)
    return varint(kind) + text(name) + struct.pack("<I", len(body)) + body


class Reader:
    def __init__(self, data):
        self.data = data

    def take(self, size):
        taken, self.data = self.data[:size], self.data[size:]
        return taken

    def varint(self):
        byte = self.take(1)[0]
        return byte if byte < 128 else byte & 127 | self.varint() << 7

    def node(self):
        kind, name = self.varint(), self.take(self.varint()).decode()
        if kind in (GROUP, LIST):
            inner, children = Reader(self.take(*struct.unpack("<I", self.take(4)))), []
            while inner.data:
                children.append(inner.node())
            return name, dict(children) if kind == GROUP else [value for _, value in children]
        if kind == DOUBLE:
            return name, struct.unpack("<d", self.take(8))[0]
        number = self.varint()
        return name, {BOOL: lambda: bool(number), INT: lambda: number >> 1 ^ -(number & 1),
                      STRING: lambda: self.take(number).decode()}[kind]()


class Host:
    """Once it has attached, the agent has finished with the host before it."""

    def __init__(self, port, token):
        self.reports, self.log = [], []
        wait_for(lambda: self.attach(port, token), "the agent to be free")
        self.send(START, {})

    def attach(self, port, token):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(struct.pack("<8sII128sII", b"DRAWSCOP", 1, 1, token.encode(), 0, 0))
        accepted = self.stream.read(WELCOME_SIZE)[12:16] == bytes(4)
        if not accepted:
            self.close()
        return accepted

    def close(self):
        self.stream.close()
        self.socket.close()

    def receive(self):
        kind, size = struct.unpack("<II", self.stream.read(8))
        payload = self.stream.read(size)
        if kind in (LOG, REPORT):
            (self.log if kind == LOG else self.reports).append(Reader(payload).node()[1])
        return kind

    def send(self, kind, fields):
        """Returns once the agent has acted on it, which the answer to a heartbeat shows."""
        payload = encode(fields)
        self.socket.sendall(struct.pack("<II", kind, len(payload)) + payload + bytes(8))
        while self.receive() != HEARTBEAT:
            pass

    def control(self, topic, **fields):
        self.send(CONTROL, {"topic": topic, **fields})

    def wait_for(self, records, condition):
        """The first of `self.reports` or `self.log` that meets the condition."""
        while not any(map(condition, records)):
            self.receive()
        return next(filter(condition, records))
