"""The ``trailkeep`` command, as a real process on a real port."""

import os
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.certificates import self_signed
from tests.unit.server.harness import NEW, PATIENCE, new_id, ok
from trailkeep.cli import main
from trailkeep.settings import Settings


@contextmanager
def serving(*flags):
    command = [Path(sys.executable).with_name("trailkeep"), "serve", "--port", "0", *flags]
    environment = os.environ | {"TRAILKEEP_DISK_RESERVE_MB": "0"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


def test_serve_prints_its_address_and_stops_with_sockets_open(tmp_path, database):
    file, route = tmp_path / "elsewhere" / "wege.db", f"/api/routes/{new_id()}"
    with (
        serving("--data", tmp_path / "data", "--database", database or f"sqlite:///{file}") as (
            process,
            address,
        ),
        httpx.Client(base_url=address, trust_env=False) as browser,
    ):
        ok(browser.post("/api/session"))
        ok(browser.put(route, json={"title": "Mühlenweg 🌾"}, headers=NEW), 201)
        cookie = f"trailkeep_session={browser.cookies['trailkeep_session']}"
        live_url = address.replace("http", "ws") + route + "/live"
        with (
            connect(live_url, origin=address, additional_headers={"Cookie": cookie}, proxy=None) as live,
            socket.create_connection(("127.0.0.1", browser.base_url.port)) as stalled,
        ):
            stalled.sendall(b"PUT /api/me HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
            assert live.recv(PATIENCE) == "changed"
            process.terminate()
            process.wait(PATIENCE)
    assert file.exists() == (not database)


def test_serve_speaks_https_with_a_certificate(tmp_path, database):
    certificate, key = self_signed(tmp_path)
    with serving("--data", tmp_path, "--database", database, "--tls-cert", certificate, "--tls-key", key) as (
        _,
        address,
    ):
        trust = ssl.create_default_context(cafile=certificate)
        answer = httpx.post(f"{address}/api/session", verify=trust, trust_env=False)
    assert address.startswith("https://")
    assert "Secure" in answer.headers["set-cookie"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "achtzig"], "port"),
        (["--database", "nonsense"], "sqlite:///"),
        (["--database", f"sqlite:///{__file__}/wege.db"], "cannot be used"),
        (["--workers", "2"], "needs PostgreSQL"),
        (["--tls-key", "key.pem"], "--tls-cert"),
        (["--tls-cert", "absent.pem"], "certificate"),
        (["--data", __file__], "data folder"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, capsys, flags, cause):
    with pytest.raises(SystemExit):
        main(["serve", "--data", str(tmp_path), *flags])
    assert cause in capsys.readouterr().err


def test_a_flag_wins_over_its_variable_and_an_empty_tile_url_counts():
    environment = {"TRAILKEEP_PORT": "1", "TRAILKEEP_QUOTA_MB": "5", "TRAILKEEP_TILE_URL": ""}
    assert Settings.load(environment, {"port": "2", "host": None}) == Settings(
        port=2, quota_mb=5, tile_url=""
    )
