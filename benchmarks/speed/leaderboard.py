"""Server time of a leaderboard with 20 runs, at BioID's size and at 100,000 images, subjects resampled.

python -m benchmarks.speed.leaderboard
"""

import statistics
import time

from benchmarks.speed.gallery import Client, User, call_command, large_dataset, relabel

REPEATS = 5


def milliseconds(client: Client, url: str) -> float:
    began = time.thread_time()
    assert client.get(url).status_code == 200
    return (time.thread_time() - began) * 1000


def main() -> None:
    call_command("migrate", verbosity=0)
    owner, client = User.objects.create_user("owner"), Client(SERVER_NAME="localhost")
    client.force_login(owner)
    print(f"{'CPU ms':24} {'first':>8} {'again':>8} {'after an edit':>14}")
    for count, subjects in ((1521, 23), (100_000, 500)):
        dataset = large_dataset(owner, count, runs=20, subjects=subjects)
        for name, prefix in (("page", ""), ("REST", "/api")):
            url = f"{prefix}/datasets/{dataset.pk}/leaderboard/"
            first, again, edited = milliseconds(client, url), [], []
            for position in range(REPEATS):
                again.append(milliseconds(client, url))
                relabel(dataset, owner, position, left_x=time.time() % 10 + 230)
                edited.append(milliseconds(client, url))
            warm, after = statistics.median(again), statistics.median(edited)
            print(f"{count:>9,} images, {name:6} {first:8.0f} {warm:8.0f} {after:14.0f}")


if __name__ == "__main__":
    main()
