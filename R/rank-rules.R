# The rules that need only a spectrum. Each gives a verdict, a list:
#   method, rank
#   threshold   what each eigenvalue was compared with, as far as the first that fell short
#   noise_variance

#' The verdict of comparing eigenvalues with thresholds until one falls short
#' @param method String.
#' @param spectrum A spectrum.
#' @param threshold Numeric vector: one for each leading eigenvalue that can be tested.
#' @noRd
new_verdict <- function(method, spectrum, threshold) {
  # The margin keeps rounding from deciding a tie.
  short <- spectrum$values[seq_along(threshold)] <= threshold * (1 + 1e-9)
  rank <- match(TRUE, c(short, TRUE)) - 1L
  list(
    method = method, rank = rank, threshold = utils::head(threshold, rank + 1L),
    noise_variance = noise_level(spectrum, rank)
  )
}

#' Whether most eigenvalues are exactly zero, so that there is no noise to estimate
#' @param spectrum A spectrum.
#' @noRd
is_noiseless <- function(spectrum) isTRUE(spectrum$rest[spectrum$size %/% 2L + 1L] == 0)

#' Sequential Tracy-Widom tests
#' @param spectrum A spectrum.
#' @param alpha Number.
#' @noRd
tracy_widom_verdict <- function(spectrum, alpha) {
  # The last eigenvalue has none to be compared with.
  k <- seq_len(min(length(spectrum$values), spectrum$size - 1L)) - 1L
  threshold <- if (is_noiseless(spectrum)) 0 * k else tracy_widom_threshold(spectrum, k, alpha)
  new_verdict("tracy_widom", spectrum, threshold)
}

#' Whether a truncated spectrum ended before any test failed
#' @param verdict A verdict.
#' @param spectrum A spectrum.
#' @noRd
ran_out <- function(verdict, spectrum) {
  verdict$rank == length(spectrum$values) && verdict$rank < spectrum$size - 1L
}

#' The Gavish-Donoho threshold, with the noise level taken from the median eigenvalue
#' @param spectrum A spectrum.
#' @noRd
gavish_donoho_verdict <- function(spectrum) {
  size <- spectrum$size
  middle <- spectrum$values[c(ceiling(size / 2), size %/% 2L + 1L)]
  if (anyNA(middle)) {
    abort_prism(
      "fit",
      sprintf("The Gavish-Donoho rule needs the median of all %s, but this fit has the first %s.",
              count_of(size, "eigenvalue"), format_count(length(spectrum$values))),
      i = "Pass the data, fit with `rank.` in place of `k`, or use `method = \"tracy_widom\"`."
    )
  }
  longer <- max(spectrum$df, spectrum$p)
  ratio <- size / longer
  law <- bulk_law(spectrum, 0L)
  average <- mean(sqrt(middle))^2 / interpolate(law$below, law$values, 0.5)
  # The square of their lambda*(ratio), which is 4 / sqrt(3) for a square matrix.
  optimal <- 2 * (ratio + 1) + 8 * ratio / (ratio + 1 + sqrt(ratio^2 + 14 * ratio + 1))
  threshold <- if (is_noiseless(spectrum)) 0 else optimal * average
  verdict <- new_verdict("gavish_donoho", spectrum, rep(threshold, length(spectrum$values)))
  if (threshold > 0) verdict$noise_variance <- average * (spectrum$df / longer)
  verdict
}
