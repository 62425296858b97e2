"""A real Valkey server on a free loopback port, which keeps its data through a restart."""

import secrets
import socket
import subprocess

PASSWORD_ENV = "TEST_VALKEY_PASSWORD"


class Valkey:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._folder, self.password = folder, secrets.token_hex(8)
        self.settings = {"url": f"redis://127.0.0.1:{self._port}/1", "password_env": PASSWORD_ENV}

    def start(self):
        options = {"bind": "127.0.0.1", "port": self._port, "dir": self._folder, "requirepass": self.password}
        command = ["valkey-server", *(word for name, value in options.items() for word in (f"--{name}", str(value)))]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept connections" in line for line in self.process.stdout), "Valkey did not start"
        return self

    def stop(self, *exception):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()

    __enter__, __exit__ = start, stop
