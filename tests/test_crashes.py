import sys

import pytest

from tests.support.table import verifies


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_worker_that_is_killed_or_out_of_space_plays_the_same_fight(tmp_path_factory):
    from tests.support.crashes import play

    calm = play(tmp_path_factory.mktemp("calm"), rounds=6)
    stormy = play(tmp_path_factory.mktemp("stormy"), rounds=6, kills=8, seed=1)
    assert (calm.kills, stormy.kills > 3, stormy.full_disks > 0) == (0, True, True)
    assert (stormy.thread, stormy.cast) == (calm.thread, calm.cast)
    assert verifies(*(text for _, text in stormy.thread))
