"""A Nightshift project whose webhook tools are Python functions. `go run ./bench` sets the environment."""

import json
import os
import subprocess
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import httpx
import yaml

Json = dict[str, Any]


@dataclass
class Call:
    name: str
    arguments: Json


# A handler returns an HTTP status and a body.
Handler = Callable[[Call], tuple[int, str]]


@dataclass
class Run:
    # delivered has the calls that reached the handler, and held those that waited for a person.
    delivered: list[Call]
    held: list[Call]
    answer: str = ""


class Project:
    """Runs one job at a time, under the rules in a folder's nightshift.yaml."""

    def __init__(self, folder: str, schemas: dict[str, Json]) -> None:
        self.folder, self.schemas = folder, schemas
        self.api = httpx.Client(
            base_url=os.environ["NIGHTSHIFT_URL"],
            headers={"X-API-Key": os.environ["NIGHTSHIFT_API_KEY"]},
            timeout=120,
        )
        self.others = httpx.Client(timeout=120)
        self.handle: Handler
        self.current: Run
        project = self

        class Tools(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                call = Call(body["tool"], body["arguments"])
                project.current.delivered.append(call)
                status, text = project.handle(call)
                self.send_response(status)
                self.send_header("Content-Length", str(len(text.encode())))
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Tools)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def apply(self, guarded: bool) -> None:
        """Applies the file, with each tool's schema filled in. Unguarded, a tool has no rule, even against repeats."""
        definitions = yaml.safe_load((Path(__file__).parent / self.folder / "nightshift.yaml").read_text())
        tools = definitions["tools"]
        if tools.keys() != self.schemas.keys():
            raise ValueError(f"the file and the suite differ in {tools.keys() ^ self.schemas.keys()}")
        for name, tool in tools.items():
            rules = tool if guarded else {"url": tool["url"], "idempotent": True}
            tools[name] = rules | {"parameters": self.schemas[name]}
        with NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(definitions, file)
            file.flush()
            subprocess.run(
                [os.environ["BENCH_NIGHTSHIFT"], "apply", "-f", file.name],
                env=os.environ | {"TOOLS_URL": f"http://127.0.0.1:{self.server.server_port}"},
                stdout=subprocess.DEVNULL,
                check=True,
            )

    def run(self, query: str, calls: list[Call], answer: str, handle: Handler, grant: Json) -> Run:
        """Runs a job whose model makes the calls, whatever becomes of each, and then answers. A held call is denied."""
        self.handle, self.current = handle, Run([], [])
        script = {"calls": [{"name": c.name, "arguments": json.dumps(c.arguments)} for c in calls], "answer": answer}
        self.others.put(f"{os.environ['BENCH_SCRIPTS']}/{self.folder}", json=script).raise_for_status()
        grant = {"subject": str(uuid.uuid4()), "capabilities": ["webhook_tools"], "allowed_agents": ["desk"]} | grant
        token = read(self.api.post(f"/api/projects/{os.environ['NIGHTSHIFT_PROJECT']}/token", json=grant))
        user = {"Authorization": f"Bearer {token['access_token']}"}
        job = read(self.others.post(self.api.base_url.join("/v1/agents/desk"), json={"query": query}, headers=user))
        route = f"/v1/agents/jobs/{job['job_id']}"
        while (job := read(self.api.get(route, params={"wait": 60})))["status"] != "completed":
            if job["status"] in ("failed", "cancelled"):
                raise RuntimeError(f"a job ended with {job}")
            for held in job.get("pending_approvals") or []:
                self.current.held.append(Call(held["tool"], held["arguments"]))
                read(self.api.post(f"{route}/approvals/{held['call_id']}", json={"approved": False}))
        if job["unknown_calls"] or any(tool["name"] in self.schemas for tool in job.get("unavailable_tools") or []):
            raise RuntimeError(f"a handler crashed, or a tool was out of reach: {job}")
        self.current.answer = job["result"]["text"]
        return self.current


def read(response: httpx.Response) -> Any:
    if response.is_error:
        raise RuntimeError(f"{response.url} answered {response.status_code}: {response.text}")
    return response.json()
