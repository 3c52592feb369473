import pytest

from battleship._files import write_atomically


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "saved").mkdir()
    return tmp_path / "saved"


def test_a_failure_leaves_the_old_file_and_nothing_else(folder):
    def chunks():
        yield b"new"
        raise OSError("the disk is full")

    (path := folder / "file").write_bytes(b"old")
    with pytest.raises(OSError, match="full"):
        write_atomically(path, chunks())
    assert (list(folder.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize(("private", "mode"), [(False, 0o640), (True, 0o600)])
def test_a_link_is_followed_and_only_a_private_file_changes_its_mode(folder, private, mode):
    (path := folder / "file").touch()
    path.chmod(0o640)
    (link := folder / "link").symlink_to(path)
    write_atomically(link, [b"a", b"b"], private=private)
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"ab", mode)
