"""A clean environment and working folder, and one loopback server that stands in for Discord and a model server."""

import json
import logging
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import discord
import pytest

from bot.settings import Settings

TOKEN = "right.token.0123456789"
KEY = "sk-right-0123456789"
APPLICATION_ID = 4242
USER = {"id": "77", "username": "Keeper", "discriminator": "0", "avatar": None}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/discord/"):
            self.as_discord()
        elif self.path == "/v1/models":
            self.send(200, {"data": [{"id": "teller", "max_model_len": self.server.context}]})
        else:
            self.send(404, {})

    def as_discord(self):
        if self.server.discord_status != 200:
            self.send(self.server.discord_status, {"message": "Unavailable", "code": 0})
        elif self.headers["Authorization"] != f"Bot {TOKEN}":
            self.send(401, {"message": "401: Unauthorized", "code": 0})
        elif self.path.endswith("/users/@me"):
            self.send(200, USER)
        else:
            application = {"id": str(APPLICATION_ID), "name": "Keeper", "description": "", "icon": None, "owner": USER}
            rest = {"bot_public": True, "bot_require_code_grant": False, "verify_key": "", "flags": self.server.flags}
            self.send(200, application | rest)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {KEY}":
            self.send(401, {"error": {"message": f"Incorrect key: {self.headers['Authorization']}"}})
        elif request["model"] != "teller":
            self.send(404, {"error": {"message": "The model does not exist", "code": "model_not_found"}})
        else:
            chunk = json.dumps({"choices": [{"index": 0, "delta": {"content": "Hello."}, "finish_reason": "stop"}]})
            self.send(200, f"data: {chunk}\n\ndata: [DONE]\n\n", "text/event-stream")

    def send(self, status, body, kind="application/json"):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    context = 32768
    discord_status = 200
    flags = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Always on, so that no test here can reach the real Discord."""
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.005}).start()
    monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/discord")
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def env_file(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.lower() in Settings.model_fields:
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


@pytest.fixture(autouse=True)
def _restore_logging():
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    yield
    root.handlers[:] = handlers
    root.setLevel(level)
    logging.captureWarnings(False)
