"""Launching and attaching on another machine, over SSH and TCP."""

import json
import shlex
import signal
import socket
import struct
import threading

import targets
from support import cli, query, unsanitized
from targets import case, is_alive, wait_for

EM_386, EM_ARM, EM_AARCH64 = 3, 40, 183
TOKEN = {"DRAWSCOPE_TOKEN": "the token"}


class ShellTest(targets.TestCase):
    def setUp(self):
        super().setUp()
        self.configure(self.serve("Subsystem sftp /nowhere").port)

    def test_arguments_environment_and_output_arrive_as_they_are(self):
        (targets.shared / "home/a 'folder").mkdir(exist_ok=True)
        words = ["", "two words", "it's", '"$HOME" `id` $(id); *', "line\nbreak\\", "-é", "~/x"]
        script = self.script('printf "<%s>" "$@" "$PWD" "$ODD" "$WAYLAND_DISPLAY"\n'
                             f"printf 'a\\000b\\n' >&2\nexec {shlex.join(map(str, self.loop))} >&2")
        result = self.record(*self.board, "--frames", 2, "--directory", "~/a 'folder",
                             "--env", "ODD=" + "".join(words), "--display", "it's; $x",
                             "--", script, *words)
        expected = [*words, targets.shared / "home/a 'folder", "".join(words), "it's; $x"]
        self.assertTrue(result.stdout.startswith("".join(f"<{word}>" for word in expected)),
                        result.stdout)
        self.assertIn("a\0b\n", result.stderr)
        self.assertIn("<two words>", cli("log", self.session).stdout)

    def foreign_program(self, machine):
        path = self.folder / "foreign"
        path.write_bytes(b"\x7fELF\1\1\1".ljust(18, b"\0") + struct.pack("<H", machine))
        path.chmod(0o700)
        return path

    @unsanitized("a sanitized build has no cross-built agents")
    def test_uploads_the_agent_of_the_programs_architecture(self):
        for machine in EM_ARM, EM_AARCH64:
            self.record(*self.board, "--", self.foreign_program(machine), status=2)
            [agent] = self.remote_registry.glob("*.so")
            self.assertEqual(struct.unpack_from("<H", agent.read_bytes(), 18), (machine,))
            agent.unlink()

    def test_names_why_a_launch_fails(self):
        for arguments, words in [
            (["--", "no such"], ["“no such” was not found at ssh://board"]),
            (["--", self.config], ["not an executable"]),
            (["--directory", "/nowhere", "--", "true"], ["“/nowhere” was not found"]),
            (["--env", "A-B=1", "--", "true"], ["“A-B”"]),
            (["--", self.foreign_program(EM_386)], ["i686"]),
            (["--", "sh", "-c", "exit 3"], ["status 3", "never used OpenGL"]),
            (["--pid", 4000000], ["no process 4000000"]),
        ]:
            self.assert_error(self.record(*self.board, *arguments, status=None), *words)
        self.assertEqual(self.sessions(), [])

    def test_a_crash_keeps_the_capture_and_leaves_nothing_behind(self):
        result = self.record(*self.board, "--frame", 2, "--", *case("crash"), status=None)
        self.assert_error(result, "crashed with signal 11")
        [capture] = self.info()["captures"]
        self.assertEqual((capture["complete"], capture["events"] > 0), (False, True))
        self.assertEqual([path.suffix for path in self.remote_registry.iterdir()], [".so"])

    def test_ctrl_c_ends_every_process_of_the_launch(self):
        script = self.script(f"{shlex.join(map(str, self.loop))} &\n" * 2 + "wait")
        recorder = self.start("record", "-o", self.session, *self.board, "--", script)
        pids = [self.ready_pid(recorder) for _ in range(2)]
        wait_for(lambda: self.stored("SELECT count(*) = 2 FROM runs"))
        recorder.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(recorder).returncode, 0)
        # The kernel may still be taking them down. Left alone, they would draw for ever.
        wait_for(lambda: not any(map(is_alive, pids)))

    def test_lists_and_attaches(self):
        program, listed = self.run_on_target(*self.loop)
        self.assertEqual(json.loads(self.ps().stdout), [listed])
        self.assertRegex(listed["api"], r"^OpenGL( ES)? \d\.\d$")
        self.record(*self.board, "--pid", program.pid, "--frame", 1, "--frames", 1)
        self.assertTrue(self.info()["captures"][0]["complete"])
        self.assertIsNone(program.poll())


class TcpTest(targets.TestCase):
    def test_finds_and_captures_programs_with_the_token(self):
        self.run_on_target(*self.loop, token="another's")
        _, listed = self.run_on_target(*self.loop, token=TOKEN["DRAWSCOPE_TOKEN"])
        self.assertEqual(query("ps", "tcp://localhost", env=TOKEN), [listed])

        forwarded = self.cable_to(listed["port"])
        forwarded.rate = 100_000
        for where in ([f"tcp://127.0.0.1:{forwarded.port}"],
                      ["tcp://127.0.0.1", "--pid", listed["pid"]]):
            self.record("--force", "--target", *where, "--frame", 2, "--frames", 2, env=TOKEN)
            self.assertEqual(targets.pixels(self.session), targets.local_pixels(*self.loop))

        self.assert_error(cli("ps", "tcp://127.0.0.1", status=None), "token")
        for arguments in ["ps", "tcp://127.0.0.1"], [
                "record", "--force", "-o", self.session, "--target", "tcp://127.0.0.1", "--pid", 1]:
            self.assert_error(cli(*arguments, env={"DRAWSCOPE_TOKEN": "x"}, status=None), "token")
        self.assert_error(self.record("--force", "--target", "tcp://127.0.0.1", "--", "true",
                                      env=TOKEN, status=None), "drawscope-cli run")
        self.assert_error(cli("ps", "tcp://127.0.0.1:9", env=TOKEN, status=None), "refused")

    def test_a_peer_without_the_token_learns_nothing_and_blocks_nobody(self):
        program, listed = self.run_on_target(*self.loop, token=TOKEN["DRAWSCOPE_TOKEN"])
        address = ("127.0.0.1", listed["port"])
        with socket.create_connection(address) as stranger:
            stranger.sendall(struct.pack("<8sII128sII", b"DRAWSCOP", 1, 1, b"the toke", 0, 0))
            answer = stranger.makefile("rb").read()
        self.assertEqual(answer.rstrip(b"\0"), b"DRAWSCOP\1\0\0\0\2")

        for count in range(50):
            self.enterContext(socket.create_connection(address)).sendall(b"DRAWSCOP"[:count])
        self.record("--target", "tcp://127.0.0.1", "--frame", 1, "--frames", 1, env=TOKEN)
        self.assertEqual(self.info()["runs"][0]["pid"], program.pid)

    def test_another_service_is_not_given_the_token(self):
        heard = []

        def answer():
            with listener.accept()[0] as host:
                heard.append(host.recv(152, socket.MSG_WAITALL))
                host.sendall(b"HTTP/1.1 400 Bad Request".ljust(200))
                host.shutdown(socket.SHUT_WR)

        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        threading.Thread(target=answer, daemon=True).start()
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
        self.assert_error(cli("ps", address, env=TOKEN, status=None), "not an agent")
        self.assertEqual([hello[16:144] for hello in heard], [bytes(128)])
        listener.setblocking(False)
        self.assertRaises(BlockingIOError, listener.accept)

    def test_another_version_says_which_side_to_update(self):
        def answer(listener, version):
            for _ in range(2):
                with listener.accept()[0] as host:
                    host.recv(4096)
                    host.sendall(struct.pack("<8sII", b"DRAWSCOP", version, 1))

        for version, advice in (2, "update Drawscope"), (0, "update the agent"):
            listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
            threading.Thread(target=answer, args=(listener, version), daemon=True).start()
            address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
            self.assertIn(advice, query("ps", address, env=TOKEN)[0]["problem"])
            self.assert_error(self.record("--target", address, env=TOKEN, status=None), advice)


if __name__ == "__main__":
    targets.main()
