"""What kernelrank is compared with. These run in .venv-bench, which has dlt and no kernelrank."""
