"""`cruet bench` as a researcher uses it."""

import csv
import json

import pytest

import cruet
from cruet.figures import areas, export
from cruet.hdl.builds import find_build


def table(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(outcome.out.decode().splitlines()))


def test_csv_has_area_and_the_published_designs(run):
    keygen, sign, _ = table(
        run("bench --device rtl:z7020-fast --alg uov-r2-Ip-pkc-skc --format csv")
    )
    assert (keygen["op"], keygen["build"]) == ("keygen", "z7020-fast")
    assert int(sign["lut"]) == areas.area_of(find_build("z7020-fast"))["core"]["lut"]
    assert int(sign["lut_cycles"]) == int(sign["lut"]) * int(sign["cycles"])
    assert (sign["published_cycles"], sign["published_design"]) == ("303164", "OV, pipelined AES")
    assert int(sign["published_lut_cycles"]) == 32_422 * 352_621


def test_the_cpu_has_times_but_no_cycles(run):
    rows = table(run("bench --runs 1 --format csv"))
    assert [(row["cycles"], row["build"], float(row["seconds"]) > 0) for row in rows] == [
        ("", "", True)
    ] * 3
    assert b"seconds" in run("bench --runs 1 --format latex").out
    run("bench --format csv --json").assert_fails(2, "--format or --json")


def test_latex_escapes_names_and_shows_the_strongest_figure():
    entry = {"alg": "uov-r2-Ip-classic", "op": "verify", "build": "b,aes_blocks=2", "cycles": 1000}
    latex = export.as_latex([entry])
    cells = [cell.strip(" \\") for cell in latex.splitlines()[-3].split("&")]
    assert cells == [
        *("uov-r2-Ip-classic", "verify", r"b,aes\_blocks=2", "1,000"),
        *("1,378", f"{42_734 * 6_435:,}"),
    ]
    assert latex.endswith("\\end{tabular}\n")


def test_a_build_has_only_the_area_that_was_measured_for_it(tmp_path, monkeypatch):
    build = find_build("z7020,rows=4")
    monkeypatch.setattr(areas, "report_file", lambda _: tmp_path / "synth.json")
    assert areas.area_of(build) is None
    for measured, known in ((find_build(), False), (build, True)):
        area = {"core": {"lut": 7}, "parameters": measured.parameters}
        (tmp_path / "synth.json").write_text(json.dumps(area))
        assert areas.area_of(build) == (area if known else None)


def test_a_wrong_byte_is_named(monkeypatch):
    device = cruet.open_device("cpu")
    honest = device.sign

    def faulty(*arguments, **options):
        signature = bytearray(honest(*arguments, **options))
        signature[17] ^= 1
        return bytes(signature)

    monkeypatch.setattr(device, "sign", faulty)
    with pytest.raises(cruet.FaultError, match=r"mayo-r3-1 signature .* offset 17 "):
        list(cruet.bench(device, "mayo-r3-1"))
