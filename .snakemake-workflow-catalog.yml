usage:
  mandatory-flags:
    desc: >-
      No flag is needed. The rules call the Python package in this repository, so first install it
      beside Snakemake, from the revision that you deployed: `pip install git+URL@REVISION`.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
