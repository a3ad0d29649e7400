import numpy as np
import pytest

from scripts import build_assets


def test_the_script_rebuilds_the_shipped_assets(tmp_path, monkeypatch):
    shipped = build_assets.ASSETS
    monkeypatch.setattr(build_assets, "ASSETS", tmp_path)
    build_assets.main(["digits", "one-vs-all"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["digits.npz", "one-vs-all.npz"]
    for path in tmp_path.iterdir():
        with np.load(path) as new, np.load(shipped / path.name) as old:
            assert list(new) == list(old)
            for key in old:
                assert new[key].dtype == old[key].dtype
                np.testing.assert_allclose(new[key], old[key], atol=0.02)


def test_the_script_refuses_an_unknown_asset(capsys):
    with pytest.raises(SystemExit):
        build_assets.main(["nework"])
    assert "there is no asset 'nework'" in capsys.readouterr().err
