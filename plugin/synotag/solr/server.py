"""The private Solr: one node, on loopback only, with its data in one folder."""

import json
import os
import random
import re
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from synotag.core.errors import InputError, SolrError
from synotag.core.settings import Settings
from synotag.solr.install import installation

DEFAULT_PORT = 8983
BESIDE = 1000  # Solr's stop port is this far below its own, and ZooKeeper's this far above
PATIENCE, LOADING_PATIENCE = 180, 30  # seconds


class PrivateSolr:
    """A home keeps its port, because Solr's cloud state names the node after it."""

    def __init__(self, home: Path, port: int | None = None) -> None:
        self.home = home.absolute()
        self._record = self.home / "synotag-server.json"
        known = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        self.port: int = port or known.get("port", DEFAULT_PORT)
        self._stop_key: str = known.get("stop_key", secrets.token_hex(16))
        if known.get("port", self.port) != self.port:
            raise InputError(
                f"The Solr in {self.home} belongs to port {known['port']}. Use that port, or name "
                "another --home."
            )

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}/solr"

    def is_running(self) -> bool:
        return self._command("status").strip() == b"OK"

    def start(self, settings: Settings, cloud: bool = True) -> None:
        """Returns once Solr answers. It goes on running after this process has ended."""
        if self.is_running():
            return
        for port in _ports(self.port):
            if _is_taken(port):
                raise SolrError(
                    f"Port {port} is in use, and a Solr on port {self.port} needs it. Choose "
                    "another with --port."
                )
        process = self._launch(settings, cloud)
        try:
            if not _wait_until(lambda: process.poll() is not None or self._answers()):
                raise SolrError(f"Solr did not start in {PATIENCE} s. See {self.home / 'logs'}.")
            if process.poll() is not None:
                console = self.home / "logs/console.log"
                last = console.read_text(errors="replace").strip().rpartition("\n")[2]
                raise SolrError(f"Solr stopped while starting: {last} (more in {console}).")
            _wait_until(self._collections_answer, LOADING_PATIENCE)  # a broken one never does
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise

    def stop(self) -> bool:
        """Whether it was running. No other Solr knows this home's key, so none can be stopped."""
        if not self.is_running():
            return False
        self._command("stop")
        if not _wait_until(lambda: not any(map(_is_taken, _ports(self.port)))):
            raise SolrError(f"Solr did not stop in {PATIENCE} s. See {self.home / 'logs'}.")
        return True

    def _launch(self, settings: Settings, cloud: bool) -> subprocess.Popen[bytes]:
        programs = installation(settings)
        (self.home / "logs").mkdir(parents=True, exist_ok=True)
        self._record.touch(mode=0o600)
        self._record.write_text(json.dumps({"port": self.port, "stop_key": self._stop_key}))
        note = _home_note(self.port, settings)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(self.home))
        # Settings meant for another Solr could expose this one, or join it to a real cluster.
        (self.home / "solr.in.sh").touch()
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "SOLR_JAVA_HOME" or not name.startswith(("SOLR_", "ZK_", "STOP_"))
        }
        own = {
            "SOLR_INCLUDE": str(self.home / "solr.in.sh"),
            "SOLR_LOGS_DIR": str(self.home / "logs"),
            "SOLR_PID_DIR": str(self.home / "logs"),
            "SOLR_ULIMIT_CHECKS": "false",
            "STOP_KEY": self._stop_key,
        }
        script = (programs.solr / "bin/solr").resolve()
        command = [script, "start", "-f", "--force", "-p", str(self.port)]
        command += ["-m", settings.solr_memory, "--solr-home", self.home]
        cloud_by_default = b"--cloud" not in script.read_bytes()  # Solr 10 dropped that flag
        if cloud != cloud_by_default:
            command.append("-c" if cloud else "--user-managed")
        with (self.home / "logs/console.log").open("wb") as console:
            return subprocess.Popen(
                command,  # type: ignore[arg-type]
                env=inherited | programs.environment | own,
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
                start_new_session=True,
            )

    def _answers(self) -> bool:
        return self._serves("admin/info/health") and self.is_running()

    def _collections_answer(self) -> bool:
        """They load a moment after the node itself."""
        texts = (file.read_text(errors="replace") for file in self.home.glob("*/core.properties"))
        names = {name for text in texts for name in re.findall(r"(?m)^collection=(.+)", text)}
        return all(self._serves(f"{name}/select?q=*:*&rows=0") for name in names)

    def _serves(self, path: str) -> bool:
        """Any reply will do, a refusal of plain HTTP too, except one that may mean "not yet"."""
        reply = _exchange(self.port, f"GET /solr/{path} HTTP/1.0\r\n\r\n")
        return bool(reply) and not re.match(rb"HTTP/\S+ (404|5)", reply)

    def _command(self, command: str) -> bytes:
        return _exchange(self.port - BESIDE, f"{self._stop_key}\r\n{command}\r\n")


def default_home(port: int | None) -> Path:
    return user_data_path("synotag") / f"solr-{port or DEFAULT_PORT}"


def home_of(port: int | None, settings: Settings) -> Path:
    """The home that was last started on the port."""
    note = _home_note(port or DEFAULT_PORT, settings)
    return Path(os.fsdecode(note.read_bytes())) if note.exists() else default_home(port)


def _home_note(port: int, settings: Settings) -> Path:
    return settings.cache_folder / "homes" / str(port)


def free_port() -> int:
    """Below the range that the system hands to outgoing connections."""
    candidates = random.SystemRandom().sample(range(20_000, 30_000), 100)
    return next(port for port in candidates if not any(map(_is_taken, _ports(port))))


def _ports(port: int) -> tuple[int, ...]:
    return port, port - BESIDE, port + BESIDE


def _is_taken(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False


def _exchange(port: int, message: str) -> bytes:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=10) as channel:
        channel.sendall(message.encode())
        return channel.recv(1024)
    return b""


def _wait_until(condition: Callable[[], bool], seconds: float = PATIENCE) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
