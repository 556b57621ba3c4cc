#' How unusual each observation is
#'
#' Hotelling's T-squared is an observation's squared distance from the centre within the first `k`
#' components, in standard deviations. Q is its squared distance from those components, in the
#' centred and scaled units. A large T-squared marks an extreme case of the usual pattern, and a
#' large Q a case that breaks the pattern. Both are right on a truncated fit.
#'
#' Components with no variance count towards Q. If the `k` components hold all the variance, the
#' fitted observations have a Q of 0, so choose a smaller `k`.
#'
#' @section Limits:
#' About `level` of the observations from one normal population fall within each limit, so up to
#' `2 * (1 - level)` of ordinary observations are flagged.
#'
#' * **T-squared** has a beta limit for the fitted observations and an F limit for `newdata`. For a
#'   `covmat` with no `n.obs` it is chi-squared.
#' * **Q** needs no discarded eigenvalues: its cube root is taken as normal, with the mean and
#'   spread of the fitted observations. A fit with no scores uses a scaled chi-squared, from the
#'   variance left over. The limit for `newdata` is wider, because a fit lies closer to its own
#'   observations than to others.
#'
#' With weights, the limits use the effective number of observations, `sum(w)^2 / sum(w^2)`, and are
#' approximate. A limit is `Inf` if there are too few observations to estimate it.
#'
#' @inheritParams predict.prism_pca
#' @param fit A fit from [pca()].
#' @param k Whole number: how many leading components to use. The default is all that the fit kept.
#' @param level Number between 0 and 1: the coverage of each limit.
#' @param ... For `newdata`, the arguments of [predict.prism_pca()] that say how to read it, such as
#'   `observations`, `na.action` and `threads`.
#' @return A data frame with a row per observation and the columns `t2`, `q`, `t2_limit`, `q_limit`
#'   and `outlier`, which is `TRUE` beyond either limit. Repeated row names are made unique.
#' @seealso [contributions()], and `type = "distances"` in [plot.prism_pca()]
#' @examples
#' fit <- pca(USArrests, k = 2, scale. = TRUE)
#' subset(distances(fit), outlier)
#' distances(fit, data.frame(Murder = 15, Assault = 50, UrbanPop = 60, Rape = 20))
#' @export
distances <- function(fit, newdata, k = NULL, level = 0.95, ...) {
  check_fit(fit)
  k <- min(leading_count(fit, k), varying_count(fit))
  check_level(level, "level")
  new <- !missing(newdata) && !is.null(newdata)
  if (...length() > 0L) check_reading_arguments(new, ...)
  if (!new) fitted_scores(fit)
  own <- if (!is.null(fit[["x"]])) split_squares(fit, fit[["x"]], fit$residual_ss, k, !new)
  rows <- own
  if (new) {
    projected <- project(fit, newdata, ..., residuals = TRUE)
    rows <- split_squares(fit, projected$scores, projected$residual_ss, k, TRUE)
  }
  limits <- c(t2_limit(fit, k, level, new), q_limit(fit, own$q, k, level, new))
  # Where the components hold all the variance, this much of Q is rounding.
  if (limits[[2L]] == 0) rows$q[which(rows$q <= 1e-12 * fit$total_variance)] <- 0
  # Observations that all lie at one distance lie on the limit, and rounding must not flag them.
  bounds <- limits * (1 + 1e-8)
  n <- length(rows$q)
  result <- list2DF(list(
    t2 = rows$t2, q = rows$q, t2_limit = rep(limits[[1L]], n), q_limit = rep(limits[[2L]], n),
    outlier = rows$t2 > bounds[[1L]] | rows$q > bounds[[2L]]
  ))
  omitted <- if (!new) omitted_rows(fit)
  if (is.null(rows$names) && is.null(omitted)) return(result)
  structure(result, row.names = make.unique(names_or_numbers(rows$names, seq_len(n), omitted)))
}

#' Each observation's T-squared and Q for the first components
#' @param fit A fit.
#' @param scores Numeric matrix.
#' @param residual_ss Numeric vector: what all the columns of `scores` leave.
#' @param k Whole number.
#' @param with_t2 `TRUE` or `FALSE`.
#' @noRd
split_squares <- function(fit, scores, residual_ss, k, with_t2) {
  q <- unname(residual_ss)
  t2 <- 0 * q
  # A column at a time, since the scores can be as large as the data.
  for (j in seq_len(ncol(scores))) {
    if (j > k) {
      q <- q + scores[, j]^2
    } else if (with_t2) {
      t2 <- t2 + (scores[, j] / fit$sdev[[j]])^2
    }
  }
  list(t2 = unname(t2), q = unname(q), names = rownames(scores))
}
