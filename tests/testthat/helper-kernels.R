# Kernel PCA the slow way, and random maps made whole.

#' The rbf kernel between the rows of two matrices, from their differences
#' @param x,y Numeric matrices.
#' @param gamma Number.
rbf_matrix <- function(x, gamma, y = x) {
  squares <- Reduce(`+`, lapply(seq_len(ncol(x)), function(j) outer(x[, j], y[, j], "-")^2))
  exp(-gamma * squares)
}

#' The eigendecomposition of a doubly centred kernel matrix, as `sdev`, `x` and `total_variance`
#' @param values Numeric matrix.
#' @param k Whole number.
reference_kernel_pca <- function(values, k) {
  n <- nrow(values)
  centred <- exactly_centred(t(exactly_centred(values)))
  parts <- eigen(centred, symmetric = TRUE)
  root <- sqrt(pmax(parts$values[seq_len(k)], 0))
  axes <- parts$vectors[, seq_len(k), drop = FALSE]
  list(
    sdev = root / sqrt(n - 1), x = axes * rep(root * leading_signs(axes), each = n),
    total_variance = sum(diag(centred)) / (n - 1)
  )
}

#' Expect a kernel PCA to have the values and scores of another, names aside
#' @param fit,expected Fits, or lists from `reference_kernel_pca()`.
#' @param tolerance Number: for variances. Scores are allowed 100 times as much.
#' @param info String: which case of a loop this is.
expect_same_components <- function(fit, expected, tolerance = 1e-9, info = NULL) {
  expect_close(fit$sdev / expected$sdev, rep(1, length(fit$sdev)), tolerance, info)
  expect_close(fit$total_variance / expected$total_variance, 1, tolerance, info)
  standard <- function(fit) unname(fit$x) / rep(expected$sdev, each = nrow(fit$x))
  expect_close(standard(fit), standard(expected), 100 * tolerance, info)
}

#' Two noisy concentric rings, whose rows alternate between the inner and the outer
#' @param n,seed Whole numbers.
rings <- function(n, seed = 1L) {
  angle <- withr::with_seed(seed, runif(n, 0, 2 * pi))
  c(0.3, 1) * cbind(cos(angle), sin(angle)) + 0.04 * noise(n, 2L, seed + 1L)
}

#' Data of which only a share is not zero, as a plain matrix
#' @inheritParams noise
#' @param density Number.
mostly_zero <- function(n, p, density, seed = 1L) {
  x <- measurements(n, p, seed)
  x * (abs(noise(n, p, seed + 5L)) > qnorm(1 - density / 2))
}

#' A random projection from a given seed of R's stream
#' @param ... Arguments of `random_projection()`.
#' @param seed Whole number.
seeded_projection <- function(..., seed = 1L) withr::with_seed(seed, random_projection(...))

#' The map of a random projection
#' @param fit A fit.
whole_map <- function(fit) {
  identity <- diag(length(fit$variable_variance))
  fit[c("center", "center_remainder", "scale", "dropped")] <- list(FALSE, NULL, FALSE, NULL)
  fit$variable_variance <- unname(fit$variable_variance)
  unname(predict(fit, identity))
}

#' The largest set of points in a plot, which is not its legend's
#' @param drawn Function from `drawing()`.
points_drawn <- function(drawn) {
  sets <- lapply(drawn("C_plotXY"), `[[`, 1L)
  sets[[which.max(vapply(sets, function(set) length(set$y), 0L))]]
}
