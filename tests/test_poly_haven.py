"""Downloads, against a local server that answers as Poly Haven's API is documented to."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bpy
import numpy as np
import pytest

from door_robot_arm.design import Look
from door_robot_arm.errors import BadInput, Refusal
from door_robot_arm.mesh.data import Finish
from door_robot_arm.progress import finish
from door_robot_arm.surfaces import pixels, poly_haven
from door_robot_arm.surfaces.sets import chosen_sets

ASSET = "blue_metal_plate"
LISTING = f"/files/{ASSET}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        body, faults = server.files.get(self.path), server.faults.get(self.path)
        fault = faults.pop(0) if faults else None
        if "DoorRobotArm" not in self.headers["User-Agent"]:
            fault = 403
        if body is None or isinstance(fault, int):
            return self.send_error(fault or 404)
        if fault == "silent":
            return server.closing.wait(5)
        body = {"garbled": body[::-1], "endless": body * 50}.get(fault, body)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api = f"http://127.0.0.1:{self.server_port}"
        self.asked, self.faults, self.files, self.closing = [], {}, {}, threading.Event()
        self.listing = {"blend": {"1k": {"blend": {"url": f"{self.api}/bundle", "include": {}}}}}
        for seed, name in enumerate(("Diffuse", "nor_gl", "nor_dx", "Rough", "arm")):
            data = pixels.encode(0.4 * np.random.default_rng(seed).random((16, 16, 3)), "JPEG")
            self.files[f"/{name}"] = data
            entry = {"url": f"{self.api}/{name}", "md5": hashlib.md5(data).hexdigest(), "size": len(data)}
            self.listing[name] = {"1k": {"jpg": entry}}

    def steps(self, folder, ids=(ASSET,), resolution="1k"):
        self.files[LISTING] = json.dumps(self.listing).encode()
        return poly_haven.download_steps(folder, ids, resolution, self.api)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(poly_haven, "PAUSES", (0, 0))
    monkeypatch.setattr(poly_haven, "TIMEOUT", 1.0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    system = bpy.context.preferences.system
    before, system.use_online_access = system.use_online_access, True
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.closing.set()
        running.shutdown()
    system.use_online_access = before


def test_a_download_becomes_the_paints_set_and_is_cached(server, tmp_path):
    assert finish(server.steps(tmp_path)) == tmp_path
    assert server.asked == [LISTING, "/Diffuse", "/nor_gl", "/arm"]
    maps = chosen_sets(Look(textures=str(tmp_path)))[Finish.PAINT].maps
    assert maps.keys() == {"colour", "normal_gl", "arm"}
    assert maps["arm"].read_bytes() == server.files["/arm"]

    maps["arm"].write_bytes(b"damaged")
    server.asked.clear()
    finish(server.steps(tmp_path))
    assert server.asked == [LISTING, "/arm"]
    assert maps["arm"].read_bytes() == server.files["/arm"]


def test_other_maps_stand_in_for_missing_ones(server, tmp_path):
    del server.listing["nor_gl"], server.listing["arm"]
    finish(server.steps(tmp_path))
    assert chosen_sets(Look(textures=str(tmp_path)))[Finish.PAINT].maps.keys() == {"colour", "normal_dx", "roughness"}


@pytest.mark.parametrize("path", [LISTING, "/nor_gl"])
@pytest.mark.parametrize("fault", [500, 429, "cut", "silent"])
def test_a_passing_fault_is_retried(server, tmp_path, path, fault):
    server.faults[path] = [fault]
    finish(server.steps(tmp_path))
    assert server.asked.count(path) == 2
    assert (tmp_path / ASSET / f"{ASSET}_nor_gl_1k.jpg").read_bytes() == server.files["/nor_gl"]


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [(503, "503", 3), (403, "403", 1), ("garbled", "damaged", 3), ("endless", "damaged", 3)],
)
def test_a_lasting_fault_is_named_and_leaves_nothing(server, tmp_path, fault, cause, tries):
    server.faults["/arm"] = [fault] * 9
    with pytest.raises(Refusal, match=cause):
        finish(server.steps(tmp_path))
    assert server.asked.count("/arm") == tries
    assert not list(tmp_path.iterdir())


def test_cancelling_leaves_nothing(server, tmp_path):
    steps = server.steps(tmp_path)
    while "/nor_gl" not in server.asked:
        next(steps)
    steps.close()
    assert not list(tmp_path.iterdir())


def test_an_answer_that_is_no_listing_is_refused(server, tmp_path):
    local = tmp_path / "local.jpg"
    local.write_bytes(server.files["/arm"])
    server.listing["arm"]["1k"]["jpg"]["url"] = local.as_uri()
    for listing in (server.listing, ["files"], {"Diffuse": {"1k": {"jpg": {"url": 1}}}}):
        server.listing = listing
        with pytest.raises(Refusal, match="not a list of files"):
            finish(server.steps(tmp_path))
    assert set(server.asked) == {LISTING}


def test_unknown_ids_and_sizes_are_bad_input(server, tmp_path):
    with pytest.raises(BadInput, match="does not have 'nothing'"):
        finish(server.steps(tmp_path, ["nothing"]))
    with pytest.raises(BadInput, match="no texture maps at 4k"):
        finish(server.steps(tmp_path, resolution="4k"))
    server.asked.clear()
    with pytest.raises(BadInput, match="not a Poly Haven id"):
        finish(server.steps(tmp_path, ["../up"]))
    assert not server.asked


def test_offline_blender_asks_nothing(server, tmp_path):
    bpy.context.preferences.system.use_online_access = False
    with pytest.raises(BadInput, match="Allow Online Access"):
        finish(server.steps(tmp_path))
    assert not server.asked
