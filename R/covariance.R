#' Covariance and correlation matrices
#'
#' Give the results of [stats::cov()] and [stats::cor()], or with `weights` of [stats::cov.wt()].
#' The data is centred as it is read, so it is never copied and a large offset costs no accuracy.
#'
#' @inheritParams pca
#' @param denominator String: `"n-1"` for the unbiased covariance, or `"n"` for the Gaussian
#'   maximum-likelihood one.
#' @return A symmetric numeric matrix with a row and a column per variable. A constant variable has
#'   no correlation, and is an error in `correlation()`.
#' @seealso [center()]; [pca()], whose `covmat` takes either result.
#' @examples
#' covariance(food_ratings)
#' covariance(food_ratings, denominator = "n")
#' correlation(airquality, na.action = na.omit)
#' @export
covariance <- function(x, denominator = c("n-1", "n"), ..., weights = NULL, na.action = na.fail,
                       threads = NULL, cluster = NULL) {
  if (...length() > 0L) reject_dots(...)
  denominator <- match_choice(denominator, c("n-1", "n"), "denominator")
  settings <- list(
    denominator = denominator, weights = weights, na.action = na.action, threads = threads
  )
  second_moments(as_data(x, cluster = cluster), settings, correlate = FALSE)
}

#' @rdname covariance
#' @export
correlation <- function(x, ..., weights = NULL, na.action = na.fail, threads = NULL,
                        cluster = NULL) {
  if (...length() > 0L) reject_dots(...)
  settings <- list(denominator = "n-1", weights = weights, na.action = na.action, threads = threads)
  second_moments(as_data(x, cluster = cluster), settings, correlate = TRUE)
}

#' The covariance or correlation of data
#' @param input From `as_data()`.
#' @param settings List, as for `standardize()`, with `threads`.
#' @param correlate `TRUE` or `FALSE`.
#' @noRd
second_moments <- function(input, settings, correlate) {
  p <- input$p
  check_result_size(p, p, "Use fewer variables. `pca(x, k = )` does not form this matrix.")
  input <- for_crossproduct(input, settings)
  engine <- new_engine(settings$threads, (p + 32) * max(input$n, 1, na.rm = TRUE) * p)
  transform <- standardize(input, TRUE, FALSE, settings, engine)
  check_enough_observations(transform, settings$denominator)
  covariance_of(transform, correlate, engine)
}

#' The covariance or correlation under a transform's centre and weights
#' @param transform List from `standardize()`.
#' @param correlate `TRUE` or `FALSE`.
#' @param engine List from `new_engine()`.
#' @noRd
covariance_of <- function(transform, correlate, engine) {
  spread <- transform$spread
  if (correlate) check_scalable(transform, "Remove what is constant.", "correlate")
  unit <- safe_units(spread)
  extreme <- any(unit != 1)
  if (extreme && !correlate) check_variance_range(transform$input, spread)
  if (!is.null(transform$moments)) return(covariance_of_moments(transform, correlate))
  transform$scale <- if (extreme) unit else FALSE
  cpp_covariance(transform$input, transform, if (correlate) NA else transform$divisor, engine)
}

#' Stop if a variance would overflow or underflow
#' @param input An input.
#' @param spread Numeric vector: standard deviations.
#' @noRd
check_variance_range <- function(input, spread) {
  large <- which(spread^2 == Inf)
  if (length(large) > 0L) abort_range(input, large, "large")
  small <- which(spread > 0 & spread^2 < .Machine$double.xmin)
  if (length(small) > 0L) abort_range(input, small, "small")
}
