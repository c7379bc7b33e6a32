import re
import shutil

from door_robot_arm import api
from door_robot_arm.cli import job_file
from tests.product import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    linked = {
        page: {
            (page.parent / link).resolve() for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
        }
        for page in PAGES
    }
    assert [path for links in linked.values() for path in links if not path.exists()] == []
    assert set(PAGES[1:]) <= linked[PAGES[0]]


def test_the_api_page_names_all_of_the_api_and_its_example_runs(bay_file, tmp_path, monkeypatch):
    page = (CHECKOUT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in api.__all__ if f"`{name}" not in page] == []
    monkeypatch.chdir(tmp_path)
    shutil.copy(bay_file, "ship.blend")
    exec(examples("api.md", "python")[1], {"api": api})
    assert list(tmp_path.glob("exported/godot/*.glb"))
    api.open_scene("ship_arms.blend")
    assert [(arm.door.name, arm.version) for arm in api.find()] == [("Panel", "B")]


def test_the_example_job_file_is_valid(tmp_path):
    (path := tmp_path / "jobs.toml").write_text(examples("cli.md", "toml")[0])
    first, second, third = job_file.read(path)
    assert third.needs(second)
    assert not second.touches(first)
