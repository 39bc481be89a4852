import pytest

from jheft.errors import InputError
from jheft.textfile import Place, read_text

TEXT = "a = 1\n# café\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, newline):
    (tmp_path / "f").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(str(tmp_path / "f"), "policy", 1) == TEXT


def test_an_xml_declaration_names_the_encoding(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><é/>'
    (tmp_path / "f").write_bytes(text.encode("latin-1"))
    assert read_text(str(tmp_path / "f"), "policy", 1) == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode("latin-1"), "f:2: this is not UTF-8"),
        (b"PK\3\4\0\0", "f: this is not a text file"),
        (b" " * (2**20 + 1), "f: a policy may be at most 1 MB"),
        (b'<?xml version="1.0" encoding="iso-0"?>', "f:1: unknown encoding"),
    ],
    ids=["latin", "binary", "huge", "declared"],
)
def test_what_is_not_text_is_refused(tmp_path, data, message):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_text(str(tmp_path / "f"), "policy", 1)


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "no such file"), ("", "is a folder"), ("x" * 300, "cannot read")]
)
def test_what_is_not_a_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(str(tmp_path / name), "policy", 1)


def test_an_error_is_one_harmless_line():
    assert str(Place("a\nb", 3).error("\x1b[2J")) == r"a\nb:3: \x1b[2J"
