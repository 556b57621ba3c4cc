# Data with known components, for the tests of rank and shrinkage.

#' Unit noise plus components that add the variances `strength`, along the attribute `"axes"`
#' @param n,p,seed Whole numbers.
#' @param strength Numeric vector.
spiked <- function(n, p, strength, seed = 1L) {
  k <- length(strength)
  axes <- random_basis(p, k, seed + 100000L)
  signal <- noise(n, k, seed + 200000L) %*% (t(axes) * sqrt(strength))
  structure(noise(n, p, seed) + signal, axes = axes)
}

#' Multiply each column by its own number
#' @param x Numeric matrix.
#' @param units Numeric vector.
in_units <- function(x, units) x * rep(units, each = nrow(x))

#' The rank that `choose_rank()` finds
#' @param ... Its arguments.
rank_of <- function(...) choose_rank(...)$rank
