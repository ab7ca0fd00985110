"""Plots, whatever backend the environment names."""

import os
import subprocess
import sys

import pytest

JUPYTER = "module://matplotlib_inline.backend_inline"


def python(code, backend):
    environment = os.environ | {"MPLBACKEND": backend}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("plot", ["export.heatmap", "review.plot", "matches.tournament_plot"])
def test_a_plot_needs_no_backend(plot):
    code = f"""
import os
from gops_solver.analysis.{plot} import Figure, figure_bytes
print(figure_bytes(Figure(), ".png", "Empty", 10)[1:4].decode(), os.environ["MPLBACKEND"])
"""
    assert python(code, JUPYTER) == ["PNG", JUPYTER]


def test_the_callers_own_plots_keep_a_backend_that_works():
    code = "import gops_solver.analysis.figures, matplotlib; print(matplotlib.get_backend())"
    assert python(code, "pdf") == ["pdf"]
