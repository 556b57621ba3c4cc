#' Means with less error than the sample's
#'
#' Pulling three or more means toward a common target lowers their total squared error, whatever
#' the true means are. This is the positive-part James-Stein estimator.
#'
#' Each mean keeps the share \eqn{\max(0, 1 - c / \sum z_j^2)} of its distance from the target,
#' where \eqn{z_j} is that distance in standard errors. For independent means with one known
#' variance, \eqn{c} is \eqn{p - 2}, or \eqn{p - 3} toward the grand mean.
#'
#' Correlated variables, and variables whose variances differ widely, count for fewer dimensions.
#' \eqn{c} is then lowered so that the expected error falls both in the data's units and in standard
#' errors. Where that leaves nothing to gain, the plain means are returned with a message. Estimated
#' variances are pooled unless Bartlett's test tells them apart at the 1% level. A constant variable
#' keeps its value.
#'
#' @inheritParams choose_rank
#' @param x A matrix or data frame, as for [pca()], or a numeric vector of estimates.
#' @param toward `"grand_mean"` (the means' average, weighted by precision), `"zero"`, a number, or
#'   a numeric vector with a value per mean.
#' @param noise_variance The known variance of one value of `x`, whose errors must be independent: a
#'   number, or one per mean. `NULL` estimates it, which needs two or more rows.
#' @return A numeric vector with a value per column of `x`, or per element if it is a vector.
#' @seealso [shrink_covariance()], `vignette("many-variables")`
#' @examples
#' set.seed(1)
#' truth <- rnorm(50, sd = 0.3)
#' x <- matrix(rnorm(8 * 50, mean = truth), 8, byrow = TRUE)
#' sum((colMeans(x) - truth)^2)
#' sum((shrink_mean(x) - truth)^2)
#'
#' shrink_mean(c(a = 2.1, b = -0.4, c = 0.9, d = 1.6, e = -1.2), noise_variance = 1)
#' @export
shrink_mean <- function(x, toward = "grand_mean", noise_variance = NULL, ..., na.action = na.fail,
                        threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  # A vector of estimates is one observation of each.
  input <- as_input(x, "x", transposed = length(dim(x)) < 2L)
  engine <- new_engine(threads, (min(input$n, input$p) + 32) * input$n * input$p)
  settings <- list(denominator = "n-1", na.action = na.action)
  transform <- standardize(input, TRUE, FALSE, settings, engine)
  means <- transform$center
  target <- mean_target(toward, input)
  noise <- mean_noise(transform, noise_variance)
  free <- noise$spread > 0
  needed <- 3L + is.null(target)
  if (sum(free) < needed) {
    return(plain_means(means, sprintf(
      "Shrinking toward this target gains only with %d or more uncertain means, not %d.",
      needed, sum(free)
    )))
  }

  precision <- ifelse(free, (min(noise$spread[free]) / noise$spread)^2, 0)
  precision <- precision / sum(precision)
  # Distances are taken from a nearby value first, so that a large offset costs nothing.
  origin <- if (is.null(target)) means[[which.max(precision)]] else target
  distance <- (means - origin) + transform$center_remainder
  if (is.null(target)) distance <- distance - sum(precision * distance)
  constant <- stein_constant(transform, noise, if (is.null(target)) sqrt(precision), engine)
  if (constant <= 0) {
    return(plain_means(
      means, "The variables are too correlated, or their variances too unequal, for a sure gain."
    ))
  }
  if (noise$df < Inf && transform$input$n <= 3L) {
    inform_prism("few_rows", "So few rows can't show correlation between the variables.",
                 i = "If it is strong, the plain means may be better.")
  }
  pull <- min(1, constant / (transform$input$n * sum((distance / noise$spread)[free]^2)))
  means + free * (transform$center_remainder - pull * distance)
}

#' Return the means unshrunk, and say why
#' @param means Numeric vector.
#' @param cause String.
#' @noRd
plain_means <- function(means, cause) {
  inform_prism("plain_mean", "Too few dimensions to gain by shrinking: returning the plain means.",
               i = cause)
  means
}

#' Check numbers that are given once, or once per mean
#' @param values Any object.
#' @param name String.
#' @param input An input.
#' @param choices String: what else the argument may be.
#' @noRd
per_mean <- function(values, name, input, choices) {
  if (!is.numeric(values) || !length(values) %in% c(1L, input$p)) {
    expected <- sprintf("%s, a number or %s", choices, count_of(input$p, "number"))
    abort_argument(name, expected, values)
  }
  if (length(values) == 1L) values <- rep(unname(values), input$p)
  unname(per_variable(values, name, input))
}

#' The target of each mean; `NULL` for the grand mean
#' @param toward Any object.
#' @param input An input.
#' @noRd
mean_target <- function(toward, input) {
  if (!is.character(toward)) return(per_mean(toward, "toward", input, "\"grand_mean\", \"zero\""))
  if (match_choice(toward, c("grand_mean", "zero"), "toward") == "zero") double(input$p)
}

#' The standard deviation of one value of each variable, and the estimate's degrees of freedom
#' @param transform List from `standardize()`.
#' @param noise_variance Any object.
#' @noRd
mean_noise <- function(transform, noise_variance) {
  input <- transform$input
  if (!is.null(noise_variance)) {
    variance <- per_mean(noise_variance, "noise_variance", input, "`NULL`")
    if (any(variance <= 0)) abort_argument("noise_variance", "positive", min(variance))
    return(list(spread = sqrt(variance), df = Inf))
  }
  df <- input$n - 1
  if (df == 0) {
    abort_prism(
      "argument", "`noise_variance` is needed when `x` has one value for each mean.",
      i = "Give the variance of the estimates, or data with a row per observation."
    )
  }
  spread <- unname(transform$spread)
  free <- spread > 0
  count <- sum(free)
  if (count < 2L) return(list(spread = spread, df = df))
  pooled <- max(spread) * sqrt(mean((spread[free] / max(spread))^2))
  # Bartlett's statistic, on its exact mean for normal data, which holds for two rows as well.
  statistic <- 2 * sum(log(pooled) - log(spread[free]))
  bias <- function(df) log(df / 2) - digamma(df / 2)
  expected <- count * (bias(df) - bias(count * df))
  if (statistic / expected * (count - 1) > stats::qchisq(0.99, count - 1)) {
    list(spread = spread, df = df)
  } else {
    list(spread = pooled * free, df = count * df)
  }
}

#' The constant c of the estimator; 0 or less if no gain is sure
#'
#' Say the standardised distances' covariance has trace t and largest eigenvalue l. By Stein's
#' lemma, the squared error in standard errors falls for c < 2 (t - 2 l), and most surely at half
#' of that. In the data's units, t shrinks by the mean variance over the largest.
#' @param transform List from `standardize()`.
#' @param noise List from `mean_noise()`.
#' @param removed Numeric unit vector: the direction that fitting the target takes away, or `NULL`.
#' @param engine List from `new_engine()`.
#' @noRd
stein_constant <- function(transform, noise, removed, engine) {
  spread <- noise$spread[noise$spread > 0]
  shape <- if (noise$df < Inf && transform$input$n > 2L) {
    error_shape(rescale(as_subject(transform), noise$spread), removed, engine)
  } else {
    list(trace = length(spread) - !is.null(removed), largest = 1)
  }
  in_units <- shape$trace * mean((spread / max(spread))^2)
  min(shape$trace - 2 * shape$largest, 2 * (in_units - 2 * shape$largest)) / (1 + 2 / noise$df)
}

#' The trace of the variables' true correlation, and a bound on its largest eigenvalue
#' @param subject A standardised subject.
#' @inheritParams stein_constant
#' @noRd
error_shape <- function(subject, removed, engine) {
  core <- find_components(subject, list(k = 2L), engine)
  spectrum <- new_spectrum(core$sdev^2, core$variances, subject$divisor, FALSE)
  # Sampling spreads the eigenvalues of uncorrelated variables too, so only real ones count.
  k <- min(tracy_widom_verdict(spectrum, 0.01)$rank, 2L)
  estimate <- debias(spectrum, k)
  top <- c(estimate$variance, rep(estimate$noise_variance, 2L))
  if (is.null(removed)) return(list(trace = spectrum$p, largest = top[[1L]]))
  if (k == 0L) return(list(trace = spectrum$p - 1, largest = 1))
  scores <- cpp_project(subject$input, subject, matrix(removed), FALSE, engine)$scores
  along <- sum(scores^2) / subject$divisor
  # The correlation is at most top[2] I + (top[1] - top[2]) v v', and v loses its removed part.
  left <- 1 - sum(removed * core$rotation[, 1L])^2
  list(trace = spectrum$p - along, largest = top[[2L]] + (top[[1L]] - top[[2L]]) * left)
}
