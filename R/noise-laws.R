# What white noise does to a spectrum. A spectrum is a list:
#   values   the leading eigenvalues of the unbiased covariance, with rounding errors set to zero
#   rest     rest[k + 1] is the sum of all eigenvalues after the first k, known or not
#   df, p    the degrees of freedom, and the number of variables that vary
#   size     min(df, p): how many eigenvalues can be positive
#   scaled   whether each variable was divided by its own estimated spread
#
# Taking away k components leaves noise of df - k by p - k, whose laws are used below.

# Quantiles of the Tracy-Widom law, each found once.
tracy_widom_quantiles <- new.env(parent = emptyenv())

#' Assemble a spectrum
#' @param values Numeric vector: leading eigenvalues.
#' @param variances Numeric vector: each variable's variance.
#' @param df Number.
#' @param scaled `TRUE` or `FALSE`.
#' @param rounding Number: the share of the first value that can't be told from zero.
#' @noRd
new_spectrum <- function(values, variances, df, scaled, rounding = 1e-24) {
  p <- sum(variances > 0)
  size <- min(df, p)
  check_spectrum_size(p, df)
  values <- values[seq_len(min(size, length(values)))]
  values[values <= rounding * values[[1L]]] <- 0
  unseen <- if (length(values) < size) sum(variances) - sum(values) else 0
  # The subtraction leaves rounding where nothing is left.
  if (unseen < 1e-12 * values[[1L]]) {
    unseen <- 0
    values <- c(values, double(size - length(values)))
  }
  rest <- c(rev(cumsum(rev(values))), 0) + unseen
  list(values = values, rest = rest, df = df, p = p, size = size, scaled = scaled)
}

#' Require two eigenvalues, so that one can be compared with another
#' @param p,df Numbers, as in a spectrum.
#' @noRd
check_spectrum_size <- function(p, df) {
  if (min(p, df) >= 2L) return(invisible())
  abort_prism(
    "shape", "Too little varies to tell signal from noise.",
    x = sprintf("The data has %s and %s of freedom; both must be at least 2.",
                count_of(p, "non-constant variable"), count_of(df, "degree"))
  )
}

#' The noise variance, if the first `k` components are real
#' @param spectrum A spectrum.
#' @param k Whole number.
#' @noRd
noise_level <- function(spectrum, k) {
  if (k >= spectrum$size) return(0)
  spectrum$rest[[k + 1L]] / (spectrum$p - k) * (spectrum$df / (spectrum$df - k))
}

#' What eigenvalue `k + 1` exceeds with probability `alpha`, if only `k` components are real
#' @param spectrum A spectrum.
#' @param k Integer vector, below `size - 1`.
#' @param alpha Number.
#' @noRd
tracy_widom_threshold <- function(spectrum, k, alpha) {
  key <- sprintf("%a", alpha)
  if (is.null(tracy_widom_quantiles[[key]])) {
    tracy_widom_quantiles[[key]] <- RMTstat::qtw(alpha, lower.tail = FALSE)
  }
  law <- list(mean = -1.2065336, variance = 1.6077810)
  df <- as.double(spectrum$df - k)
  p <- as.double(spectrum$p - k)
  edge <- RMTstat::WishartMaxPar(df, p)
  mean <- edge$centering + law$mean * edge$scaling
  # The level is estimated too. The largest value over the average is independent of the average,
  # whose relative variance is 2 / (df p), so the ratio has the same mean but this smaller variance.
  wobble <- 2 / (df * p)
  variance <- pmax(law$variance * edge$scaling^2 - wobble * mean^2, 0) / (1 + wobble)
  # Scaling takes the relative variance 2 / df out of the variables' spreads; see edge_shift().
  if (spectrum$scaled) mean <- mean * (1 - edge_shift(2 / df, df, p))
  ratio <- mean + (tracy_widom_quantiles[[key]] - law$mean) * sqrt(variance / law$variance)
  spectrum$rest[k + 1L] / p * pmax(ratio, 1)
}

#' The share by which uneven noise raises the largest eigenvalue, to first order
#' @param unevenness Number: the variance of the variables' noise levels, over their squared mean.
#' @param df,p Numbers.
#' @noRd
edge_shift <- function(unevenness, df, p) unevenness * sqrt(df / p)

#' The Marchenko-Pastur law of the positive eigenvalues after the first `k`, scaled to mean 1
#' @param spectrum A spectrum, or a list with its `df` and `p`.
#' @param k Whole number.
#' @return List: increasing `values`, and the share `below` each.
#' @noRd
bulk_law <- function(spectrum, k) {
  sides <- c(spectrum$df, spectrum$p) - k
  ratio <- min(sides) / max(sides)
  # On this cosine grid the density's square roots are smooth, so the midpoint rule integrates it
  # to five digits, hundreds of times sooner than RMTstat::pmp() does.
  angles <- seq.int(0, pi, length.out = 513L)
  at <- function(angle) 1 + ratio - 2 * sqrt(ratio) * cos(angle)
  middles <- angles[-1L] - angles[[2L]] / 2
  mass <- cumsum(RMTstat::dmp(at(middles), svr = 1 / ratio) * sin(middles))
  list(values = at(angles), below = c(0, mass / mass[[length(mass)]]))
}

#' Read a curve between its points, and hold its ends beyond them
#' @param x,y Numeric vectors; `x` increases.
#' @param at Numeric vector.
#' @noRd
interpolate <- function(x, y, at) stats::approx(x, y, at, rule = 2L, ties = "ordered")$y

#' Whether the known eigenvalues after the first `k` follow the Marchenko-Pastur law
#' @param spectrum A spectrum.
#' @param k Whole number.
#' @noRd
bulk_fits <- function(spectrum, k) {
  count <- spectrum$size - k
  # A bulk that is the lesser part of the spectrum is no evidence of noise.
  if (k > count) return(FALSE)
  bulk <- spectrum$values[seq_along(spectrum$values) > k]
  if (length(bulk) == 0L || bulk[[1L]] == 0) return(TRUE)
  law <- bulk_law(spectrum, k)
  below <- interpolate(law$values, law$below, bulk / (spectrum$rest[[k + 1L]] / count))
  # Eigenvalues repel, so the number above any point strays from the law's by only about
  # log(count), not by its square root. White noise passes this bound in over 99% of simulations.
  max(abs(count * (1 - below) - (seq_along(bulk) - 0.5))) <= 1.2 + 0.4 * log(count) + count / 500
}
