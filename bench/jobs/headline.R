# The jobs that prismpca is tuned to, with their targets.

flowers <- function() as.matrix(iris[1:4])

group(
  "headline",
  job("covariance", dense(100000, 500), "covariance", must = 1.5, goal = 2, flops = 1),
  job("tall", dense(100000, 500), must = 1.5, goal = 2, flops = 3),
  job("wide", dense(500, 50000), must = 6, goal = 12),
  job("square", dense(2000, 2000), must = 1.5, goal = 3),
  job("small", dense(658, 256), must = 2, goal = 4, against = "R"),
  job("iris-frame", flowers(), form = "data.frame", peers = "prcomp", must = 1, goal = 2),
  job("iris-matrix", flowers(), peers = "prcomp", must = 1, goal = 2),
  job("center", dense(100000, 500), "center", must = 3, goal = 5, against = "R"),
  job("predict", dense(100000, 500), "predict", must = 3, goal = 5, against = "R", flops = 2)
)
