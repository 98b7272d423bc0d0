"""The agent as a GLES layer, behind a loader that follows Android's."""

import os
import pathlib
import re
import socket
import struct
import subprocess
import unittest

import support
from support import adb, network
from support.desktop import stop, wait_for

# Bionic has these at API level 29. Look a new one up in its libc.map.txt before adding it.
BIONIC = set("""
    abort accept4 access atexit bind bsearch calloc clock_getres clock_gettime clock_nanosleep close
    closedir dl_iterate_phdr dladdr dlclose dlerror dlopen dlsym dprintf epoll_pwait epoll_wait
    environ
    eventfd eventfd_read eventfd_write fcntl free fstat geteuid getpid getrandom getsockopt gettid
    gettimeofday ioctl isalnum isalpha isdigit isspace kill listen malloc memchr memcmp memcpy
    memmem memmove memrchr memset mmap mprotect munmap nanosleep open opendir poll ppoll pread
    process_vm_readv pselect pthread_atfork pthread_cond_broadcast pthread_cond_destroy
    pthread_cond_init pthread_cond_signal pthread_cond_timedwait pthread_cond_wait
    pthread_condattr_init pthread_condattr_setclock pthread_create pthread_detach pthread_equal
        pthread_getcpuclockid posix_memalign

    pthread_mutex_init pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_trylock
    pthread_mutex_unlock pthread_once pthread_self pthread_setname_np pthread_sigmask qsort raise
    read readdir readlink realloc recv sched_yield select sem_timedwait send setsockopt shutdown
    sigaction sigfillset signal sleep snprintf socket stpcpy strcasecmp strcat strchr strcmp strcpy
    strcspn strdup strerror strlen strncasecmp strncmp strncpy strndup strnlen strpbrk strrchr
    strsignal strspn strstr strtod strtol syscall sysconf time timerfd_settime timespec_get uname
    usleep vsnprintf write
""".split())


def symbols(option):
    listing = subprocess.run(["nm", "--dynamic", option, adb.LAYER], capture_output=True, text=True,
                             check=True).stdout
    return {name for kind, name in re.findall(r"(\w) ([^@\s]+)\S*$", listing, re.M) if kind != "w"}


def greet(port, uid):
    """What the layer answers when that user says hello in an unknown version."""
    with socket.socket(socket.AF_UNIX) as peer:
        os.seteuid(uid)
        try:
            peer.connect(f"\0drawscope-{port}")
        finally:
            os.seteuid(0)
        try:
            peer.sendall(struct.pack("<8sI", b"DRAWSCOP", 0))
            return peer.recv(4096, socket.MSG_WAITALL)
        except ConnectionError:
            return b""


class LayerTest(support.TestCase):
    def start_app(self):
        env = {**os.environ, "LD_PRELOAD": str(adb.LOADER), "ANDROID_LAYER": str(adb.LAYER),
               "DRAWSCOPE_RUNTIME_DIR": str(self.folder / "agents")}
        app = subprocess.Popen(["com.example.game", "--offscreen", "--size", "32x32"], env=env,
                               executable=support.DEMO)
        self.addCleanup(stop, app)

    def wait_for_socket(self, port):
        wait_for(lambda: re.search(f" 00010000 .* @drawscope-{port}$",
                                   pathlib.Path("/proc/net/unix").read_text(), re.M), "the socket")

    def test_exports_only_its_entry_points(self):
        self.assertEqual(symbols("--defined-only"), {
            "AndroidGLESLayer_GetProcAddress", "AndroidGLESLayer_Initialize", "drawscope_get_api"})

    @support.unsanitized("a sanitized build calls other functions")
    def test_calls_only_what_bionic_has(self):
        # Glibc's headers turn some calls into others: open64, __errno_location.
        called = {name.removesuffix("64") for name in symbols("--undefined-only")
                  if not name.startswith("__")}
        self.assertIn("pthread_create", called)
        self.assertEqual(called - BIONIC, set())

    def test_each_process_takes_an_abstract_socket_and_nothing_else(self):
        for port in 7876, 7877:
            self.start_app()
            self.wait_for_socket(port)
        self.assertFalse(network.is_listening(7876))
        self.assertFalse((self.folder / "agents").exists())

    @unittest.skipUnless(os.geteuid() == 0, "only root can be another user")
    def test_answers_adbd_and_not_another_app(self):
        self.start_app()
        self.wait_for_socket(7876)
        self.assertEqual(greet(7876, uid=10123), b"")
        self.assertEqual(greet(7876, uid=2000)[:8], b"DRAWSCOP")


if __name__ == "__main__":
    network.enter()
    unittest.main()
