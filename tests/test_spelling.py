from dq import spelling
from dq.spelling import command, option


def test_on_the_command_line_options_are_flags(monkeypatch):
    monkeypatch.setattr(spelling, "on_command_line", True)
    assert option("label", "bug count") == "--label 'bug count'"
    assert [option("header", False), option("ids"), option("allow_overlap", True)] == [
        "--no-header",
        "--id",
        "--allow-overlap",
    ]
    assert command("leak_cost", "cm1", repeats=5) == "`dq leak-cost cm1 --repeats 5`"
    assert command("sql", "from twins('a.clean')") == "`dq sql \"from twins('a.clean')\"`"
