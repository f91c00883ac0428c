"""Reading INI files forgivingly. A broken one gives less to go on, and never stops a run."""

import io


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, default_section="")
    parser.optionxform = str  # type: ignore[assignment, method-assign]  # names keep their case
    try:
        parser.read_file(io.StringIO(text, newline=None))  # any kind of line end
    except (configparser.Error, AttributeError):  # the latter for an indented line below a key with no value
        return {}
    return {name: dict(parser[name]) for name in parser.sections()}
