# Observations that are noisier than the rest raise the leading eigenvalues, though the variables
# share nothing. The automatic rule therefore tests its findings again with those weighted down.

#' A choice of rank, lowered to what remains once the observations are evened out
#' @param choice A result of `new_rank()`, by Tracy-Widom tests or parallel analysis.
#' @param subject A standardised subject.
#' @param spectrum Its spectrum, from `decompose_subject()` with scores.
#' @param options List from `rank_options()`.
#' @param engine List from `new_engine()`.
#' @noRd
discount_noisy_rows <- function(choice, subject, spectrum, options, engine) {
  if (choice$rank == 0L || spectrum$size < 10L || isTRUE(subject$made_up)) return(choice)
  shuffled <- choice$method == "parallel"
  # Shuffled copies take all the variance for noise, so there no component is set aside.
  aside <- if (!shuffled) clear_components(choice, spectrum)
  k <- length(aside)
  levels <- noise_by_row(subject, spectrum, aside, engine)
  # Sampling alone gives normal noise this unevenness.
  sampling <- 2 / (spectrum$p - k) * (1 + 3 * sqrt(2 / spectrum$df))
  if (unevenness(levels) <= sampling) return(choice)

  weighted <- weigh_rows(subject, levels, engine)
  weighted <- rescale(weighted, if (k == 0L) weighted$spread else subject$scale)
  evened <- decompose_subject(weighted, max(k, 1L), engine, df = spectrum$df)
  if (k > 0L) {
    varies <- evened$variances > 0
    weighted$scale[varies] <- weighted$scale[varies] * sqrt(noise_by_variable(evened, k))
    evened <- decompose_subject(weighted, 1L, engine, df = spectrum$df)
  }
  verdict <- if (shuffled) {
    new_verdict("parallel", evened, choice$threshold)
  } else {
    tracy_widom_verdict(evened, options$alpha)
  }
  if (verdict$rank >= choice$rank) return(choice)
  reason <- paste(choice$reason, "Noisier observations were weighted down, which lowered the rank.")
  new_rank(verdict, evened, options, reason)
}

#' The components that noisy observations can't explain; setting others aside would hide their cause
#' @inheritParams discount_noisy_rows
#' @noRd
clear_components <- function(choice, spectrum) {
  found <- seq_len(min(choice$rank, ncol(spectrum$rotation)))
  large <- found[spectrum$values[found] > 2 * choice$threshold[[length(choice$threshold)]]]
  Filter(function(j) !rests_on_outliers(spectrum$scores, j), large)
}

#' Each observation's noise variance, up to one factor
#' @inheritParams discount_noisy_rows
#' @param real Integer vector or `NULL`: the components that are not noise.
#' @noRd
noise_by_row <- function(subject, spectrum, real, engine) {
  # The column of zeros is there for when no component is real.
  axes <- cbind(spectrum$rotation[, real, drop = FALSE], 0)
  squares <- unname(cpp_project(subject$input, subject, axes, TRUE, engine)$residual_ss)
  # The components took part of each observation's own noise with them.
  scores <- spectrum$scores[, real, drop = FALSE]^2
  leverage <- drop(scores %*% (1 / colSums(scores)))
  squares / pmax(1 - leverage, 0.01)
}

#' A subject's data, centred as before but with weights that undo some noise levels
#' @inheritParams discount_noisy_rows
#' @param levels Numeric vector: a variance per observation.
#' @noRd
weigh_rows <- function(subject, levels, engine) {
  settings <- list(
    denominator = "n-1", na.action = stats::na.fail,
    impute = if (!is.null(subject$input$fill)) "mean",
    # The floor keeps an observation at the centre from taking all the weight.
    weights = 1 / pmax(levels, stats::median(levels[levels > 0]) / 10)
  )
  center <- if (subject$mean_centred) TRUE else subject$center
  standardize(subject$input, center, FALSE, settings, engine)
}
