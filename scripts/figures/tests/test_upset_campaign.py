from scripts.figures import upsets


def test_a_campaign_resumes_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(upsets, "_REPORT", tmp_path)
    setting = next(iter(upsets.CAMPAIGN))
    first, both = (upsets.run({setting: count}, jobs=1) for count in (1, 2))
    assert [trial.seed for trial in both] == [0, 1]
    assert both[:1] == first
    (log,) = tmp_path.iterdir()
    assert len(log.read_text().splitlines()) == 2
