from pathlib import Path

import pytest

from jheft.features.loader import load_feature_map


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives the rules of a feature map's text, read as f.toml."""
    monkeypatch.chdir(tmp_path)

    def load_text(text):
        Path("f.toml").write_bytes(text.encode())
        return load_feature_map("f.toml").rules

    return load_text
