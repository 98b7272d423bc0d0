"""Direct3D programs are captured through Wine's OpenGL back end. Run by `./dev wine`."""

import os
import subprocess
import unittest

from PIL import Image

from support import BUILD, SOURCE, TestCase, cli, query

WINE_ENV = {
    "WINEPREFIX": str(BUILD / "wine-prefix"),
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "WINEDEBUG": "fixme-all",
    "WINE_D3D_CONFIG": "renderer=gl",
}
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
# The red square, each half of the textured one, and the background; from the top left.
PROBES = [(64, 64), (166, 192), (218, 192), (192, 64)]


def wine(*command):
    subprocess.run(command, env={**os.environ, **WINE_ENV}, check=True, timeout=900)


def setUpModule():
    wine("wineboot")


def tearDownModule():
    wine("wineserver", "--wait")


class Direct3DTest(TestCase):
    def probe(self, session, event, upside_down=False):
        path = self.folder / f"{event['event']}.png"
        cli("image", session, "--event", event["event"], "-o", path)
        with Image.open(path) as image:
            self.assertEqual(image.size, (256, 256))
            pixels = image.convert("RGB")
        return [pixels.getpixel((x, 255 - y if upside_down else y)) for x, y in PROBES]

    def check(self, version):
        program, session = self.folder / f"{version}.exe", self.folder / f"{version}.drawscope"
        subprocess.run(["x86_64-w64-mingw32-gcc", "-O2", "-Wall", "-Wextra", "-Werror",
                        "-DCOBJMACROS", "-I", SOURCE, SOURCE / f"tests/wine/{version}.c",
                        "-o", program, f"-l{version}", "-ld3dcompiler", "-ldxguid"], check=True)
        cli("record", "-o", session, "--frame", 3, "--", "wine", program, env=WINE_ENV)
        cli("check", session)

        events = query("events", session)
        draws = [event for event in events if event["kind"] == "draw"]
        self.assertEqual([draw["pixels_changed"] for draw in draws], [64 * 64, 64 * 64])
        # Wine draws into a texture upside down, and turns it over when it presents.
        self.assertEqual(self.probe(session, draws[0], True), [RED, BLUE, BLUE, BLUE])
        self.assertEqual(self.probe(session, draws[1], True), [RED, GREEN, YELLOW, BLUE])
        self.assertEqual(events[-1]["kind"], "present")
        self.assertEqual(self.probe(session, events[-1]), [RED, GREEN, YELLOW, BLUE])

        state = query("state", session, "--event", draws[0]["event"])
        self.assertEqual([shader["stage"] for shader in state["shaders"]], ["vertex", "fragment"])
        self.assertIn([1, 0, 0, 1], [uniform["value"][:4] for uniform in state["uniforms"]])
        texture = self.folder / "texture.png"
        cli("image", session, "--event", draws[1]["event"], "--texture", 0, "-o", texture)
        with Image.open(texture) as image:
            self.assertEqual(list(image.convert("RGB").getdata()), [GREEN, YELLOW])

    def test_direct3d_9(self):
        self.check("d3d9")

    def test_direct3d_10(self):
        self.check("d3d10")

    def test_direct3d_11(self):
        self.check("d3d11")


if __name__ == "__main__":
    unittest.main()
