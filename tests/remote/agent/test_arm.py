"""The cross-built agents, under qemu-user with Debian's Mesa for that architecture."""

import subprocess
import unittest

import test_loading
from recording import Test, for_each
from support import BUILD, SOURCE

MACHINES = {"aarch64": ("aarch64-linux-gnu", "qemu-aarch64"),
            "armhf": ("arm-linux-gnueabihf", "qemu-arm")}
SOURCES = SOURCE / "tests/programs/loading"


class Arm(Test):
    def compile(self, architecture, name, *options):
        triplet = MACHINES[architecture][0]
        sysroot = BUILD / "cross" / architecture / "sysroot"
        self.assertTrue(sysroot.is_dir(), "./dev test makes the cross builds")
        libraries = f"{sysroot}/usr/lib/{triplet}"
        subprocess.run([f"{triplet}-gcc", "-D_GNU_SOURCE", f"-I{SOURCE}", f"-L{libraries}",
                        f"-Wl,-rpath-link={libraries}:{sysroot}/lib/{triplet}",
                        "-o", self.folder / name, "scene.c", "scene-egl.c", *options],
                       cwd=SOURCES, check=True)
        return self.folder / name

    def check_scene(self, architecture, *command):
        triplet, qemu = MACHINES[architecture]
        cross = BUILD / "cross" / architecture
        sysroot = cross / "sysroot"
        session = self.record_program(
            [qemu, "-E", f"LD_PRELOAD={cross}/remote/agent/libdrawscope-agent.so",
             "-E", f"LD_LIBRARY_PATH={sysroot}/usr/lib/{triplet}:{sysroot}/lib/{triplet}",
             next(sysroot.glob(f"lib/{triplet}/ld-linux*")), *command], "--frame", 2,
            env={"GALLIUM_DRIVER": "softpipe", "DRAW_USE_LLVM": "false",
                 "LIBGL_DRIVERS_PATH": f"{sysroot}/usr/lib/{triplet}/dri",
                 "__EGL_VENDOR_LIBRARY_DIRS": f"{sysroot}/usr/share/glvnd/egl_vendor.d"})
        self.assertEqual(session.facts("pixels"), ["255 255 255"])
        self.assertEqual([event["kind"] for event in session.events],
                         ["clear", "draw", "draw", "draw", "present"])
        self.assertPaintsCells(session, 3)
        self.assertEqual(session.uniforms(session.draws[2]), {"tint": [0, 0, 1, 1]})
        self.assertEqual(session.draws_per_frame(), [3, 3])

    @for_each(*MACHINES)
    def test_linked(self, architecture):
        self.check_scene(architecture, self.compile(
            architecture, "linked", "linked.c", "-DSCENE=scene_on_egl", "-l:libEGL.so.1",
            "-l:libGLESv2.so.2"))

    @for_each(*MACHINES)
    def test_opened(self, architecture):
        program = self.compile(architecture, "opened", "opened.c", "pointers.c", "scene-glx.c",
                               "-DTHROUGH_POINTERS", "-l:libX11.so.6")
        self.check_scene(architecture, program, "libEGL.so.1", "libGLESv2.so.2")

    @for_each(*MACHINES)
    def test_neon_gives_the_portable_bytes(self, architecture):
        triplet, qemu = MACHINES[architecture]
        subprocess.run([f"{triplet}-gcc", "-O2", "-static", f"-I{SOURCE}", "-o", "kernels",
                        SOURCE / "tests/model/codec/test-kernels.c",
                        SOURCE / "model/codec/ds-buffer.c", SOURCE / "model/codec/ds-tile.c",
                        *SOURCE.glob("model/codec/kernels/*.c")], cwd=self.folder, check=True)
        self.assertEqual(subprocess.check_output([qemu, "kernels"], cwd=self.folder, text=True),
                         "portable\nNEON\n")


class Aarch64Library(test_loading.Library):
    path = BUILD / "cross/aarch64/remote/agent/libdrawscope-agent.so"


class ArmhfLibrary(test_loading.Library):
    path = BUILD / "cross/armhf/remote/agent/libdrawscope-agent.so"


if __name__ == "__main__":
    unittest.main()
