"""The broker when there is no Redis: kombu's SQLAlchemy transport, on an SQLite file of its own."""

import json
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import Engine, create_engine, event, text

OLDEST = "SELECT min(id) FROM kombu_message WHERE queue_id = (SELECT id FROM kombu_queue WHERE name = :queue)"


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Engine:
        engine = create_engine(self.connection.client.hostname, connect_args={"timeout": 30})
        # A lost message is sent again, so the queue need not wait for the disk.
        event.listen(engine, "connect", lambda db, _: db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=1"))
        return engine

    def _get(self, queue: str) -> Any:
        """kombu's own takes the write lock at every poll and never deletes what it delivered."""
        with self._open()[0].begin() as database:
            oldest = database.scalar(text(OLDEST), {"queue": queue})
            take = text("DELETE FROM kombu_message WHERE id = :id RETURNING payload")
            payload = oldest and database.scalar(take, {"id": oldest})
        if not payload:
            raise Empty
        return json.loads(payload)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.04
