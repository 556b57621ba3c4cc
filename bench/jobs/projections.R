# Random projection, with each map on dense and sparse input. R/topics/projections.R has its task
# and peers. Only the first four jobs were used in tuning.

# Word counts of n documents, from a vocabulary of p words that follows Zipf's law.
documents <- function(n, p, words) {
  used <- sample.int(p, n * words, replace = TRUE, prob = 1 / seq_len(p))
  Matrix::sparseMatrix(rep(seq_len(n), words), used, x = 1, dims = c(n, p))
}

projection_job <- function(name, input, k, map, ..., flops = NA) {
  peer <- c(gaussian = "sklearn Gaussian map", sparse = "sklearn sparse map")[[map]]
  do.call(job, list(name, substitute(input), "random_projection", list(k = k, map = map, ...),
                    peers = peer, must = 2, goal = 4, flops = flops))
}

group(
  "projections",
  # A dense product takes 2 n p k operations, which is 2 k / p times n p^2.
  projection_job("gaussian-dense", dense(5000, 10000), 500, "gaussian", flops = 0.1),
  projection_job("gaussian-sparse", log_counts(10000, 10000), 500, "gaussian"),
  projection_job("sparse-dense", dense(5000, 10000), 500, "sparse"),
  projection_job("sparse-sparse", log_counts(10000, 10000), 500, "sparse"),
  # scikit-learn's density, 1 / sqrt(p). Our default keeps the guarantee with five times that.
  projection_job("sparse-sparse-thin", log_counts(10000, 10000), 500, "sparse", density = 0.01),
  projection_job("gaussian-wide", dense(500, 50000), 1000, "gaussian", flops = 0.04),
  projection_job("gaussian-tall", dense(100000, 500), 50, "gaussian", flops = 0.2),
  projection_job("sparse-wide", dense(500, 50000), 1000, "sparse"),
  projection_job("sparse-tall", dense(100000, 500), 50, "sparse"),
  projection_job("gaussian-text", documents(20000, 200000, 100), 200, "gaussian"),
  projection_job("sparse-text", documents(20000, 200000, 100), 1000, "sparse")
)
