"""Notes, merging, extracting and reports, from the command line."""

import base64
import ctypes
import html.parser
import io
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from PIL import Image

import recording
import support
from support import cli, query, sql, tiles

AWKWARD = ("\"double\" 'single'); DROP TABLE note; -- <b>&amp;</b></p><script>alert(1)</script> "
           "%s%n \\ $(id) 日本語 עברית 🎨\nsecond line\t\x1b[31m")
AUTHOR = "O'Neil <i>Ωμέγα</i>"
SECRETS = {"shaders": [b"SECRET-SHADER"], "textures": [b"SECRET-TEXELS", b"SECRET-CANVAS"],
           "geometry": [b"SECRET-VERTICES", b"SECRET-IMMEDIATE"]}
EVERYTHING = frozenset(secret for secrets in SECRETS.values() for secret in secrets)

zstd = ctypes.CDLL("libzstd.so.1")
zstd.ZSTD_decompress.restype = zstd.ZSTD_findFrameCompressedSize.restype = ctypes.c_ssize_t


def unpack(data):
    """The bytes, and those of every zstd frame within them, however deeply."""
    yield data
    room = ctypes.create_string_buffer(1 << 20)
    for start in re.finditer(re.escape(b"\x28\xb5\x2f\xfd"), data):
        rest = data[start.start():]
        size = zstd.ZSTD_findFrameCompressedSize(rest, ctypes.c_size_t(len(rest)))
        if size > 0 and (size := zstd.ZSTD_decompress(room, ctypes.c_size_t(len(room)), rest,
                                                      ctypes.c_size_t(size))) > 0:
            yield from unpack(ctypes.string_at(room, size))


def find_secrets(path, secrets=EVERYTHING):
    """Searches the file itself, free pages included, and each blob, which may span pages."""
    sources = [path.read_bytes()] + [row[0] for row in sql(path, "SELECT data FROM blob")]
    parts = [part for source in sources for part in unpack(source)]
    parts += [tile[::4] for blob in sources[1:] for tile in tiles.decode_pack(blob, pixel_size=4)]
    return {secret for secret in secrets if any(secret in part for part in parts)}


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def images(self):
        return [Image.open(io.BytesIO(base64.b64decode(attributes["src"].partition(",")[2])))
                for tag, attributes in self.tags if tag == "img"]


class Review(recording.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="drawscope-test-"))
        cls.original = pathlib.Path(folder) / "original.drawscope"
        cli("record", "-o", cls.original, "--frame", "1,2", "--", *recording.case("secrets"),
            "--api", "gl3.0", env={"DRAWSCOPE_RUNTIME_DIR": folder})
        cls.draw = next(event["event"] for event in query("events", cls.original)
                        if event["kind"] == "draw")

    def setUp(self):
        super().setUp()
        shutil.copy(self.original, self.session)
        self.other = self.folder / "other.drawscope"

    def note(self, verb, *arguments, session=None):
        return query("note", verb, session or self.session, *arguments)

    def test_notes_attach_to_every_kind_of_place(self):
        event = ["--event", self.draw]
        places = [
            ([], {"place": "session", "capture": None, "event": None}),
            (["--capture", 1], {"place": "capture", "capture": 1, "event": None}),
            (event, {"place": "event", "capture": 2, "event": self.draw}),
            ([*event, "--at", "3,4"], {"place": "pixel", "x": 3, "y": 4}),
            ([*event, "--texture", 0, "--at", "1,0,8,1"], {"place": "region", "width": 8}),
            ([*event, "--line", 3], {"place": "line", "shader": "fragment", "line": 3}),
            ([*event, "--constant", "tint"], {"place": "constant", "constant": "tint"}),
            (["--time", "0-0.0001"], {"place": "time", "run": 1, "from": 0, "to": 0.0001}),
        ]
        for options, _ in places:
            cli("note", "add", self.session, *options, "--author", "A", "--text", "t")
        notes = self.note("list")
        self.assertEqual([{key: note[key] for key in fields}
                          for note, (_, fields) in zip(notes, places, strict=True)],
                         [fields for _, fields in places])
        self.assertEqual(sql(self.session, "SELECT id, place, capture, event FROM notes"),
                         [(n["id"], n["place"], n["capture"], n["event"]) for n in notes])
        self.assertEqual(self.sessions(), [self.session.name])
        link = query("link", self.session, *event, "--at", "3,4")["reference"]
        self.assertRegex(link, r"^drawscope:///\S+/a%20session\.drawscope\?on=pixel&.*&x=3&y=4&")

    def test_bad_places_and_words_are_refused(self):
        for options, word in [
            (["--event", 999], "999"), (["--capture", 9], "9"), (["--at", "80,0"], "80×48"),
            (["--at", "1,2,0,3"], "--at"), (["--event", self.draw, "--line", 999], "--line"),
            (["--event", self.draw, "--constant", "nothing"], "nothing"),
            (["--line", 1], "--event"), (["--time", "5"], "--time"),
            (["--time", "9000-9001"], "9000"), (["--text", " "], "--text"),
            (["--text", os.fsdecode(b"\xff")], "UTF-8"),
        ]:
            self.assert_error(cli("note", "add", self.session, "--author", "A", *options,
                                  *([] if "--text" in options else ["--text", "t"]), status=None),
                              word)
        self.assert_error(cli("note", "reply", self.session, "zz", "--text", "t", status=2), "zz")
        self.assert_error(cli("note", "remove", self.session, status=2), "add, list")
        self.assertEqual(self.session.read_bytes(), self.original.read_bytes())

    def test_the_author_is_gits_user(self):
        config = self.folder / "gitconfig"
        config.write_text('[user]\n\tname = "Zoë Example"\n')
        note = query("note", "add", self.session, "--text", "t",
                     env={"GIT_CONFIG_GLOBAL": str(config), "GIT_DIR": str(self.folder)})
        self.assertEqual(note["author"], "Zoë Example")

    def test_a_file_that_cannot_be_written_says_what_to_do(self):
        self.session.chmod(0o444)
        powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
        result = subprocess.run([*powerless, support.CLI, "note", "add", self.session, "--text=t"],
                                capture_output=True, text=True, timeout=300)
        self.assert_error(result, "Cannot write", "copy")

    def test_two_people_merge_their_copies(self):
        first = self.note("add", "--author", "A", "--text", "shared")["id"]
        shutil.copy(self.session, self.other)
        self.note("edit", first[:8], "--author", "A", "--text", "edited by A")
        self.note("resolve", first, "--author", "A")
        self.note("edit", first, "--author", "B", "--text", "edited by B", session=self.other)
        self.note("reply", first, "--author", "B", "--text", "a reply", session=self.other)
        self.assertEqual(query("merge", self.session, self.other),
                         {"runs": 0, "captures": 0, "notes": 2})
        cli("merge", self.other, self.session)

        note, reply = self.note("list")
        self.assertEqual([note, reply], self.note("list", session=self.other))
        self.assertEqual([version["text"] for version in note["versions"]],
                         ["shared", "edited by A", "edited by B"])
        self.assertEqual((note["text"], note["resolved"], reply["parent"]),
                         ("edited by B", True, first))
        self.assertEqual(self.note("list", "--open"), [])
        self.note("reopen", reply["id"], "--author", "A")
        self.assertEqual(len(self.note("list", "--open")), 2)

        before = self.session.read_bytes()
        self.assertIn("already has", cli("merge", self.session, self.other).stdout)
        self.assert_error(cli("merge", self.session, __file__, status=2), "not a Drawscope")
        self.assertEqual(self.session.read_bytes(), before)

    def test_programs_that_share_a_file_do_it_no_harm(self):
        shutil.copy(self.session, self.other)
        self.note("add", "--author", "B", "--text", "other", session=self.other)
        processes = [self.start("note", "add", self.session, "--author", "A", "--text", number)
                     for number in range(6)]
        processes += [self.start("merge", self.session, self.other) for _ in range(2)]
        for process in processes:
            self.assertEqual((process.communicate()[1], process.returncode), ("", 0))
        self.assertEqual(sorted(note["text"] for note in self.note("list")), [*"012345", "other"])
        cli("check", self.session)

    def test_an_extract_has_the_chosen_captures_and_their_notes(self):
        for options in [], ["--capture", 1], ["--capture", 2]:
            note = self.note("add", *options, "--author", "A", "--text", "note")
            self.note("reply", note["id"], "--author", "A", "--text", "reply")
        cli("extract", self.session, "--capture", 2, "-o", self.other)
        self.assertEqual([(note["place"], note["capture"], note["text"])
                          for note in self.note("list", session=self.other)],
                         [("session", None, "note"), ("session", None, "reply"),
                          ("capture", 1, "note"), ("capture", 1, "reply")])
        for command in ["calls"], ["state", "--event", self.draw], ["counters"]:
            self.assertEqual(query(*command, self.other), query(*command, self.session))
        self.assert_error(cli("extract", self.session, "-o", self.other, status=2), "--force")
        self.assert_error(cli("extract", self.session, "-o", self.session, "--force", status=2),
                          "itself")
        self.assert_error(cli("extract", self.session, "-o", "x", "--without", "sound", status=2),
                          "sound")

    def test_none_of_the_withheld_bytes_remain(self):
        pixel = ["pixel", "--event", "last", "--at", "8,8"]
        self.assertEqual(find_secrets(self.session), EVERYTHING)
        for without in *SECRETS, ",".join(SECRETS):
            cli("extract", self.session, "--capture", "1,2", "--without", without, "--force",
                "-o", self.other)
            self.assertEqual(find_secrets(self.other),
                             EVERYTHING.difference(*map(SECRETS.get, without.split(","))), without)
            cli("check", self.other)
            self.assertEqual(query(*pixel, self.other), query(*pixel, self.session))
        self.assertEqual(query("events", self.other), query("events", self.session))
        thumbnails = "SELECT thumbnail FROM capture"
        self.assertEqual(sql(self.other, thumbnails), sql(self.session, thumbnails))
        self.assert_error(cli("image", self.other, "--event", self.draw, "--texture", 0, "-o",
                              self.folder / "x.png", status=2), "left out")

        cli("extract", self.session, "--without", "textures", "--keep-render-targets", "--force",
            "-o", self.other)
        self.assertEqual(find_secrets(self.other), EVERYTHING - {b"SECRET-TEXELS"})

    def test_live_edits_keep_their_history_but_not_their_source(self):
        shader = self.folder / "edited.frag"
        for ending, status in ("SECRET_EDIT = 1;", 2), ("/* SECRET_EDIT */", 0):
            shader.write_text("#version 130\nout vec4 c;\nvoid main() { c = vec4(1); %s }" % ending)
            self.session.unlink()
            self.record("--frames", 3, "--edit-frame", 2, "--edit-shader",
                        f"2:fragment={shader}", "--", *self.loop, "--api", "gl3.0", status=status)
            cli("extract", self.session, "--without", "shaders", "--force", "-o", self.other)
            self.assertTrue(find_secrets(self.session, [b"SECRET_EDIT"]))
            self.assertFalse(find_secrets(self.other, [b"SECRET_EDIT"]))
            self.assertEqual(*([request["outcome"] for request in query("edits", path)["requests"]]
                               for path in (self.session, self.other)))

    def test_text_stays_text(self):
        note = self.note("add", "--event", self.draw, "--author", AUTHOR, "--text", AWKWARD)
        self.note("reply", note["id"], "--author", AUTHOR, "--text", AWKWARD)
        cli("extract", self.session, "-o", self.other)
        self.assertEqual([(note["author"], note["text"])
                          for note in self.note("list", session=self.other)],
                         [(AUTHOR, AWKWARD)] * 2)
        self.assertEqual(sql(self.other, "SELECT author, text FROM notes"), [(AUTHOR, AWKWARD)] * 2)
        for locale in "C", "C.UTF-8":
            listing = cli("note", "list", self.other, env={"LC_ALL": locale}).stdout
            self.assertIn(AWKWARD.splitlines()[0], listing)
            self.assertNotIn("\x1b", listing)

        cli("report", self.other, "-o", self.folder / "page.html")
        page = Page(self.folder / "page.html")
        self.assertEqual(page.texts.count(AUTHOR), 2)
        self.assertEqual(sum(text.startswith(AWKWARD[:-6]) for text in page.texts), 2)
        self.assertFalse({"script", "i"} & {tag for tag, _ in page.tags})

    def assert_self_contained(self, path):
        for tag, attributes in Page(path).tags:
            self.assertNotIn(tag, ("script", "link", "iframe", "object"))
            for name in {"src", "href"} & set(attributes):
                self.assertRegex(attributes[name], "^(data:image/png;base64,|#)")
        self.assertNotIn("url(", path.read_text())

    def test_a_report_shows_the_capture(self):
        path, picture = self.folder / "page.html", self.folder / "final.png"
        for options in ["--at", "8,8"], ["--line", 3], ["--constant", "tint"]:
            self.note("add", "--event", self.draw, *options, "--author", "A", "--text", "seen")
        self.note("add", "--capture", 1, "--author", "A", "--text", "elsewhere")
        cli("report", self.session, "-o", path)
        cli("image", self.session, "--event", "last", "-o", picture)

        page = Page(path)
        self.assert_self_contained(path)
        self.assertEqual(page.images()[0].convert("RGB").tobytes(),
                         Image.open(picture).convert("RGB").tobytes())
        self.assertEqual(page.texts[page.texts.index("Draws") + 1], "3")
        self.assertEqual((page.texts.count("seen"), page.texts.count("elsewhere")), (3, 0))
        self.assertIn("mark", [tag for tag, _ in page.tags])
        for advice in query("advise", self.session):
            self.assertIn(advice["message"], page.texts)
        self.assert_error(cli("report", self.session, "-o", self.session, status=2), "itself")

    def test_a_report_shows_a_comparison(self):
        path, both = self.folder / "page.html", [self.other, f"{self.session}:2"]
        cli("record", "-o", self.other, "--frame", 2, "--", *recording.case("scene"))
        self.note("add", "--author", "A", "--text", "on A", session=self.other)
        self.note("add", "--capture", 2, "--author", AUTHOR, "--text", "on B")
        cli("report", *both, "-o", path)

        page, difference = Page(path), query("diff", *both, status=1)
        self.assert_self_contained(path)
        self.assertEqual([image.size for image in page.images()], [(80, 48)] * 3)
        for title, events in ("Added", difference["added"]), ("Removed", difference["removed"]):
            self.assertEqual(page.texts[page.texts.index(title) + 1], str(len(events)))
        self.assertLessEqual({"on A", "on B", AUTHOR, "Advice on B"}, set(page.texts))
        self.assert_error(cli("report", *both, "-o", self.session, status=2), "itself")


if __name__ == "__main__":
    unittest.main()
