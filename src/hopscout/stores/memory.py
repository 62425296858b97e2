"""Tantivy builds each segment on a new thread, and glibc keeps what each thread has freed."""

import ctypes
import platform


def return_freed_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
