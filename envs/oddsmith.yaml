channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # libsvm-official is built from source.
  - cxx-compiler
