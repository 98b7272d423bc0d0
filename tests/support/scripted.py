"""Generates frames, plants edits in them, and records them through `gl-cases scripted`."""

import collections

import support

Draw = collections.namedtuple("Draw", "shader mesh texture x y tint blend",
                              defaults=(0, 1, 0, 0, 0, 1, 0))

# The values that each field may take, and the paths of which a change to it must show just one.
FIELDS = {
    "shader": (range(4), {"shaders[fragment].source"}),
    "mesh": (range(8), {"vertex_input.count", "vertex_input.attributes[position].data"}),
    "texture": (range(7), {"textures[picture].pixels"}),
    "tint": ([step / 64 for step in range(16, 65)], {"uniforms.tint"}),
    "blend": (range(2), {"raster_operations.targets[color0].blend"}),
}
FIRST_DRAW = 2  # after the clear


def frame(*commands, objects=0, camera=0, grey=0):
    """The script of one frame. A command is a Draw or a line of text."""
    lines = [command if isinstance(command, str) else "draw " + " ".join(map(str, command))
             for command in commands]
    return "\n".join([f"set {objects}", f"camera {camera}", f"clear {grey}", *lines, "present\n"])


def record(path, frames, *options):
    """Captures each frame, in order."""
    script = path.with_suffix(".txt")
    script.write_text("".join(frames))
    support.cli("record", "-o", path, "--frame", ",".join(str(2 + i) for i in range(len(frames))),
                *options, "--", support.PROGRAMS / "gl-cases", "scripted", "--argument", script,
                env={"DRAWSCOPE_RUNTIME_DIR": str(path.parent / "registry")})
    return path


def random_draw(random, variety):
    """With little variety, draws are told apart only by their places."""
    fields = {name: random.choice(values[:variety]) for name, (values, _) in FIELDS.items()}
    return Draw(x=random.uniform(-1, 0.7), y=random.uniform(-1, 0.7), **fields)


class Trial:
    """Two frames, `a` and `b`, and the edits that make the one of the other.

    Edits are kept a few draws apart. Side by side they could be read in more ways than one: a
    removal next to an insertion is also a change, and either of two swapped draws has moved.
    """

    def __init__(self, random, n_draws, n_edits, variety):
        self.a = [random_draw(random, variety) for _ in range(n_draws)]
        entries = [[(index, draw)] for index, draw in enumerate(self.a)]
        places = random.sample(range(0, n_draws, 3), 2 * n_edits)
        moved, changed = set(), {}
        for place, other in zip(places[::2], places[1::2]):
            edit = random.choice(["insert", "remove", "move", "change", "change"])
            if edit == "insert":
                entries[place].append((None, random_draw(random, variety)))
            elif edit == "remove":
                entries[place].clear()
            elif edit == "move":
                entries[other].insert(other > place, entries[place].pop())
                moved.add(place)
            else:
                name = random.choice(list(FIELDS))
                values, changed[place] = FIELDS[name]
                value = random.choice([v for v in values if v != getattr(self.a[place], name)])
                entries[place] = [(place, self.a[place]._replace(**{name: value}))]

        origins, self.b = zip(*(entry for group in entries for entry in group))
        events = {origin: FIRST_DRAW + index for index, origin in enumerate(origins)}
        self.added = [FIRST_DRAW + index for index, origin in enumerate(origins) if origin is None]
        self.removed = [FIRST_DRAW + index for index in range(n_draws) if index not in events]
        self.moved = [{"a": FIRST_DRAW + index, "b": events[index]} for index in sorted(moved)]
        self.changed = {(FIRST_DRAW + index, events[index]): paths
                        for index, paths in changed.items()}

    def find_mistakes(self, result, ignored=()):
        """How the JSON of `diff` departs from what was planted."""
        found = {(pair["a"], pair["b"]): paths for pair in result["changed"]
                 if (paths := {d["path"] for d in pair["differences"]} - set(ignored))}
        mistakes = [(key, result[key], getattr(self, key)) for key in ("added", "removed", "moved")
                    if result[key] != getattr(self, key)]
        if found.keys() != self.changed.keys() or not all(
                len(paths) == 1 and paths <= self.changed[pair] for pair, paths in found.items()):
            mistakes.append(("changed", found, self.changed))
        return mistakes
