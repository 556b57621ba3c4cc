# Data for tests. Generators take a seed and leave R's random stream as it was.

#' The path of a public data file; skips the test if the folder of such files is not given
#' @param name String: a path within that folder, such as `"usps/train.3"`.
test_data <- function(name) {
  folder <- Sys.getenv("PRISMPCA_TEST_DATA")
  skip_if(!nzchar(folder), "PRISMPCA_TEST_DATA does not name a folder of test data")
  normalizePath(file.path(folder, name), mustWork = TRUE)
}

#' The one object in a public `.RData` file
#' @inheritParams test_data
load_test_data <- function(name) {
  objects <- new.env()
  objects[[load(test_data(name), objects)]]
}

#' Independent standard normal values
#' @param n,p,seed Whole numbers.
noise <- function(n, p, seed = 1L) withr::with_seed(seed, matrix(rnorm(n * p), n, p))

#' Named, correlated variables that differ in mean and spread
#' @inheritParams noise
measurements <- function(n, p, seed = 1L) {
  x <- noise(n, p, seed) + tcrossprod(noise(n, 2L, seed + 1L), noise(p, 2L, seed + 2L))
  x <- x * rep(1 + seq_len(p) %% 7L / 2, each = n) + rep(seq_len(p) %% 11L - 4, each = n)
  dimnames(x) <- list(paste0("r", seq_len(n)), paste0("v", seq_len(p)))
  x
}

#' Like `measurements()`, but stored as integers
#' @inheritParams noise
counts <- function(n, p, seed = 1L) {
  x <- round(20 * measurements(n, p, seed))
  storage.mode(x) <- "integer"
  x
}

#' Uneven positive weights
#' @inheritParams noise
some_weights <- function(n, seed = 9L) exp(drop(noise(n, 1L, seed)))

#' Orthonormal columns in random directions
#' @inheritParams noise
random_basis <- function(n, p, seed = 1L) qr.Q(qr(noise(n, p, seed)))

#' Centred data whose components have the given standard deviations
#' @inheritParams noise
#' @param sdev Numeric vector, shorter than `n` and no longer than `p`.
with_spectrum <- function(n, p, sdev, seed = 1L) {
  rank <- length(sdev)
  left <- qr.Q(qr(cbind(1, noise(n, rank, seed))))[, -1L, drop = FALSE]
  left %*% (sqrt(n - 1) * sdev * t(random_basis(p, rank, seed + 1L)))
}

#' The methods that take any dense data
dense_methods <- c("auto", "svd", "eigen")
