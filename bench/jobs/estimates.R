# Shrinkage, and the rules that choose a rank. R/topics/estimates.R has their tasks and peers.

group(
  "estimates",
  job("ledoit-wolf", dense(5000, 2000), "ledoit_wolf", must = 2, goal = 4, flops = 1),
  job("parallel", dense(1000, 200), "parallel", must = 5, goal = 10),
  job("parallel-tall", dense(20000, 30), "parallel", must = 5, goal = 10),
  job("tracy-widom", dense(5000, 500), "fit_and_rank", list(rule = "tracy_widom"),
      must = 0.91, goal = 0.95),
  job("gavish-donoho", dense(5000, 500), "fit_and_rank", list(rule = "gavish_donoho"),
      must = 0.91, goal = 0.95),
  job("tracy-widom-small", dense(658, 256), "fit_and_rank", list(rule = "tracy_widom"),
      must = 0.91, goal = 0.95),
  job("gavish-donoho-small", dense(658, 256), "fit_and_rank", list(rule = "gavish_donoho"),
      must = 0.91, goal = 0.95)
)
