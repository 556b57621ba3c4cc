#' The true size and direction of each real component
#'
#' With many variables, a sample component's variance is too large and its direction is off. This
#' estimates the true variance, and how near the true direction the sample's lies.
#'
#' The model is a few components ("spikes") over white noise of variance \eqn{\sigma^2}. With
#' \eqn{\gamma = p / n}, a component of true variance \eqn{\sigma^2 (1 + \theta)} shows the sample
#' variance \eqn{\sigma^2 (1 + \theta)(1 + \gamma / \theta)}, and its direction has the squared
#' cosine \eqn{(1 - \gamma / \theta^2) / (1 + \gamma / \theta)} with the true one (Paul 2007). The
#' first formula is solved for \eqn{\theta} and \eqn{\sigma^2} together. Components of nearly equal
#' variance mix, and their cosines are then with the space that they span.
#'
#' @param fit An unweighted fit from [pca()]. It may be truncated, if it keeps every real component.
#' @param k Whole number: how many components are real. `NULL` takes the count from Tracy-Widom
#'   tests, or from `choose_rank(fit)` if the noise is not white.
#' @return A data frame with a row per real component, and none for pure noise: `component` (its
#'   number), `variance` (the true variance along it, noise included) and `cosine`. The attribute
#'   `"noise_variance"` is \eqn{\sigma^2}. A component that noise alone could give has the cosine 0.
#'
#'   If the noise is not white the estimates are rough, and a warning says so.
#' @seealso [choose_rank()], `vignette("many-variables")`
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(200 * 400), 200)
#' x[, 1:2] <- x[, 1:2] %*% diag(sqrt(c(12, 5)))
#' fit <- pca(x, k = 5)
#' fit$sdev[1:2]^2
#' spikes(fit)
#' @export
spikes <- function(fit, k = NULL) {
  check_fit(fit)
  spectrum <- fit_spectrum(fit)
  counted <- is.null(k)
  if (counted) {
    verdict <- tracy_widom_verdict(spectrum, rank_options()$alpha)
    k <- verdict$rank
    if (ran_out(verdict, spectrum) && is.null(fit$rank_choice)) warn_if_more_spikes(fit, spectrum)
  } else {
    check_count(k, "k", 0L, min(length(spectrum$values), spectrum$size - 1L))
  }
  doubt <- doubt_about_noise(spectrum, k)
  if (!is.null(doubt)) {
    if (counted) k <- rank_despite_noise(fit, spectrum, doubt)
    warn_prism("noise", "The noise may not be white, so these estimates are rough.", x = doubt)
  }
  estimate <- debias(spectrum, k)
  structure(
    list2DF(list(component = seq_len(k), variance = estimate$variance, cosine = estimate$cosine)),
    noise_variance = estimate$noise_variance
  )
}

#' Warn if the first component that a truncated fit left out is real too
#' @param fit A fit.
#' @param spectrum Its spectrum.
#' @noRd
warn_if_more_spikes <- function(fit, spectrum) {
  k <- length(spectrum$values)
  following <- spectrum$values[[k]] * (fit$solver$next_sdev / fit$sdev[[k]])^2
  if (isTRUE(following <= tracy_widom_threshold(spectrum, k, rank_options()$alpha))) return()
  warn_prism(
    "truncated", "This fit may leave out real components, which then count as noise.",
    i = sprintf("Fit again with `k` above %d.", k)
  )
}

#' The automatic rank of a fit whose noise is not white
#' @param fit A fit.
#' @param spectrum Its spectrum.
#' @param doubt String: what is wrong with the noise.
#' @noRd
rank_despite_noise <- function(fit, spectrum, doubt) {
  rank <- tryCatch(choose_rank(fit)$rank, prismpca_error_fit = function(error) NULL)
  if (!is.null(rank)) return(min(rank, length(spectrum$values), spectrum$size - 1L))
  abort_prism(
    "fit", "Can't count the real components from this fit, because its noise may not be white.",
    x = doubt, i = "Find their number with `choose_rank()` on the data, and give it as `k`."
  )
}

#' The true variances and cosines of the first `k` components, and the noise variance
#' @param spectrum A spectrum.
#' @param k Whole number.
#' @noRd
debias <- function(spectrum, k) {
  values <- spectrum$values[seq_len(k)]
  noise <- noise_level(spectrum, k)
  if (noise == 0) {
    return(list(variance = values, cosine = as.double(values > 0), noise_variance = 0))
  }
  others <- spectrum$p - k
  ratio <- others / spectrum$df
  # The trace is unbiased, so what the components gained, the noise lost (Kritchman and Nadler).
  for (step in seq_len(100L)) {
    # theta is the larger root of theta^2 - excess theta + ratio; inside the bulk there is none.
    excess <- values / noise - 1 - ratio
    theta <- pmax((excess + sqrt(pmax(excess^2 - 4 * ratio, 0))) / 2, sqrt(ratio))
    visible <- excess > 2 * sqrt(ratio)
    variance <- pmin(noise * (1 + theta), values)
    # This is values - variance, in a form that does not cancel for a large component.
    gained <- ifelse(visible, noise * ratio * (1 + 1 / theta), values - variance)
    updated <- (spectrum$rest[[k + 1L]] + sum(gained)) / others
    if (abs(updated - noise) <= 1e-12 * noise) break
    noise <- updated
  }
  cosine <- visible * sqrt(pmax(1 - ratio / theta^2, 0) / (1 + ratio / theta))
  list(variance = variance, cosine = cosine, noise_variance = noise)
}
