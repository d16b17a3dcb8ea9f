# The first lesson, on synthetic rows.
problems: [synthetic]
published: blog-2014
experiment:
  trials: 1
  split: {fit: 1000, calibration: 1000}
  fits: [fit]
learners:
  SVC: {learner: svc}
  BernoulliNB: {learner: bernoulli_naive_bayes}
protocol: {}

quick: {}
