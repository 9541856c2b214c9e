"""A small synthetic dataset with one of everything, made through the API. Every name in it holds markup."""

import io
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import drain
from tests.system.specks import specks_zip

MARKUP = "<b id='x'>é"
PRIVATE = "confidential"
"""In the name of each file, subject, tag, version and reason."""


def _archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(specks_zip(8))) as plain, zipfile.ZipFile(buffer, "w") as named:
        header, *rows = plain.read("labels.csv").decode().splitlines()
        labels = "\n".join([header, *(PRIVATE + MARKUP + row for row in rows)]).encode()
        named.writestr("labels.csv", labels)
        named.writestr(f"{PRIVATE}{MARKUP}broken.png", b"not an image")
        for name in plain.namelist()[:-1]:
            named.writestr(PRIVATE + MARKUP + name, plain.read(name))
    return buffer.getvalue(), labels


def make_sample(api):
    """The ids of what it made, by the word that comes before such an id in a URL."""

    def send(verb, url, **body):
        has_file = any(isinstance(value, SimpleUploadedFile) for value in body.values())
        answer = getattr(api, verb)(url, body, format="multipart" if has_file else "json")
        assert answer.status_code < 300, answer.text
        drain()
        return answer.json()

    archive, labels = _archive()
    file, secret = SimpleUploadedFile, PRIVATE + MARKUP
    dataset = send("post", "/api/datasets/", name=f"Specks {MARKUP}", file=file(f"{secret}.zip", archive))
    pk, below = dataset["id"], f"/api/datasets/{dataset['id']}"
    first, second, *_ = (image["id"] for image in api.get(f"{below}/images/").json()["results"])
    send("patch", f"/api/images/{first}/", subject=secret, add_tags=[secret])
    send("put", f"/api/images/{first}/label/", revision=1, left=[200 / 3, 30.1], left_state="closed")
    send("post", f"{below}/versions/", name=secret)
    send("put", f"/api/images/{second}/label/", revision=1, excluded=True, reason=secret)
    run = send("post", "/api/runs/", dataset=pk, method="truth+timm-barth")
    upload = send("post", "/api/runs/", dataset=pk, name=f"Theirs {MARKUP}", predictions=file(f"{secret}.csv", labels))
    return {
        "datasets": pk,
        "imports": dataset["latest_import"]["id"],
        "images": first,
        "jobs": run["job"],
        "runs": upload["id"],
        "rival": run["id"],
        "labellings": send("post", f"{below}/labellings/", file=file(f"{secret}.csv", labels))["id"],
        "crops": send("post", f"{below}/crops/", size=16)["id"],
        "trainings": send("post", f"{below}/trainings/", stage="patch-net", protocol="images", folds=2, epochs=1)["id"],
        "key": send("post", f"{below}/publication/")["url"].split("/")[-2],
    }
