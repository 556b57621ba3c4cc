# Weights of observations, as in stats::cov.wt().

#' Check the user's weights and return them as doubles
#' @param weights Any object.
#' @param input An input.
#' @noRd
check_weights <- function(weights, input) {
  if (!(is.numeric(weights) || is.logical(weights)) || length(weights) != input$n) {
    expected <- paste0(count_of(input$n, "number"), ", one per ", side_noun(input, "observations"))
    abort_argument("weights", expected, weights)
  }
  if (!is.double(weights) || !is.null(attributes(weights))) {
    weights <- as.vector(input_matrix(as_input(weights, "weights")))
  }
  bad <- if (anyNA(weights) || min(weights) < 0 || max(weights) == Inf) {
    which(!is.finite(weights) | weights < 0)
  }
  if (length(bad) > 0L) {
    found <- weights[[bad[[1L]]]]
    abort_prism("argument", sprintf(
      "`weights` must be finite and not negative, but the weight of %s is %s.",
      name_places(input, "observations", bad[[1L]]), if (is.na(found)) "missing" else found
    ))
  }
  weights
}

#' Weights that average 1
#' @param weights Numeric vector, none negative.
#' @noRd
normalize_weights <- function(weights) {
  largest <- max(weights)
  if (largest == 0) {
    abort_prism("argument", "`weights` must not all be zero among the observations that are used.")
  }
  if (largest > 1e100 || largest < 1e-100) weights <- weights / largest
  weights / mean(weights)
}

#' What divides a sum of squares to give a variance
#' @param n Whole number: the observations.
#' @param weights Numeric vector that averages 1, or `NULL`.
#' @param denominator String: `"n-1"` or `"n"`.
#' @noRd
variance_divisor <- function(n, weights, denominator) {
  if (denominator == "n") return(as.double(n))
  divisor <- if (is.null(weights)) n - 1 else n - crossprod(weights)[[1L]] / n
  # That cancels when one weight dominates; the same as a sum over pairs does not.
  if (!is.null(weights) && divisor < n / 2) {
    divisor <- 2 * sum(weights[-1L] * cumsum(weights)[-n]) / n
  }
  # A lone observation divides by its own weight, as in scale().
  if (divisor > 0) divisor else as.double(n)
}
