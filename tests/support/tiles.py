"""A second decoder of tiles, written from docs/file-format.md."""

import io

SIDE = 32


def number(code, size):
    data = code.read(size)
    if len(data) < size:
        raise EOFError
    return int.from_bytes(data, "little")


def read_block(code, width, shift):
    slices = [0] * shift + [number(code, 1) for _ in range(width)] + [0] * 8
    for bit in range(1, 8):
        slices[bit] ^= slices[bit - 1]
    return [sum((slices[bit] >> i & 1) << bit for bit in range(8)) for i in range(8)]


def read_plane(code):
    """Its bytes, and whether they are relative to green."""
    head, plane = number(code, 1), [0] * SIDE * SIDE
    runs = number(code, 4) if head & 8 else 0
    for start in (32 * run for run in range(32) if runs >> run & 1):
        widths = number(code, 2)
        plane[start:start + 32] = [byte for i in range(4)
                                   for byte in read_block(code, widths >> 4 * i & 15, head & 7)]
    at = -1
    while head & 16 and (gap := number(code, 1)):
        at += min(gap, 254)
        if gap < 255:
            plane[at] = number(code, 1)
    return plane, head & 32


def decode_channel(first, planes):
    values = {}
    for y in range(SIDE):
        for x in range(SIDE):
            digits = [plane[y // 2 * 64 + x * 2 + y % 2] for plane in planes]
            values[x, y] = (sum((digit ^ 128) - 128 << 8 * i for i, digit in enumerate(digits))
                            + values.get((x - 1, y), first) + values.get((x, y - 1), first)
                            - values.get((x - 1, y - 1), first)) % 256 ** len(planes)
    return [value.to_bytes(len(planes), "little") for value in values.values()]


def decode_tile(code, pixel_size):
    size = number(code, 1)
    if size not in (1, 2, 4) or pixel_size % size:
        raise ValueError
    firsts = [number(code, size) for _ in range(pixel_size // size)]
    read = [read_plane(code) for _ in range(pixel_size)]
    planes = [[(byte + green) % 256 for byte, green in zip(plane, read[size + i % size][0])]
              if relative else plane for i, (plane, relative) in enumerate(read)]
    channels = [decode_channel(first, planes[i * size:][:size]) for i, first in enumerate(firsts)]
    return b"".join(map(b"".join, zip(*channels)))


def decode_pack(data, pixel_size):
    """Each tile, filled out to 32x32, for as long as the data is a pack of such pixels."""
    pack = io.BytesIO(data)
    try:
        while True:
            head = number(pack, 2)
            code = pack.read(head & 0x7fff)
            yield code * SIDE * SIDE if head >> 15 and len(code) == pixel_size else \
                decode_tile(io.BytesIO(code), pixel_size)
    except (EOFError, IndexError, ValueError):
        return
