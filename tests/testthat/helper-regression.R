#' A response `y`, and predictors `x` as one matrix column
#' @inheritParams noise
#' @param x Numeric matrix.
regression_frame <- function(n, p, seed = 1L, x = measurements(n, p, seed)) {
  y <- x %*% noise(ncol(x), 1L, seed + 3L) / sqrt(ncol(x)) + noise(nrow(x), 1L, seed + 4L)
  data.frame(y = drop(y), x = I(x))
}

#' The cross-validated RMSE for 0 to `most` components, from an SVD of each fold's training rows
#' @param data Data frame from `regression_frame()`.
#' @param folds Vector with each row's fold.
#' @param most Whole number.
#' @param scale,intercept `TRUE` or `FALSE`.
#' @param weights Numeric vector.
reference_validation <- function(data, folds, most, scale = FALSE, intercept = TRUE,
                                 weights = rep(1, nrow(data))) {
  squares <- vapply(unique(folds), function(fold) {
    w <- weights * (folds != fold)
    z <- cbind(data$y, unclass(data$x))
    for (pass in seq_len(2L * intercept)) z <- sweep(z, 2L, colSums(w * z) / sum(w))
    x <- z[, -1L, drop = FALSE]
    size <- sqrt(colSums(w * x^2))
    if (scale) x <- sweep(x, 2L, ifelse(size > 0, size, Inf), "/")
    s <- svd(sqrt(w) * x, most, most)
    d <- s$d[seq_len(most)]
    slopes <- ifelse(d > 1e-13 * d[[1L]], crossprod(s$u, sqrt(w) * z[, 1L]) / d, 0)
    predicted <- cbind(0, x %*% s$v %*% (slopes * upper.tri(diag(most), diag = TRUE)))
    colSums((weights - w) * (z[, 1L] - predicted)^2)
  }, numeric(most + 1L))
  sqrt(rowSums(squares) / sum(weights))
}

#' Expect every value to have a small relative error
#' @param object,expected Numeric vectors.
#' @inheritParams expect_accurate_fit
expect_digits <- function(object, expected, tolerance = 1e-9, info = NULL) {
  error <- if (length(object) == length(expected)) max(abs(object / expected - 1)) else Inf
  expect(isTRUE(error <= tolerance), sprintf("The relative error is %.3g.", error), info = info)
}
