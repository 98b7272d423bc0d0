"""Real SSH servers in a private network, and an account of their own for the test's user."""

import os
import pathlib
import pwd
import subprocess

from support import network

USER = "tester"
PASSWORD = "pa55 'w$rd\\"
PASSPHRASE = "open sesame"


def make_key(path, *options, passphrase=""):
    subprocess.run(["ssh-keygen", "-q", "-N", passphrase, "-f", path, *options], check=True)
    return path


def public(key):
    """The type and the key, as known_hosts has them."""
    return " ".join(pathlib.Path(f"{key}.pub").read_text().split()[:2])


def make_account(folder):
    """Shows this script's processes a user whose home is in `folder`, and returns that home.

    `ssh` and `sshd` take the home folder from /etc/passwd, so neither can reach the real one.
    """
    home, pam = folder / "home", folder / "pam.d"
    home.mkdir()
    (folder / "passwd").write_text(f"{USER}:x:{os.getuid()}:{os.getgid()}::{home}:/bin/sh\n"
                                   "sshd:*:65533:65533::/run/sshd:/bin/false\n")
    network.cover("/etc/passwd", folder / "passwd")
    if pwd.getpwuid(os.getuid()).pw_dir != str(home):
        raise AssertionError("accounts do not come from /etc/passwd here")
    if os.getuid() == 0 and not os.path.isdir("/run/sshd"):
        (folder / "run/sshd").mkdir(0o755, parents=True)
        network.cover("/run", folder / "run")

    pam.mkdir()
    (folder / "password").write_text(PASSWORD)
    (folder / "check").write_text(f"#!/bin/sh\ntr -d '\\000' | cmp -s - '{folder}/password'\n")
    (folder / "check").chmod(0o700)
    (pam / "sshd").write_text(f"auth requisite pam_exec.so quiet expose_authtok {folder}/check\n"
                              + "".join(f"{step} required pam_permit.so\n"
                                        for step in ("auth", "account", "session")))
    network.cover("/etc/pam.d", pam)

    for name in ("SSH_AUTH_SOCK", "SSH_ASKPASS", "SSH_ASKPASS_REQUIRE"):
        os.environ.pop(name, None)
    os.environ.update(HOME=str(home), XDG_RUNTIME_DIR=str(folder), SHELL="/bin/sh")
    return home


class Server:
    """An sshd on loopback. `settings` are lines of sshd_config, and override the defaults."""

    def __init__(self, folder, port, settings):
        network.require()
        self.port = port
        self.log = folder / f"sshd-{port}.log"
        self.transfers = folder / f"sftp-{port}.log"
        config = folder / f"sshd-{port}.conf"
        sftp = [] if any(line.startswith("Subsystem") for line in settings) else [
            f"Subsystem sftp /usr/lib/openssh/sftp-server -e -l INFO 2>>{self.transfers}"]
        config.write_text("\n".join([
            *settings, *sftp, f"ListenAddress 127.0.0.1:{port}", "PidFile none", "StrictModes no",
            "PermitRootLogin yes", "PasswordAuthentication no", "KbdInteractiveAuthentication no",
            "KexAlgorithms curve25519-sha256", "LogLevel DEBUG1", ""]))
        self.process = subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", config, "-E", self.log])
        network.wait_for_port(port, self.process)

    def clients(self):
        """The software of each client so far: "libssh2" or "OpenSSH"."""
        marker = "remote software version "
        return [line.partition(marker)[2].split("_")[0]
                for line in self.log.read_text(errors="replace").splitlines() if marker in line]

    def stop(self):
        self.process.terminate()
        self.process.wait()
