# Niculescu-Mizil and Caruana (2005). Their ADULT, COVT, LET1, LET2 and HS, in that order.
problems: [adult, covertype-2, letter-o, letter-a-to-m, indian-pines-11]
published: caruana-2005
experiment:
  trials: 3
  split: {fit: 4000, calibration: 1000}
  fits: [fit]
learners:
  BST-DT: {learner: adaboost, grid: {depth: [5, 12], rounds: [50, 200], feature_share: [0.25]}}
  SVM: {learner: exact_svm, grid: {c: [0.3, 3, 30], width: [0.3, 1, 4]}}
  RF: {learner: forest, grid: {trees: [200], leaf: [1, 3, 10]}}
  ANN: {learner: neural_net, grid: {hidden: [4, 16, 64]}}
  BAG: {learner: bagged_trees, grid: {trees: [40], leaf: [1, 10]}}
  KNN: {learner: neighbours, grid: {count: [5, 25, 100], weights: [uniform, distance]}}
  STMP: {learner: adaboost, grid: {depth: [1], rounds: [32, 128, 384]}}
  DT: {learner: smoothed_tree, grid: {leaf: [2, 10, 40], smoothing: [2, 10]}}
  LR: {learner: logistic, grid: {c: [0.01, 0.1, 1, 100]}}
  NB: {learner: mixed_naive_bayes, grid: {intervals: [0, 5, 10]}}
protocol:
  sizes: [32, 64, 128, 256, 512, 1024, 2048, 4096, 8192]
  draws: 5
  least_test_rows: 2000

quick:
  experiment: {trials: 1, rows: 2000, split: {fit: 500, calibration: 500}, fits: [fit]}
  protocol: {sizes: [32, 128, 512], draws: 2, least_test_rows: 500}
