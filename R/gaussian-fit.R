#' Fit a multivariate normal distribution
#'
#' Gives the maximum-likelihood mean and covariance, the log-likelihood, and the log density of new
#' observations. Densities come from the components of the standardised data, not from inverting the
#' covariance, so they stay accurate when variables are nearly collinear or in very different units.
#'
#' The likelihood has no maximum if the covariance is singular, as it is unless there are more
#' observations than variables. That is an error; use [shrink_covariance()] for such data.
#'
#' @inheritParams choose_rank
#' @inheritParams predict.prism_pca
#' @param x For `gaussian_fit()`, data or [moments()] as for [pca()]. For the methods, its result.
#' @param object A result of `gaussian_fit()`.
#' @param newdata A matrix or data frame, or a vector for one observation. Variables are matched as
#'   in [predict.prism_pca()].
#' @param choices Integer or character vector: the one or two variables to draw.
#' @param ... For `plot()`, graphical parameters. `print()` ignores them. Otherwise empty.
#' @return `gaussian_fit()` gives a plain list of class `prism_gaussian`, with no copy of the data:
#' \describe{
#'   \item{`mean`, `covariance`}{The estimates. The covariance has divisor `n`.}
#'   \item{`n`, `na.action`}{The number of observations used, and those left out, if any.}
#'   \item{`log_determinant`}{The logarithm of the covariance's determinant.}
#'   \item{`whitening`}{The centre, scale and axes that make the variables standard normal.}
#' }
#'   `logLik()` gives the maximum, with its \eqn{p (p + 3) / 2} parameters, so [AIC()] and [BIC()]
#'   work. `predict()` gives a numeric vector of log densities. `plot()` draws the ellipses that
#'   hold 50% and 95% of two variables, or the density of one.
#' @seealso [shrink_mean()] and [shrink_covariance()], which do better with many variables.
#' @examples
#' fit <- gaussian_fit(iris[1:50, 1:4])
#' fit
#' AIC(fit)
#' predict(fit, iris[c(1, 51, 101), ])
#' plot(fit)
#' points(iris[1:50, 1:2])
#' @export
gaussian_fit <- function(x, ..., na.action = na.fail, threads = NULL, cluster = NULL) {
  if (...length() > 0L) reject_dots(...)
  settings <- list(denominator = "n", na.action = na.action, threads = threads)
  input <- for_crossproduct(as_data(x, cluster = cluster), settings)
  check_not_empty(input)
  if (!is.null(input$moments) && is_weighted(input$moments)) {
    abort_prism("argument", "Moments with unequal weights have no likelihood.")
  }
  check_more_observations(input)
  p <- input$p
  check_memory(6 * p^2, sprintf("A normal fit to %s", count_of(p, "variable")), "Use fewer.")
  engine <- new_engine(threads, (3 * p + 32) * max(input$n, p, na.rm = TRUE) * p)
  transform <- standardize(input, TRUE, TRUE, settings, engine)
  input <- transform$input
  check_more_observations(input)
  if (min(transform$spread) == 0) abort_singular(describe_constants(transform))
  check_variance_range(input, transform$spread)
  core <- find_components(transform, list(), engine)
  # Below 1e-7, the covariance's condition number leaves its own entries no digits to invert.
  least <- if (inherits(input, "moments_source")) resolved_by_moments else 1e-7
  if (core$sdev[[p]] < least * core$sdev[[1L]]) {
    involved <- which(abs(core$rotation[, p]) > 1e-3 * max(abs(core$rotation[, p])))
    abort_singular(sprintf("`x` is collinear in %s.", name_places(input, "variables", involved)))
  }
  whitening <- c(
    transform[c("center", "center_remainder", "scale")],
    list(rotation = core$rotation / rep(core$sdev, each = p), variable_variance = core$variances)
  )
  fit <- list(
    mean = transform$center, covariance = covariance_of(transform, FALSE, engine),
    n = input$n, log_determinant = 2 * sum(log(core$sdev), log(transform$spread)),
    whitening = whitening
  )
  fit$na.action <- input$omitted
  fit$incomplete <- input$incomplete
  structure(fit, class = "prism_gaussian")
}

#' Require more observations than variables
#' @param input An input.
#' @noRd
check_more_observations <- function(input) {
  if (is.na(input$n) || input$n > input$p) return(invisible())
  abort_singular(sprintf(
    "`x` has %s, and needs more than its %s.",
    count_of(input$n, if (is.null(input$omitted)) "row" else "complete row"),
    count_of(input$p, "column")
  ))
}

#' Stop for a singular covariance
#' @param cause String.
#' @noRd
abort_singular <- function(cause) {
  abort_prism(
    "singular", "The covariance is singular, so the likelihood has no maximum.", x = cause,
    i = "Use fewer variables, or `shrink_covariance()` for a positive definite estimate."
  )
}

#' The log density at squared Mahalanobis distances
#' @param fit A normal fit.
#' @param squares Numeric vector.
#' @noRd
log_density <- function(fit, squares) {
  -(length(fit$mean) * log(2 * pi) + fit$log_determinant + squares) / 2
}

#' @rdname gaussian_fit
#' @importFrom stats logLik
#' @export
logLik.prism_gaussian <- function(object, ...) {
  if (...length() > 0L) reject_dots(...)
  p <- length(object$mean)
  # At the maximum, the squared distances average exactly p.
  structure(object$n * log_density(object, p), df = p * (p + 3) / 2, nobs = object$n,
            class = "logLik")
}

#' @rdname gaussian_fit
#' @importFrom stats nobs
#' @export
nobs.prism_gaussian <- function(object, ...) object$n

#' @rdname gaussian_fit
#' @export
predict.prism_gaussian <- function(object, newdata, ..., na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(newdata) || is.null(newdata)) {
    abort_prism("argument", "`newdata` is needed, because the fit holds no copy of the data.")
  }
  scores <- project(object$whitening, newdata, "rows", na.action, "none", threads)$scores
  log_density(object, rowSums(scores^2))
}

#' @rdname gaussian_fit
#' @export
print.prism_gaussian <- function(x, ...) {
  p <- length(x$mean)
  likelihood <- logLik(x)
  writeLines(c(
    sprintf("Normal fit to %s of %s", count_of(x$n, "observation"), count_of(p, "variable")),
    describe_incomplete(x),
    sprintf("Log-likelihood %s, with %s.", format(c(likelihood)),
            count_of(attr(likelihood, "df"), "parameter"))
  ))
  print_means(x$mean, x$whitening$scale)
  invisible(x)
}

#' @rdname gaussian_fit
#' @export
plot.prism_gaussian <- function(x, choices = seq_len(min(2L, length(x$mean))), ...) {
  names <- names(x$mean)
  shown <- match(choices, if (is.character(choices)) names else seq_along(x$mean))
  if (!length(shown) %in% 1:2 || anyNA(shown) || anyDuplicated(shown) > 0L) {
    abort_argument("choices", "one or two of the fit's variables", choices)
  }
  labels <- c(if (is.null(names)) paste("Variable", shown) else names[shown], "Density")
  mean <- x$mean[shown]
  sd <- x$whitening$scale[shown]
  draw <- function(curve) {
    defaults <- c(curve, type = "l", las = 1L, xlab = labels[[1L]], ylab = labels[[2L]])
    do.call(graphics::plot.default, utils::modifyList(defaults, list(...)), quote = TRUE)
  }
  if (length(shown) == 1L) {
    z <- seq(-4, 4, length.out = 201L)
    draw(list(x = mean + sd * z, y = stats::dnorm(z) / sd))
    return(invisible(x))
  }
  # Two cosines that differ in phase by acos(r) trace the ellipse of correlation r.
  phase <- acos(x$covariance[shown[[1L]], shown[[2L]]] / sd[[1L]] / sd[[2L]])
  angle <- seq(0, 2 * pi, length.out = 201L)
  ellipse <- function(share) {
    reach <- sd * sqrt(stats::qchisq(share, 2))
    list(x = mean[[1L]] + reach[[1L]] * cos(angle),
         y = mean[[2L]] + reach[[2L]] * cos(angle + phase))
  }
  draw(ellipse(0.95))
  graphics::lines(ellipse(0.5), lty = 2L)
  graphics::points(mean[[1L]], mean[[2L]], pch = 3L)
  graphics::legend(if (phase < pi / 2) "topleft" else "topright", c("95%", "50%"), lty = 1:2,
                   bty = "n")
  invisible(x)
}
