import shutil

from door_robot_arm import api

JOBS = """\
[defaults]
verb = "switch"

[[job]]
name = "lost"
scene = "missing.blend"
out = "out/lost.blend"

[[job]]
name = "after lost"
scene = "out/lost.blend"
out = "out/never.blend"

[[job]]
name = "first"
scene = "-my ship.blend"
out = "out/b.blend"
version = "B"

[[job]]
name = "second"
scene = "out/b.blend"
out = "out/a.blend"
"""


def states(result):
    lines = (line.partition("] ")[2].split(": ") for line in result.out.splitlines() if line.startswith("["))
    return {name: state for name, state, *_ in lines}


def test_a_batch_goes_on_past_a_failure_and_a_rerun_does_only_what_changed(command, fitted_file, tmp_path):
    shutil.copy(fitted_file, tmp_path / "-my ship.blend")
    (jobs := tmp_path / "jobs.toml").write_text(JOBS)
    result = command("batch", jobs, "--jobs", 2)
    assert states(result) == {"lost": "failed", "after lost": "failed", "first": "done", "second": "done"}
    assert result.code == 2
    assert "missing.blend does not exist" in result.out
    assert "2 done, 0 unchanged, 2 failed" in result.out
    for name in ("a", "b"):
        api.open_scene(tmp_path / "out" / f"{name}.blend")
        assert api.find()[0].version == name.upper()

    jobs.write_text(JOBS[: JOBS.index("[[job]]")] + JOBS[JOBS.index('[[job]]\nname = "first"') :])
    result = command("batch", jobs)
    assert (result.code, states(result)) == (0, {"first": "unchanged", "second": "unchanged"})
    (tmp_path / "out" / "a.blend").unlink()
    assert states(command("batch", jobs)) == {"first": "unchanged", "second": "done"}
    shutil.copy(tmp_path / "out" / "a.blend", tmp_path / "-my ship.blend")
    assert states(command("batch", jobs)) == {"first": "done", "second": "done"}


def test_a_mistake_in_the_last_job_stops_the_batch_before_the_first(command, tmp_path):
    (jobs := tmp_path / "jobs.toml").write_text('[[job]]\nverb = "build"\nout = "a.blend"\n[[job]]\notu = "b"\n')
    result = command("batch", jobs)
    assert (result.code, result.err) == (2, "jobs.toml: job 2 has an unknown key 'otu'. Did you mean 'out'?\n")
    assert list(tmp_path.iterdir()) == [jobs]
