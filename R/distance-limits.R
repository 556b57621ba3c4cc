# Limits for T-squared and Q, for observations from one normal population.

#' The sample sizes behind a fit
#' @param fit A fit whose `n` is known.
#' @return List: the effective `n`, the degrees of `freedom`, the `divisor` of the variances, and
#'   whether the centre was `estimated`.
#' @noRd
sample_sizes <- function(fit) {
  n <- if (is.null(fit$weights)) fit$n else sum(fit$weights)^2 / sum(fit$weights^2)
  if (isTRUE(fit$moments$weighted)) n <- fit$moments$effective_n
  estimated <- !is.null(fit$center_remainder) || !is.null(fit$covmat)
  list(
    n = n, freedom = n - estimated, divisor = if (fit$denominator == "n") n else max(n - 1, 1),
    estimated = estimated
  )
}

#' The limit of T-squared
#'
#' With m degrees of freedom and divisor d, a fitted observation has
#'   T^2 ~ d (m / n) Beta(k / 2, (m - k) / 2),
#' and a new one, whose variance about an estimated centre is 1 + 1 / n times as large,
#'   T^2 ~ d (1 + 1 / n) k / (m - k + 1) F(k, m - k + 1).
#' @param fit A fit.
#' @param k Whole number.
#' @param level Number.
#' @param new `TRUE` or `FALSE`: for observations that were not fitted?
#' @noRd
t2_limit <- function(fit, k, level, new) {
  if (is.na(fit$n) || k == 0L) return(stats::qchisq(level, k))
  size <- sample_sizes(fit)
  spare <- size$freedom - k
  if (spare < 0) return(Inf)
  size$divisor * if (new) {
    (1 + size$estimated / size$n) * k / (spare + 1) * stats::qf(level, k, spare + 1)
  } else {
    size$freedom / size$n * stats::qbeta(level, k / 2, spare / 2)
  }
}

#' The limit of Q
#' @inheritParams t2_limit
#' @param q Numeric vector: Q of the fitted observations, or `NULL` if the fit has no scores.
#' @noRd
q_limit <- function(fit, q, k, level, new) {
  if (k == nrow(fit$rotation) || fit$total_variance == 0) return(0)
  share <- if (is.null(q)) {
    q_limit_from_spectrum(fit, k, level)
  } else {
    q_limit_from_rows(q / fit$total_variance, score_weights(fit), level)
  }
  limit <- share * fit$total_variance
  if (!new || is.na(fit$n)) return(limit)
  # As in a regression on k scores, the mean squared residual is (m - k) / n of the noise variance
  # for a fitted observation, and (1 + 1 / n) (m - 1) / (m - k - 1) of it for a new one.
  size <- sample_sizes(fit)
  spare <- size$freedom - k
  if (spare <= 1) return(Inf)
  # Variances are sums of squares over the divisor, where a mean Q is over n.
  if (is.null(q)) limit <- limit * size$divisor / size$n
  limit * (size$n + size$estimated) * (size$freedom - 1) / (spare * (spare - 1))
}

#' A limit from the fitted observations' own Q
#'
#' Q is close to a scaled chi-squared, whose cube root is close to normal (Wilson and Hilferty).
#' Matching the moments of Q itself would let one gross outlier drive the limit to zero.
#' @param q Numeric vector, as shares of the total variance.
#' @param weights Numeric vector.
#' @param level Number.
#' @noRd
q_limit_from_rows <- function(q, weights, level) {
  average <- function(values) mean(weights * values, na.rm = TRUE)
  if (average(q) <= 1e-22) return(0)
  root <- q^(1 / 3)
  middle <- average(root)
  max(middle + stats::qnorm(level) * sqrt(average((root - middle)^2)), min(root, na.rm = TRUE))^3
}

#' A limit, as a share of the total variance, from the variance that the components leave
#'
#' Box's approximation: Q ~ (b / a) chi-squared(a^2 / b), where a and b sum the other eigenvalues
#' and their squares. None that `sdev` lacks exceeds the last known, which bounds their part of b.
#' @inheritParams t2_limit
#' @noRd
q_limit_from_spectrum <- function(fit, k, level) {
  shares <- (resolved_sdev(fit) / sqrt(fit$total_variance))^2
  listed <- shares[seq_along(shares) > k]
  rest <- unlisted_share(fit)
  a <- sum(listed) + rest
  b <- sum(listed^2) + rest * min(shares, rest)
  if (b == 0) 0 else b / a * stats::qchisq(level, a^2 / b)
}

#' Require a probability strictly between 0 and 1
#' @param value Any object.
#' @param name String.
#' @noRd
check_level <- function(value, name) {
  if (!is_number(value) || value <= 0 || value >= 1) {
    abort_argument(name, "a number between 0 and 1, such as 0.95", value)
  }
}
