# The grids of `snakemake questions`. Penalties and gamma are multiples of c_neg and gamma.
sizes: [0.001, 0.01, 0.1, 1]
large_size: 50
widths: [1, 0.25, 0.0625, 0.015625]
degrees: [2, 3, 5, 7]
kernel_sizes: [0.001, 0.01, 0.1]
bin_counts: [3, 5, 10, 20, 50, 100]
timed_rows: [2000, 4000, 8000, 16000]
timed_copies: [1, 2, 4, 8, 16]
seeds: 10
bags: 50
other_rows: 12000

# For the sixth question, from ../problems.yaml.
other_data: [charity, adult, yeast-me3, sick, letter-o]

quick:
  sizes: [0.1, 1]
  widths: [0.25]
  degrees: [3]
  kernel_sizes: [0.01]
  bin_counts: [5, 10]
  timed_rows: [250, 500, 1000]
  timed_copies: [1, 2, 4]
  seeds: 2
  bags: 5
  other_rows: 1500
