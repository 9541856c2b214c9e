"""What must hold after any fault."""

from tests.system import workload
from tests.system.specks import ODD_ONE

KINDS = ("import", "run", "training")
RESUMES_WITHIN = 30
REASONS = {"raise": "ValueError: too wide", "hang": "took more than", "crash": "crashed on this image"}
DISK_FULL = "File too large"


class Trial:
    def __init__(self, lab, images, epochs):
        self.lab, dataset = lab, lab.upload(workload.archive(60))
        self.starters = {
            "import": lambda: workload.start_import(lab, images),
            "run": lambda: workload.start_run(lab, dataset, "specks(pause_ms=40)"),
            "training": lambda: workload.start_training(lab, dataset, epochs),
        }
        self.undisturbed = {}

    def start(self, kinds):
        """The jobs, once the last of them is running."""
        references = {kind: self.starters[kind]() for kind in kinds if kind not in self.undisturbed}
        for kind, job in references.items():
            assert (state := job.wait())["status"] == "done", state
            self.undisturbed[kind] = job.outcome()
            assert self.undisturbed[kind]
        return {kind: self.starters[kind]().under_way() for kind in kinds}

    def check(self, jobs, may_fail_with=None):
        """Each ends as if nothing had happened, at worst after a retry. Returns their last states."""
        states = {kind: job.wait() for kind, job in jobs.items()}
        for kind, job in jobs.items():
            if may_fail_with and may_fail_with in states[kind]["error"]:
                self.lab.post(f"{job.job_url}retry/")
                states[kind] = job.wait() | {"retried": True}
            assert states[kind]["status"] == "done", states[kind]
            assert states[kind]["done"] == states[kind]["total"]
            assert states[kind]["stall"] < RESUMES_WITHIN
            assert job.outcome() == self.undisturbed[kind], kind
        return states

    def check_plug_in(self, fault):
        """The one image on which it misbehaves is the one miss, and its page says why."""
        dataset = self.lab.upload(workload.archive(8))
        jobs = [workload.start_run(self.lab, dataset, method) for method in ("specks", f"specks(fault={fault})")]
        states = [job.wait() for job in jobs]
        assert [state["status"] for state in states] == ["done", "done"], states
        expected, found = (job.outcome() for job in jobs)
        expected[ODD_ONE][1:] = [""] * 4
        assert found == expected
        run = self.lab.get(jobs[1].url)
        assert run["scores"]["missed"] == 1
        assert REASONS[fault] in self.lab.page(f"/runs/{run['id']}/images/")
        return states[1]
