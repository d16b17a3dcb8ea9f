# Every calibrator on the same held-out scores. The halves alternate by size of data set.
# Auto may be tuned on `development` alone, and the headline results come from the other half.
problems: [adult, letter-o, letter-a-to-m, covertype-2, indian-pines-11, marketing-high, mushroom,
           spambase, sick, chess, yeast-cyt, credit-german, tic-tac-toe, diabetes, breast-wisconsin,
           credit-approval, monks, vote, colic, ionosphere, haberman, heart-cleveland, breast-cancer,
           heart-statlog, sonar]
experiment:
  trials: 5
  rows: 7000
  split: {fit: 0.3, calibration: 0.35}
  fits: [fit]
learners:
  SVM: {learner: exact_svm, grid: {c: [1], width: [1]}}
  RF: {learner: forest, grid: {trees: [100], leaf: [1]}}
  Boost: {learner: adaboost, grid: {depth: [2], rounds: [50]}}
  LR: {learner: logistic, grid: {c: [1]}}
  NB: {learner: mixed_naive_bayes}
protocol:
  sizes: [32, 128, 512, 2048]
  development: &development
    [adult, covertype-2, marketing-high, spambase, chess, credit-german, diabetes, credit-approval,
     vote, ionosphere, heart-cleveland, heart-statlog]

quick:
  experiment: {trials: 1, rows: 600, split: {fit: 0.3, calibration: 0.35}, fits: [fit]}
  protocol: {sizes: [32, 128], development: *development}
