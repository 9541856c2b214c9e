"""The file store's settings from one address: https://KEY:SECRET@HOST[:PORT]/BUCKET[/FOLDER][?region=REGION]."""

from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from eyeweb.vision.errors import BadInput


def s3_options(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    bucket, _, folder = parts.path.strip("/").partition("/")
    # Without keys of its own, boto3 would go asking other hosts for some.
    if not (parts.scheme in ("http", "https") and parts.username and parts.password and parts.hostname and bucket):
        raise BadInput("EYEWEB_S3_URL must look like https://KEY:SECRET@HOST/BUCKET, with any / in a key as %2F.")
    return {
        "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        "access_key": unquote(parts.username),
        "secret_key": unquote(parts.password),
        "bucket_name": bucket,
        "location": folder,
        "region_name": dict(parse_qsl(parts.query)).get("region", "us-east-1"),
        "max_memory_size": 32 * 2**20,  # by default, a download of any size stays in memory
    }
