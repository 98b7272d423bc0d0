"""A TCP relay on loopback that a test can cut, stall or slow down."""

import contextlib
import socket
import threading
import time

from support import network


class Cable:
    """Relays its own `port` to `goal`. What flows from the goal is counted in `carried`."""

    def __init__(self, goal):
        network.require()
        self.goal = goal
        self.carried = 0
        self.rate = None
        self.broken = threading.Event()
        self._fault = None
        self._plugged = True
        self._sockets, self._stalled = [], set()
        self._lock = threading.RLock()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def after(self, size, fault):
        """Calls `fault` when exactly `size` more bytes have come from the goal."""
        self._fault = (self.carried + size, fault)

    def cut(self):
        """Hangs up on both ends. New connections work."""
        with self._lock:
            for end in self._sockets:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)
        self.broken.set()

    def stall(self):
        """Passes nothing more either way, not even a hang-up. New connections work."""
        with self._lock:
            self._stalled.update(self._sockets)
        self.broken.set()

    def unplug(self):
        self._plugged = False
        self.cut()

    def plug(self):
        self._plugged = True

    def close(self):
        self.unplug()
        self._listener.shutdown(socket.SHUT_RDWR)
        for end in [self._listener, *self._sockets]:
            end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, near):
        with self._lock:
            far = socket.socket()
            if not self._plugged or far.connect_ex(("127.0.0.1", self.goal)) != 0:
                near.close()
                far.close()
                return
            self._sockets += [near, far]
        for source, sink in (near, far), (far, near):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._carry, args=(source, sink, source is far),
                             daemon=True).start()

    def _carry(self, source, sink, counted):
        with contextlib.suppress(OSError):
            while (data := source.recv(4096 if self.rate else 65536)) \
                    and source not in self._stalled:
                if counted and self.rate:
                    time.sleep(len(data) / self.rate)
                if counted and self._fault and self.carried + len(data) >= self._fault[0]:
                    (limit, fault), self._fault = self._fault, None
                    sink.sendall(data[:limit - self.carried])
                    fault()
                    return
                self.carried += len(data) * counted
                sink.sendall(data)
        if source not in self._stalled:
            with contextlib.suppress(OSError):
                sink.shutdown(socket.SHUT_WR)
