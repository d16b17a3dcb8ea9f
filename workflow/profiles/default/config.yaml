# A run that was killed resumes with the same command.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The Snakefile takes one that does not.
nolock: true
