import pytest

from door_robot_arm.cli import job_file, options
from door_robot_arm.errors import BadInput

JOBS = """\
[defaults]
quality = "draft"
engine = ["unreal", "godot"]
clearance = 0.04

[[job]]
scene = "ships/moon pool.blend"
out = "out/moon pool"
door = ["-Aft", "Tür: 'Fore'"]
dimension = { lower_arm = 2 }
standalone = true

[[job]]
verb = "hoist"
out = "out/hoist.blend"
booms = 2
"""


def read(folder, content):
    path = folder / "jobs.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return job_file.read(path)


def test_keys_become_options_and_paths_start_from_the_file(tmp_path):
    make, hoist = (options.parse(list(job.arguments)) for job in read(tmp_path, JOBS))
    assert (make.verb, make.scene, make.out) == ("make", tmp_path / "ships/moon pool.blend", tmp_path / "out/moon pool")
    assert (make.door, make.engine) == (["-Aft", "Tür: 'Fore'"], ["unreal", "godot"])
    assert (make.quality, make.clearance, make.standalone, make.dimension) == ("draft", 0.04, True, [("lower_arm", 2)])
    assert (hoist.verb, hoist.booms, hoist.out) == ("hoist", 2, tmp_path / "out/hoist.blend")


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + JOBS.replace("\n", "\r\n").encode(),
        JOBS.replace('"ships/moon pool.blend"', r"'ships\moon pool.blend'"),
        JOBS.replace('"ships/moon pool.blend"', r'".\\ships\\moon pool.blend "'),
        JOBS.replace('"out/moon pool"', "'out\\moon pool\\'"),
        JOBS.replace("quality", "Quality").replace("[[job]]", "[[Job]]").replace('"hoist"', '"Hoist"'),
        JOBS.replace("booms = 2", 'booms = "2"'),
        f"format = 1\n{JOBS}",
    ],
)
def test_files_as_windows_users_save_and_type_them_give_the_same_jobs(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, JOBS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (JOBS.replace("quality", "qualty"), r"\[defaults\] has an unknown key 'qualty'. Did you mean 'quality'"),
        (JOBS.replace("[[job]]", "[[jobs]]"), "unknown key 'jobs'. Did you mean 'job'"),
        (JOBS.replace("[[job]]", "[job]"), r"\[\[job\]\], in double brackets"),
        (JOBS.replace("booms", "rail"), "job 2: hoist does not take 'rail'"),
        (JOBS.replace('"godot"', '"godo"'), "job 1: engine: 'godo' is not one of unreal, unity, godot"),
        (JOBS.replace('out = "out/hoist.blend"', ""), "job 2: .* required: out"),
        (JOBS.replace("ships/", "D:\\Ships\\"), "line 7.*backslash"),
        (JOBS.replace("ships/moon", "ships\\new"), "job 1: scene has a control character.*backslash"),
        (JOBS.replace('"draft"', "\u201cdraft\u201d"), "line 2.*straight quotes"),
        (JOBS.replace('"draft"', "draft"), "line 2.*text in quotes"),
        (JOBS.replace("0.04", "0,04"), "line 4.*decimals with a point"),
        (JOBS.replace("true", "True"), "line 11.*lower case"),
        (JOBS.replace("true", '"false"'), "standalone must be true or false"),
        (JOBS.replace("booms = 2", "booms = [2, 3]"), "booms must be one text or number"),
        (JOBS + JOBS[JOBS.rindex("[[job]]") :], "jobs 2 and 3 both write"),
        (f"format = 2\n{JOBS}", "Update the extension"),
        (JOBS.encode("utf-16"), "UTF-8"),
        (JOBS.encode("cp1252"), "UTF-8"),
        ("", "is empty"),
        ("[defaults]", "there is no job"),
        ("a = " + "[" * 100_000, "nested|TOML"),
        ("#" * 2_000_000, "too large"),
    ],
    ids=lambda value: value if len(value) < 70 and isinstance(value, str) else "",
)
def test_a_mistake_gets_one_line_that_names_its_cause(tmp_path, content, cause):
    with pytest.raises(BadInput, match=cause) as caught:
        read(tmp_path, content)
    assert "\n" not in str(caught.value)
