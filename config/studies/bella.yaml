# Bella and others (2009): their twenty data sets in order, then five with more classes.
problems: [breast-cancer, breast-wisconsin, chess, colic, credit-approval, credit-german, diabetes,
           haberman, heart-statlog, heart-cleveland, vote, ionosphere, labor, monks, mushroom, sick,
           sonar, spambase, spect, tic-tac-toe, iris, glass, segment, vehicle, marketing]
published: bella-2009
experiment:
  trials: 10
  split: {fit: 0.56, calibration: 0.19}
  fits: [fit, training]
learners:
  NB: {learner: mixed_naive_bayes}
  J48: {learner: pruned_tree}
  IBk: {learner: neighbours, grid: {count: [10]}}
  Logistic: {learner: logistic, grid: {c: [10000]}}
protocol:
  neighbours: 10
  many_neighbours: 40

quick:
  experiment: {trials: 1, rows: 600, split: {fit: 0.56, calibration: 0.19}, fits: [fit, training]}
