# Units that keep squares and products in range. Each is a power of two, which comes off again
# without rounding.

#' The power of two at or below each size, or 1 for a size of zero
#' @param size Numeric vector with no negative values.
#' @noRd
unit_near <- function(size) 2^floor(log2(size + (size == 0)))

#' A transform's scale times the power of two that brings its data near unit size
#' @param transform List from `standardize()`.
#' @return List: the `scale`, and the power, `unit`.
#' @noRd
unit_scale <- function(transform) {
  scale <- if (is.double(transform$scale)) transform$scale else rep(1, transform$input$p)
  unit <- unit_near(max(abs(transform$spread / scale)))
  list(scale = scale * unit, unit = unit)
}

#' A unit for each variable: 1, or for an extreme spread a power of two near it
#' @param spread Numeric vector.
#' @noRd
safe_units <- function(spread) {
  units <- rep(1, length(spread))
  extreme <- which(spread > 1e50 | (spread < 1e-50 & spread > 0))
  if (length(extreme) > 0L) units[extreme] <- pmax(unit_near(spread[extreme]), 2^-1000)
  units
}
