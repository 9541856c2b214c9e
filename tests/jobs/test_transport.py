from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from eyeweb.jobs.transport import Transport


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def send(numbers):
    with Connection(transport=Transport) as connection, connection.SimpleQueue("chunks") as queue:
        for number in numbers:
            queue.put(number)


def take_all(_=None):
    with Connection(transport=Transport) as connection, connection.SimpleQueue("chunks", no_ack=True) as queue:
        return [message.payload for message in iter(lambda: queue.queue.get(no_ack=True), None)]


def test_rival_workers_get_each_message_once():
    send(range(200))
    with ThreadPoolExecutor(4) as workers:
        shares = list(workers.map(take_all, range(4)))
    assert sorted(number for share in shares for number in share) == list(range(200))


def test_messages_keep_their_order_and_a_file_cut_short_blocks_none(tmp_path):
    send(range(5))
    (tmp_path / "queue" / "chunks" / "0.json").touch()
    assert take_all() == list(range(5))
    assert not list((tmp_path / "queue" / "chunks").iterdir())
