# Shapes, containers and arguments that prismpca is not tuned to.

group(
  "shapes",
  job("odd-tall", dense(30011, 317), flops = 3),
  job("odd-square", dense(1237, 1201)),
  job("odd-wide", dense(211, 17003)),
  job("very-tall", dense(2000000, 8)),
  job("very-wide", dense(20, 500000)),
  job("tall-frame", dense(50000, 300), form = "data.frame", flops = 3),
  job("tall-formula", dense(50000, 300), form = "formula", flops = 3),
  job("tall-integer", genotypes(50000, 300), flops = 3),
  job("tall-scaled", dense(50000, 300), args = list(scale. = TRUE), flops = 3),
  job("tall-keep-10", dense(50000, 300), args = list(rank. = 10)),
  job("tall-rank-10", low_rank(50000, 300, 10)),
  job("wide-deficient", low_rank(300, 30000, 40)),
  job(
    "tall-svd", dense(50000, 300), args = list(method = "svd"), peers = c("prcomp", "sklearn full")
  ),
  job("correlation", dense(50000, 300), "correlation", flops = 1)
)
