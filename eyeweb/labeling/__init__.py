"""The gallery, the editor and its queues, label versions and second labellings."""
