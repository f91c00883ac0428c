"""What `score` looks like."""

NUMSTAT = b"300\t120\tsrc/a.py\n3\t0\tdocs/a|b.md\n"


def test_text(cli):
    assert cli("score", "--input", "-", "--format", "text", stdin=NUMSTAT).out == (
        "Size: large, at least 433 points\nChange: numstat output\n+303 -120 in 2 files\n\n"
        "Lines by directory\n      420  src (1 file)\n        3  docs (1 file)\n\n"
        "Hottest files\n      420  src/a.py\n        3  docs/a|b.md\n\n"
        "Could be split off\n  docs\n\n"
        "Changed exports could not all be counted, so the score is a lower bound.\n"
    )


def test_markdown(cli):
    out = cli("score", "--input", "-", "--format", "markdown", stdin=NUMSTAT).out
    assert out.startswith("## Size: large, at least 433 points\n")
    assert "| `docs/a\\|b.md` | 3 |" in out
