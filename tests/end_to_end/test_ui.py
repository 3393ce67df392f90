import json
import socket
import subprocess
import time
import urllib.request

QUERY = {"query": "{ assetNodes { id } instance { daemonHealth { allDaemonStatuses { healthy } } } }"}


def test_the_ui_serves_the_graph_with_its_daemon_on_loopback(commands, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/graphql", json.dumps(QUERY).encode(), {"Content-Type": "application/json"}
    )
    no_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assets, daemons = [], []
    with subprocess.Popen(commands.line("tamilbench", "ui", "--home", tmp_path, "--port", port)) as server:
        try:
            deadline = time.monotonic() + 120
            while not (assets and any(daemons)) and time.monotonic() < deadline and server.poll() is None:
                time.sleep(1)
                try:
                    found = json.load(no_proxy.open(request, timeout=30))["data"]
                except OSError:
                    continue
                assets = found["assetNodes"]
                daemons = [
                    status["healthy"] for status in found["instance"]["daemonHealth"]["allDaemonStatuses"]
                ]
        finally:
            server.terminate()
    assert any("table_6" in asset["id"] for asset in assets) and any(daemons)
