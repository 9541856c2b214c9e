"""The Celery application. A message holds only a chunk's id: the database is the truth about jobs."""

from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["embedded"] = "eyeweb.jobs.transport:Transport"

app = Celery("eyeweb", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # A busy worker must not hold a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    # The sweeper sends again what was lost, so nobody waits for a broker that is down.
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10},
    # Celery waits longer after each failure. A worker that gives up is started afresh, and so tries sooner.
    broker_connection_max_retries=1,
    worker_enable_remote_control=False,
)


@app.task(name="eyeweb.run_chunk")
def run_chunk(chunk_id: int) -> None:
    from eyeweb.jobs.worker import receive

    receive(chunk_id)
