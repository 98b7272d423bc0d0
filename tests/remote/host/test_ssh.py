"""Logging in to a real sshd: the configuration, each kind of authentication, and host keys."""

import contextlib
import os
import pty
import subprocess
import termios

import support
import targets
from support import sshd
from targets import key

PAM = ["UsePAM yes", "PubkeyAuthentication no"]
LIBRARY, SYSTEM = ["libssh2"], ["libssh2", "OpenSSH"]


class Terminal:
    """Runs `ps` on a terminal of its own."""

    def __init__(self, test):
        self.test, self.shown, self.unread = test, "", ""
        self.fd, device = pty.openpty()
        test.addCleanup(os.close, self.fd)
        self.process = test.enterContext(subprocess.Popen(
            ["setsid", "--ctty", support.CLI, "ps", "--ssh-config", test.config, "ssh://board"],
            stdin=device, stdout=device, stderr=device))
        test.addCleanup(self.process.kill)
        os.close(device)

    def read(self):
        text = os.read(self.fd, 4096).decode(errors="replace")
        self.shown += text
        self.unread += text

    def answer(self, question, text):
        try:
            while question not in self.unread:
                self.read()
        except OSError:
            self.test.fail(f"“{question}” was not asked: {self.shown}")
        self.unread = self.unread.partition(question)[2]
        os.write(self.fd, text.encode() + b"\n")
        return self

    def end(self, status=0):
        with contextlib.suppress(OSError):
            while True:
                self.read()
        self.test.assertEqual(self.process.wait(), status, self.shown)
        self.test.assertTrue(termios.tcgetattr(self.fd)[3] & termios.ECHO)
        for secret in sshd.PASSWORD, sshd.PASSPHRASE:
            self.test.assertNotIn(secret, self.shown)
        return self.shown


class LoginTest(targets.TestCase):
    def test_captures_through_libssh2_and_sftp(self):
        server = self.serve("RekeyLimit 1M")
        self.configure(server.port)
        self.assert_same_pixels_as_locally()
        result = self.assert_same_pixels_as_locally(targets.DEMO)
        self.assertEqual(result["runs"][0]["target"], "ssh://board")
        self.assertEqual(server.clients(), LIBRARY * 2)
        [agent] = self.remote_registry.iterdir()
        self.assertEqual(agent.read_bytes(), support.AGENT.read_bytes())
        self.assertEqual(server.transfers.read_text().count(f"written {agent.stat().st_size}"), 1)

    def test_rsa_falls_back_to_the_system_client(self):
        server = self.serve("UsePAM yes", "PasswordAuthentication yes", accepts=["rsa"])
        self.configure(server.port, identity="rsa")
        self.assert_same_pixels_as_locally()
        self.assertEqual(server.clients(), SYSTEM)
        self.assertIn(f"written {support.AGENT.stat().st_size}", server.transfers.read_text())
        self.assertNotIn("Password", Terminal(self).end())
        targets.wait_for(lambda: not list(targets.shared.glob("drawscope-*")))

    def test_a_hardened_server_with_no_sftp_or_forwarding(self):
        server = self.serve("MACs hmac-sha2-512-etm@openssh.com", "Ciphers aes256-ctr",
                            "DisableForwarding yes", "Subsystem sftp /bin/false",
                            host_keys=["rsa"])
        self.configure(server.port, known="rsa")
        self.assert_same_pixels_as_locally()
        self.assertEqual(server.clients(), SYSTEM)

    def test_captures_through_two_jump_hosts(self):
        outer, inner, server = self.serve(), self.serve(accepts=["rsa"]), self.serve()
        self.configure(outer.port, alias="outer")
        # `ssh` takes this name, as it does an IPv6 address, anywhere but in a URI.
        self.configure(inner.port, alias="_inner", identity="rsa")
        self.configure(server.port, "ProxyJump outer,_inner")
        self.assert_same_pixels_as_locally()
        self.assertEqual([each.clients() for each in (outer, inner, server)],
                         [["OpenSSH"], ["OpenSSH"], LIBRARY])

    def test_the_address_overrides_the_configuration(self):
        server = self.serve()
        home = targets.shared / "home"
        (home / "127.0.0.1-key").write_bytes(key("ed25519").read_bytes())
        self.configure(server.port, "Port 1", "User nobody", "IdentityFile ~/%h-key", identity=None)
        self.assert_error(self.ps(status=None), "ssh://board", "refused")
        self.assertEqual(self.ps(f"ssh://{sshd.USER}@board:{server.port}").stdout.strip(), "[]")
        self.assertEqual(server.clients(), LIBRARY)

    def test_asks_for_the_passphrase_of_the_key_that_is_wanted(self):
        server = self.serve(accepts=["ed25519-locked"])
        self.configure(server.port, f"IdentityFile {key('ecdsa-locked')}",
                       identity="ed25519-locked")
        shown = Terminal(self).answer("ed25519-locked”: ", sshd.PASSPHRASE).end()
        self.assertNotIn("ecdsa", shown)
        self.assertEqual(server.clients(), LIBRARY)

        Terminal(self).answer("”: ", "mistyped").answer("': ", sshd.PASSPHRASE).end()
        self.assertIn("cancelled", Terminal(self).answer("”: ", "\x03").end(status=2))
        self.assert_error(self.ps(status=None), "Permission denied", "no terminal")

        askpass = self.script(f"echo '{sshd.PASSPHRASE}'")
        self.assert_same_pixels_as_locally(env={"SSH_ASKPASS": str(askpass)})
        self.assertNotIn(sshd.PASSPHRASE.encode(), self.session.read_bytes())

    def test_uses_the_ssh_agent(self):
        server = self.serve(accepts=["ecdsa"])
        self.configure(server.port, identity=None)
        environment = {"SSH_AUTH_SOCK": str(targets.shared / "agent")}
        agent = self.enterContext(subprocess.Popen(
            ["ssh-agent", "-D", "-a", environment["SSH_AUTH_SOCK"]], stdout=subprocess.PIPE))
        self.addCleanup(agent.terminate)
        agent.stdout.readline()
        subprocess.run(["ssh-add", "-q", key("ed25519"), key("ecdsa")], check=True,
                       env={**os.environ, **environment})
        self.ps(env=environment)
        self.assertEqual(server.clients(), LIBRARY)

    def test_asks_for_a_password(self):
        server = self.serve(*PAM, "PasswordAuthentication yes")
        self.configure(server.port)
        Terminal(self).answer("Password for tester@127.0.0.1: ", sshd.PASSWORD).end()
        self.assertEqual(server.clients(), LIBRARY)
        Terminal(self).answer("0.1: ", "mistyped").answer("password: ", sshd.PASSWORD).end()

    def test_answers_keyboard_interactive_after_a_key(self):
        server = self.serve("UsePAM yes", "KbdInteractiveAuthentication yes",
                            "AuthenticationMethods publickey,keyboard-interactive")
        self.configure(server.port)
        Terminal(self).answer("Password: ", sshd.PASSWORD).end()
        self.assertEqual(server.clients(), LIBRARY)


class HostKeyTest(targets.TestCase):
    """The subclass repeats each test with the system's client."""

    lines = []

    def setUp(self):
        super().setUp()
        self.server = self.serve(host_keys=["ecdsa", "ed25519-host"])
        self.name = f"[127.0.0.1]:{self.server.port}"

    def assert_refused(self, word):
        before = self.known_hosts.read_bytes()
        self.assert_error(self.ps(status=None), "host key", word)
        self.assertEqual(self.known_hosts.read_bytes(), before)
        self.assertNotIn("Starting session", self.server.log.read_text())

    def test_an_unknown_key_asks_with_its_fingerprint(self):
        self.configure(self.server.port, *self.lines, "HashKnownHosts yes", "UpdateHostKeys no",
                       known=None)
        self.known_hosts.write_text("# kept\nmalformed" + "\n" * len(self.lines))
        fingerprint = subprocess.check_output(["ssh-keygen", "-lf", key("ed25519-host")],
                                              text=True).split()[1]
        self.assert_refused("no terminal")
        self.assertIn(fingerprint, Terminal(self).answer("(yes/no) ", "no").end(status=2))
        self.assertEqual(self.known_hosts.read_text().strip(), "# kept\nmalformed")

        Terminal(self).answer("(yes/no) ", "yes").end()
        self.assertTrue(self.known_hosts.read_text().startswith("# kept\nmalformed\n|1|"))
        self.ps()

    def test_a_changed_key_is_refused(self):
        self.configure(self.server.port, *self.lines, "StrictHostKeyChecking no", known="ed25519")
        with self.known_hosts.open("a") as file:
            print("127.0.0.1", sshd.public(key("ed25519-host")), file=file)
        self.assert_refused("changed")

    def test_a_revoked_key_is_refused(self):
        self.configure(self.server.port, *self.lines)
        with self.known_hosts.open("a") as file:
            print("@revoked *", sshd.public(key("ed25519-host")), file=file)
        self.assert_refused("revoked")

    def test_takes_the_type_of_key_that_is_known(self):
        self.configure(self.server.port, *self.lines, "UpdateHostKeys no", known=None)
        for name in "ecdsa", "ed25519-host":
            self.known_hosts.write_text(f"malformed\n[127.0.0.*]:* {sshd.public(key(name))}\n")
            self.ps()
        self.assertEqual(self.server.clients(), ["OpenSSH" if self.lines else "libssh2"] * 2)

    def test_a_changed_key_of_a_jump_host_is_refused(self):
        jump = self.serve()
        self.configure(jump.port, alias="jump", known="ed25519")
        self.configure(self.server.port, *self.lines, "ProxyJump jump")
        self.assert_refused("changed")


class SystemHostKeyTest(HostKeyTest):
    lines = ["PreferredAuthentications publickey"]


if __name__ == "__main__":
    targets.main()
