from django.core.files.uploadhandler import TemporaryFileUploadHandler


class InLargePieces(TemporaryFileUploadHandler):
    """Django parses an upload in pieces of 64 kB by default, at a cost for each."""

    chunk_size = 2**20
