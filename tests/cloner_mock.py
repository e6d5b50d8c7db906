"""Stand-ins for cloners: a server that answers any method, and a script."""

import email
import email.policy
import json
import shlex
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from helpers import tone

PYTHON = shlex.quote(sys.executable)


class Asked(NamedTuple):
    method: str
    path: str
    headers: object
    body: bytes

    @property
    def fields(self):
        """The JSON, or the form with its files as bytes."""
        kind = self.headers["Content-Type"] or ""
        if not kind.startswith("multipart"):
            return json.loads(self.body or b"{}")
        whole = f"Content-Type: {kind}\r\n\r\n".encode() + self.body
        return {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            if part.get_filename()
            else part.get_payload(decode=True).decode()
            for part in email.message_from_bytes(whole, policy=email.policy.HTTP).iter_parts()
        }


def a_tone(_):
    return tone(seconds=0.2).encoded("wav")


@contextmanager
def cloner_server(answer=a_tone):
    """`answer(asked)` gives a body, or (status, body[, headers]). Yields the URL and requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            requests.append(asked := Asked(self.command, self.path, self.headers, body))
            reply = answer(asked)
            status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_DELETE = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A client that has given up is no longer listening.
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def script(folder, code, arguments="{text} {output}"):
    """A command that runs `code` in Python."""
    (folder / "cloner.py").write_text("import os, shutil, subprocess, sys, time\n" + code)
    return f"{PYTHON} {shlex.quote(str(folder / 'cloner.py'))} {arguments}"
