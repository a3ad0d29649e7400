import subprocess
import sys

from thetalab.locations import ROOT


def test_a_class_that_arrives_at_once_shares_one_copy_of_the_digits():
    """A model knows its held-out digits by their identity. It takes a fresh process to have none loaded yet."""
    script = """
from concurrent.futures import ThreadPoolExecutor
from thetalab.data import digits, scored
def arrive(_): return digits.built_in_digits(), scored.shipped("network")
assert len(set(ThreadPoolExecutor(8).map(arrive, range(8)))) == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
