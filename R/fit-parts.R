# What diagnostics, plots and tidiers read from a fit.

#' Standard deviations, with those at rounding level set to zero
#' @param fit A fit.
#' @param sdev Numeric vector: standard deviations of its components.
#' @noRd
resolved_sdev <- function(fit, sdev = fit$sdev) {
  # A covariance matrix holds squares, so it resolves half as many digits as the data.
  rounding <- if (is.null(fit$covmat)) 1e-13 else 1e-7
  sdev * (sdev > rounding * fit$sdev[1L])
}

#' How many of the kept components have variance
#' @param fit A fit.
#' @noRd
varying_count <- function(fit) min(sum(resolved_sdev(fit) > 0), ncol(fit$rotation))

#' The share of the variance that lies in components beyond `sdev`
#' @param fit A fit.
#' @noRd
unlisted_share <- function(fit) {
  most <- if (is.null(fit$covmat)) min(fit$n, nrow(fit$rotation)) else nrow(fit$rotation)
  if (length(fit$sdev) >= most || fit$total_variance == 0) return(0)
  rest <- 1 - sum(explained_variance(fit, all = TRUE)$proportion)
  if (rest > 1e-13) rest else 0
}

#' Check `k`, which defaults to every kept component
#' @param fit A fit.
#' @param k Any object.
#' @noRd
leading_count <- function(fit, k) {
  if (is.null(k)) return(ncol(fit$rotation))
  check_count(k, "k", 1L, ncol(fit$rotation))
  as.integer(k)
}

#' A weight per row of the scores; rows that `na.exclude` left out have `NA`
#' @param fit A fit with scores.
#' @noRd
score_weights <- function(fit) {
  stats::napredict(fit$na.action, if (is.null(fit$weights)) rep(1, fit$n) else fit$weights)
}

#' New data as an input with all the original variables, dropped constants included
#' @param fit A fit.
#' @param newdata Any object.
#' @param transposed `TRUE` or `FALSE`: are the observations in columns?
#' @noRd
original_input <- function(fit, newdata, transposed) {
  basis <- original_basis(fit, 0L)
  fit$rotation <- matrix(0, nrow(basis$axes), 0L, dimnames = list(basis$names, NULL))
  fit$dropped <- NULL
  newdata_input(fit, newdata, transposed)
}
