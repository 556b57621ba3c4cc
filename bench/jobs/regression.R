# Regression on principal components, with k chosen by 10-fold cross-validation.
# R/topics/regression.R has the task and its peer. The first column of each input is the response.

with_response <- function(x) cbind(x %*% rnorm(ncol(x)) / sqrt(ncol(x)) + rnorm(nrow(x)), x)

# Like spectra: the singular values fall from the first to 1e-8 of it.
collinear <- function(n, p) {
  rank <- min(n, p)
  axes <- qr.Q(qr(noise(p, rank))) * rep(100 * 10^seq(0, -8, length.out = rank), each = p)
  with_units(tcrossprod(noise(n, rank), axes))
}

group(
  "regression",
  job("pcr-tiny", with_response(dense(50, 10)), "pcr", must = 5, goal = 10),
  job("pcr-small", with_response(dense(500, 50)), "pcr", must = 5, goal = 10),
  job("pcr-small-wide", with_response(dense(60, 400)), "pcr", list(max_k = 10),
      must = 5, goal = 10),
  job("pcr-medium", with_response(dense(658, 256)), "pcr", list(max_k = 20), must = 5, goal = 10),
  job("pcr-tall", with_response(dense(20000, 100)), "pcr", list(max_k = 20), must = 5, goal = 10),
  job("pcr-tall-collinear", with_response(collinear(10000, 60)), "pcr", must = 5, goal = 10),
  job("pcr-wide", with_response(dense(150, 5000)), "pcr", list(max_k = 20), must = 5, goal = 10),
  job("pcr-wide-scaled", with_response(dense(150, 5000)), "pcr", list(max_k = 20, scale. = TRUE),
      must = 5, goal = 10)
)
