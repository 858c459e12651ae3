import pytest

import efire
from efire.cli import main
from efire.example import MENTIONS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": -1, "alpha": 2}, "alpha = 2: .*; epsilon = -1"),
        ({"epsilom": 1}, "epsilom"),
        ({"method": "efire", "min_precision": 0.9}, "--min-precision needs .*efire review"),
        ({"method": "chen", "min_sources": 2}, "--min-sources needs --method efire-plus"),
        ({"method": "efire", "model": MENTIONS}, "--model needs --method efire-plus"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(efire.InputError, match=message):
        efire.resolve(MENTIONS, **options)


def test_a_config_file_has_paths_relative_to_it_and_yields_to_options(tmp_path):
    (tmp_path / "found.csv").write_text("subject,relation,object\nFrance,capital,Paris\n")
    (tmp_path / "run.toml").write_text('mentions = "found.csv"\nout = "result"\nmethod = "chen"\ntop-k = 2\n')
    assert main(["resolve", "--config", str(tmp_path / "run.toml"), "--method", "sum"]) == 0
    settings = efire.Result(tmp_path / "result").summary["settings"]
    assert (settings["method"], settings["top_k"]) == ("sum", 2)


def test_an_unknown_key_of_a_config_file_is_named(tmp_path, capsys):
    (tmp_path / "run.toml").write_text("epsilom = 1\n")
    assert main(["resolve", str(MENTIONS), "--config", str(tmp_path / "run.toml")]) == 2
    assert "unknown key 'epsilom'" in capsys.readouterr().err


def test_a_second_gold_file_does_not_silently_replace_the_first(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["resolve", str(MENTIONS), "--gold", "a.tsv", "--gold", "b.tsv"])
    assert "--gold can be given only once" in capsys.readouterr().err
