# Each job goes to Slurm: --workflow-profile slurm. See docs/cluster.md.
executor: slurm
jobs: 50
# As in the default profile, which this one replaces.
rerun-incomplete: true
nolock: true
# Seconds for a shared file system to show a job's outputs.
latency-wait: 60
# A job that runs out of memory or time is tried again with more.
retries: 2

# Every other rule has one thread.
set-threads:
  train_svm: 2

# Megabytes and minutes, for data of the Cup's size, with room for Snakemake's own processes.
set-resources:
  train_svm: {mem_mb: "2500 * attempt", runtime: "180 * attempt"}

  fit_campaign: &long {mem_mb: "2000 * attempt", runtime: "60 * attempt"}
  fit_campaign_fold: *long
  question_grid: *long
  question_settings: *long
  question_calibrators: *long
  question_timing: *long
  question_other_data: *long
  question_seed: *long
  question_trees: *long
  best_choose: *long
  best_test: *long
  best_repeat: *long
  fit_tutorial: *long
  fit_caruana: *long
  fit_zitnik: *long
  fit_bella: *long
  fit_leaderboard: *long
  measure_tutorial: *long
  measure_caruana: *long
  measure_zitnik: *long
  measure_bella: *long
  measure_leaderboard: *long

  select_features: &medium {mem_mb: "1500 * attempt", runtime: "20 * attempt"}
  map_to_numbers: *medium
  try_c_pos: *medium
  score_svm: *medium
  evaluate_decisions: *medium
  check_campaign: *medium
  list_prospects: *medium
  best_judge: *medium
  read_problem: *medium

  split: &short {mem_mb: "1000 * attempt", runtime: "5 * attempt"}
  z_score: *short
  select_c_pos: *short
  f1_table: *short
  naive_bayes: *short
  calibrate_scores: *short
  bin_table: *short
  predict_gifts: *short
  decide: *short
  draw_figure: *short
  paste_tables: *short
  write_report: *short
  draw_mailing: *short
  write_mailing: *short
  gather_questions: *short
  draw_questions: *short
  draw_best: *short
  docs: *short
  docs_folds: *short
  docs_findings: *short
  summarise_tutorial: *short
  summarise_caruana: *short
  summarise_zitnik: *short
  summarise_bella: *short
  summarise_leaderboard: *short
  draw_tutorial: *short
  draw_caruana: *short
  draw_zitnik: *short
  draw_bella: *short
  draw_leaderboard: *short
  report_tutorial: *short
  report_caruana: *short
  report_zitnik: *short
  report_bella: *short
  report_leaderboard: *short
  docs_tutorial: *short
  docs_caruana: *short
  docs_zitnik: *short
  docs_bella: *short
  docs_leaderboard: *short
