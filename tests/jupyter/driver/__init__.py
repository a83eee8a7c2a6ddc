"""What the tests use to drive a kernel, notebooks and JupyterLab."""
