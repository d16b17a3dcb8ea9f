from oddsmith.data.download import find_file

NAMES = ["cup98lrn.zip", "cup98LRN.txt"]


def test_a_file_is_found_in_subfolders_in_any_case_and_compressed(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "cup98LRN_first98.txt").touch()
    assert find_file(NAMES, [tmp_path, tmp_path / "absent"]) is None

    (tmp_path / "a/b/CUP98LRN.TXT.gz").touch()
    assert find_file(NAMES, [tmp_path]) == tmp_path / "a/b/CUP98LRN.TXT.gz"

    (tmp_path / "a/cup98lrn.zip").touch()
    assert find_file(NAMES, [tmp_path]) == tmp_path / "a/cup98lrn.zip"
