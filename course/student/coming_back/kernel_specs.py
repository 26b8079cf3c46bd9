"""Having the course's own JupyterLab load the course into its kernels, before any cell is run."""

import sys

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class CourseKernelSpecs(KernelSpecManager):
    """Adds `--ext=course` to this environment's kernel. It writes nothing, and alters no other."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        # Jupyter takes a bare "python" to mean the one that it runs in.
        if "ipykernel_launcher" in spec.argv and spec.argv[0] in ("python", sys.executable):
            spec.argv = [*spec.argv, "--ext=course"]
        return spec
