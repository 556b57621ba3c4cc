# The automatic rule: Tracy-Widom tests where their model can be shown to hold, once every variable
# has the same noise level, and parallel analysis elsewhere.

#' Choose a subject's rank automatically
#' @param subject A subject.
#' @param options List: `alpha` and `permutations`.
#' @param engine List from `new_engine()`.
#' @noRd
auto_rank <- function(subject, options, engine) {
  subject <- rescale(subject, subject$spread)
  first <- decompose_subject(subject, 32L, engine, scores = TRUE)
  if (is_noiseless(first)) {
    verdict <- tracy_widom_verdict(first, options$alpha)
    return(new_rank(verdict, first, options, "The other eigenvalues are zero: there is no noise."))
  }
  evened <- if (first$size >= 10L) even_out(subject, first, options$alpha, engine)
  verdict <- if (!is.null(evened)) tracy_widom_verdict(evened, options$alpha)
  doubt <- if (first$size < 10L) {
    "There are too few eigenvalues to check the Marchenko-Pastur law."
  } else if (is.null(evened) || !bulk_fits(evened, verdict$rank)) {
    "Even with the variables' noise evened out, the bulk does not follow the Marchenko-Pastur law."
  } else if (!isTRUE(subject$made_up) && rests_on_outliers(evened$scores, verdict$rank)) {
    "A component rests on a few observations, as with heavy-tailed noise."
  }
  if (is.null(doubt)) {
    reason <- "With the variables' noise evened out, the bulk follows the Marchenko-Pastur law."
    choice <- new_rank(verdict, evened, options, reason)
    subject$scale <- evened$scale
    return(discount_noisy_rows(choice, subject, evened, options, engine))
  }
  if (isTRUE(subject$made_up)) abort_needs_data(doubt)
  # A fixed seed keeps the automatic choice, like the rest of pca(), off R's random stream.
  verdict <- parallel_verdict(subject, first, c(options, seed = 0), engine)
  discount_noisy_rows(new_rank(verdict, first, options, doubt), subject, first, options, engine)
}

#' The spectrum with each variable divided by the spread of its noise; `NULL` if none settles
#'
#' This is a factor analysis whose rank grows from below. Spreads start at their totals, which are
#' too large, so what stands out from them is real. Taking that away lowers them, and shows more.
#' @param subject A standardised subject.
#' @param spectrum Its spectrum, from `decompose_subject()`.
#' @param alpha Number.
#' @param engine List from `new_engine()`.
#' @noRd
even_out <- function(subject, spectrum, alpha, engine) {
  most <- min(spectrum$size %/% 2L, spectrum$size - 6L)
  varies <- spectrum$variances > 0
  k <- 0L
  for (round in seq_len(30L)) {
    threshold <- tracy_widom_threshold(spectrum, k, alpha)
    found <- sum(spectrum$values > threshold)
    if (found > most) return(NULL)
    if (found == 0L && k == 0L) return(spectrum)
    levels <- if (k > 0L) noise_by_variable(spectrum, k)
    settled <- k == 0L || unevenness(levels) < 0.5 / spectrum$df
    if (found == k && settled) return(spectrum)
    # Until the levels suit the components that are in, only clear ones may join them.
    if (!settled) found <- min(found, max(k, sum(spectrum$values > 2 * threshold)))
    if (found != k) {
      k <- min(found, ncol(spectrum$rotation))
      levels <- noise_by_variable(spectrum, k)
    }
    subject$scale[varies] <- subject$scale[varies] * sqrt(levels)
    spectrum <- decompose_subject(subject, min(2L * k + 32L, most), engine, scores = TRUE)
  }
  NULL
}

#' The noise variance of each non-constant variable, if the first `k` components are real
#'
#' With P the projection away from the loadings V, noise of variances d leaves the residual
#' variances diag(P diag(d) P). A few Richardson steps from even noise solve that for d, and leave
#' alone what it does not determine.
#' @param spectrum A spectrum with `variances` and `rotation`.
#' @param k Whole number.
#' @noRd
noise_by_variable <- function(spectrum, k) {
  varies <- spectrum$variances > 0
  variances <- spectrum$variances[varies]
  v <- spectrum$rotation[varies, seq_len(k), drop = FALSE]
  leverage <- rowSums(v^2)
  residual <- pmax(variances - drop(v^2 %*% spectrum$values[seq_len(k)]), 1e-14 * variances) *
    (spectrum$df / (spectrum$df - k))
  levels <- rep(noise_level(spectrum, k), length(variances))
  implied <- levels * (1 - leverage)
  for (step in seq_len(8L)) {
    change <- residual - implied
    levels <- pmax(levels + change, residual / 2)
    if (max(abs(change) / levels) < 0.1 / sqrt(spectrum$df)) break
    implied <- (1 - 2 * leverage) * levels + rowSums((v %*% crossprod(v, v * levels)) * v)
  }
  levels
}

#' The variance of some levels, over their squared mean
#' @param levels Numeric vector.
#' @noRd
unevenness <- function(levels) stats::var(levels / mean(levels))

#' Whether the weakest of `k` components has a score far beyond what a normal sample reaches
#' @param scores Numeric matrix.
#' @param k Whole number.
#' @noRd
rests_on_outliers <- function(scores, k) {
  if (k == 0L) return(FALSE)
  squares <- scores[, min(k, ncol(scores))]^2
  max(squares) / mean(squares) > stats::qchisq(1e-4 / length(squares), 1, lower.tail = FALSE)
}

#' Why a fit's noise is not white as it stands, beyond `k` components; `NULL` if it is
#' @param spectrum A fit's spectrum.
#' @param k Whole number.
#' @noRd
doubt_about_noise <- function(spectrum, k) {
  if (noise_level(spectrum, k) == 0) return(NULL)
  if (!bulk_fits(spectrum, k)) return("The bulk does not follow the Marchenko-Pastur law.")
  df <- spectrum$df - k
  p <- spectrum$p
  # Sampling alone gives normal variances an unevenness of 2 / df, itself uncertain.
  excess <- unevenness(noise_by_variable(spectrum, min(k, ncol(spectrum$rotation)))) -
    2 / df * (1 + 4 * sqrt(2 / p)) * (p / (p - k))^2
  edge <- RMTstat::WishartMaxPar(df, p)
  if (edge_shift(excess, df, p) > edge$scaling / edge$centering / 2) {
    if (k <= ncol(spectrum$rotation)) return("The variables' noise levels differ.")
    # The components without loadings would make even noise look uneven.
    sprintf("Checking the noise needs the loadings of %s, but the fit has %d.",
            count_of(k, "component"), ncol(spectrum$rotation))
  }
}
