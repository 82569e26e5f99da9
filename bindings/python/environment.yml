# The tools that build and test the Python package. The scripts install them in build/python-env.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy
  # Building
  - auditwheel
  - nanobind
  - patchelf
  - pip
  - python-build
  - scikit-build-core
  - wheel
  # Testing
  - mypy
  - pytest
  - ruff
  # The examples and the guide
  - gymnasium
  - matplotlib-base
  - mujoco-python
  - rasterio
