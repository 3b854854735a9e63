import json
from pathlib import Path

from bot.cli.world import main
from bot.worldfiles.reader import read_world
from tests.worldfiles.files import FILES, VALUES, world_of
from tests.worldfiles.samples import edited


def run(capsys, tmp_path, data, command, *options):
    path = tmp_path / "riverlands.json"
    path.write_bytes(data)
    return main(["world", command, str(path), *options]), capsys.readouterr()


def test_check_counts_a_lorebooks_entries(capsys, tmp_path):
    status, printed = run(capsys, tmp_path, FILES["story-cards"], "check", "--json")

    found = json.loads(printed.out)
    assert (status, found["name"], found["entries"], found["enabled"], found["warnings"]) == (0, "riverlands", 3, 3, [])


def test_check_finds_broken_links_unreachable_places_and_unfinishable_quests(capsys, tmp_path):
    status, printed = run(capsys, tmp_path, edited(('["Shed"]', '["Shad"]')), "check")

    assert status == 1
    for finding in ('Did you mean "Shed"?', '"Shed" cannot be reached', '"Light the Lamp" cannot be finished'):
        assert finding in printed.out


def test_convert_prints_a_world_file(capsys, tmp_path):
    _, printed = run(capsys, tmp_path, FILES["png"], "convert")

    assert read_world(printed.out.encode()) == world_of(VALUES["card-v2"])


def test_a_missing_file_is_explained(capsys, tmp_path):
    assert main(["world", "check", str(tmp_path / "none"), "--json"]) == 1
    assert "Give the path" in json.loads(capsys.readouterr().out)["error"]


def test_the_published_schema_is_current(capsys):
    main(["world", "schema"])

    published = (Path(__file__).parents[2] / "docs" / "world.schema.json").read_text(encoding="utf-8")
    assert published == capsys.readouterr().out, "run: tablekeeper world schema > docs/world.schema.json"
