from tests.text.conftest import write_lines  # noqa: F401
