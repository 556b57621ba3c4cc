# Right answers, found the slow way in base R.

#' Data less its means, with no trace of a large offset
#' @param x Numeric matrix.
#' @param share Numeric vector: weights that sum to 1.
exactly_centred <- function(x, share = rep(1 / nrow(x), nrow(x))) {
  # Taking off a row is exact under a large offset; the second mean takes off the first's rounding.
  x <- x - rep(x[which.max(share), ], each = nrow(x))
  for (pass in 1:2) x <- x - rep(colSums(x * share), each = nrow(x))
  x
}

#' The SVD of the exactly centred data
#' @param x Anything that `as.matrix()` takes, with observations in rows.
#' @param center,scale.,weights,denominator As for `pca()`.
#' @return List: `sdev`, `rotation`, the `standardized` data and each row's `share` of the weight.
reference_pca <- function(x, center = TRUE, scale. = FALSE, weights = NULL, denominator = "n-1") {
  x <- as.matrix(x) + 0
  n <- nrow(x)
  share <- if (is.null(weights)) rep(1 / n, n) else weights / sum(weights)
  factor <- sqrt(share / if (denominator == "n") 1 else 1 - sum(share^2))
  x <- if (isTRUE(center)) exactly_centred(x, share) else x - rep(center, each = n)
  if (isTRUE(scale.)) scale. <- sqrt(colSums((x * factor)^2))
  if (!isFALSE(scale.)) x <- x / rep(scale., each = n)
  parts <- svd(x * factor, nu = 0L)
  list(sdev = parts$d, rotation = parts$v, standardized = x, share = share)
}

#' The sign of each column's largest value; among those within 1e-8 of it, the first
#' @param rotation Numeric matrix.
leading_signs <- function(rotation) {
  apply(rotation, 2L, function(axis) sign(axis[abs(axis) >= max(abs(axis)) - 1e-8][[1L]]))
}

#' A `prcomp()` fit with the signs that `pca()` promises
#' @param ... Arguments of `prcomp()`.
signed_prcomp <- function(...) {
  fit <- prcomp(...)
  signs <- leading_signs(fit$rotation)
  fit$rotation <- sweep(fit$rotation, 2L, signs, "*")
  if (!is.null(fit$x)) fit$x <- sweep(fit$x, 2L, signs, "*")
  fit
}

#' A matrix with its columns' means in its gaps
#' @param x Numeric matrix.
#' @param weights Numeric vector.
mean_filled <- function(x, weights = rep(1, nrow(x))) {
  means <- apply(x, 2L, weighted.mean, weights, na.rm = TRUE)
  ifelse(is.na(x), rep(means, each = nrow(x)), x)
}
