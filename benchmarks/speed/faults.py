"""Every fault during every kind of job, then random kills, on both set-ups. It stops at the first thing lost or stuck.

python -m benchmarks.speed.faults [--set-up embedded] [--kills 100] [--seed 0] [--no-list]

It starts its own servers on loopback ports, with the default lease, and strikes only those. Linux only.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.system.lab import SET_UPS, Lab, open_lab
from tests.system.trial import DISK_FULL, KINDS, REASONS, Trial
from tests.system.workload import Job, editors

KILLS_A_ROUND = 5


def faults(lab: Lab) -> dict[str, Callable[[], None]]:
    def fill_disk() -> None:
        with lab.full_disk(seconds=4):
            pass

    servers = {"restart Redis empty": lab.restart_redis, "crash PostgreSQL": lab.restart_postgres} if lab.redis else {}
    return {
        "kill -9 the workers": lab.kill_workers,
        "kill -9 everything": lab.kill_everything,
        **servers,
        "deliver messages twice": lab.deliver_twice,
        "fill the disk": fill_disk,
    }


def is_active(job: Job) -> bool:
    return job.state()["status"] in ("queued", "running")


def go_through_list(lab: Lab, trial: Trial) -> None:
    for name, strike in faults(lab).items():
        for kind in KINDS:
            jobs = trial.start([kind])
            assert is_active(jobs[kind]), f"the {kind} ended before the fault"
            strike()
            state = trial.check(jobs, may_fail_with=DISK_FULL if name == "fill the disk" else None)[kind]
            after = ", after failing with its cause and a retry" if "retried" in state else ""
            print(f"  {name:24} {kind:9} same result{after}; longest stall {state['stall']:.1f} s", flush=True)
    for fault in REASONS:
        print(
            f"  {'plug-in: ' + fault:24} {'run':9} one miss; longest stall {trial.check_plug_in(fault)['stall']:.1f} s"
        )


def kill_at_random(lab: Lab, trial: Trial, kills: int, rng: random.Random) -> None:
    """Only kills that land while a job is in progress count."""
    landed = everything = finished = stall = 0
    for _ in range(kills):  # a round almost always lands several
        jobs = trial.start(rng.sample(KINDS, len(KINDS)))
        for _ in range(min(KILLS_A_ROUND, kills - landed)):
            time.sleep(rng.uniform(0, 2))
            if not any(map(is_active, jobs.values())):
                break
            if rng.random() < 0.2:
                lab.kill_everything()
                everything += 1
            else:
                lab.kill_workers(lambda workers: [rng.choice(workers)])
            landed += 1
        stall = max(stall, *(state["stall"] for state in trial.check(jobs).values()))
        finished += len(jobs)
        print(
            f"  {landed} kills ({everything} of everything): {finished} jobs unchanged, longest stall {stall:.1f} s",
            flush=True,
        )
        if landed == kills:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS)
    parser.add_argument("--kills", type=int, default=100, help="on each set-up")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", action=argparse.BooleanOptionalAction, default=True, help="each fault in turn")
    options = parser.parse_args()
    for set_up in [options.set_up] if options.set_up else SET_UPS:
        print(set_up, flush=True)
        with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder), set_up) as lab:
            trial = Trial(lab, images=2000, epochs=2)
            with editors(lab, interval=0.5)[0] as editor:
                if options.list:
                    go_through_list(lab, trial)
                kill_at_random(lab, trial, options.kills, random.Random(options.seed))
            assert not editor.lost(), f"lost revisions: {editor.lost()}"
            print(f"  all {len(editor.acknowledged)} acknowledged labels are there")


if __name__ == "__main__":
    main()
