import platform
import subprocess
import sys

import pytest

PROGRAM = """
import psutil
from tamil_compute.allocator import reusing_memory

def held_after_freeing():
    len(b"x" * 200 * 2**20)
    return (psutil.Process().memory_info().rss - at_first) / 2**20

at_first = psutil.Process().memory_info().rss
with reusing_memory():
    with reusing_memory():
        pass
    assert held_after_freeing() > 150
assert held_after_freeing() < 50
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators are left alone")
def test_freed_memory_is_kept_until_the_last_block_ends():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
