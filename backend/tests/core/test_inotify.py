import contextlib

from studio.core.inotify import CAME_OR_WENT, CLOSED, OPENED, WRITTEN, Inotify


def test_a_reader_is_told_from_a_writer(tmp_path):
    (file := tmp_path / "node").touch()
    with contextlib.closing(Inotify()) as visits:
        assert visits.watch(file, OPENED | CLOSED)
        assert not visits.watch(tmp_path / "absent", OPENED)
        file.read_bytes()
        assert visits.drain() == OPENED | (CLOSED & ~WRITTEN)
        file.write_bytes(b"")
        assert visits.drain() == OPENED | WRITTEN
        assert visits.drain() == 0


def test_the_names_in_a_folders_events_are_not_read_as_events(tmp_path):
    with contextlib.closing(Inotify()) as changes:
        changes.watch(tmp_path, CAME_OR_WENT)
        for length in range(1, 200):
            (tmp_path / ("~" * length)).touch()
        seen = changes.drain()
        assert seen and not seen & ~CAME_OR_WENT
