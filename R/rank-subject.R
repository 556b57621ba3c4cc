# What the rank rules read: a fit's spectrum, or a subject. A subject is a transform whose divisor
# is its degrees of freedom, with `standardized` to say whether its scale is from its own spreads.

#' A transform as a subject
#' @param transform List from `standardize()`.
#' @param df Number: the degrees of freedom.
#' @noRd
as_subject <- function(transform, df = transform$input$n - transform$mean_centred) {
  check_equal_weights(transform$weights)
  check_spectrum_size(sum(transform$spread > 0), df)
  transform["weights"] <- list(NULL)
  standardized <- identical(transform$scale, transform$spread)
  transform$spread <- transform$spread * sqrt(transform$divisor / df)
  transform$divisor <- as.double(df)
  transform$standardized <- FALSE
  if (standardized) rescale(transform, transform$spread) else transform
}

#' A subject with each variable divided by an estimate of its spread; constants stay zero
#' @param subject A subject.
#' @param scale Numeric vector.
#' @noRd
rescale <- function(subject, scale) {
  subject$scale <- ifelse(subject$spread > 0, scale, 1)
  tiny <- which(!is.finite(1 / subject$scale))
  if (length(tiny) > 0L) abort_range(subject$input, tiny, "small")
  subject$standardized <- TRUE
  subject
}

#' Refuse weights, under which the eigenvalues of noise follow other laws
#' @param weights Numeric vector or `NULL`.
#' @param unequal `TRUE` or `FALSE`: are weights that were not kept known to differ?
#' @noRd
check_equal_weights <- function(weights, unequal = FALSE) {
  if (!unequal && all(weights == weights[1L])) return(invisible())
  abort_prism(
    "argument", "Can't tell signal from noise under unequal `weights`.",
    i = "Choose the rank without weights, then give it to `pca()` as `k`."
  )
}

#' Refuse gaps that a low-rank model fills, which would make that model's rank look real
#' @param impute String or `NULL`.
#' @param imputation List, or `NULL` if there were no gaps.
#' @noRd
check_not_completed <- function(impute, imputation) {
  if (!identical(impute, "lowrank") || is.null(imputation)) return(invisible())
  abort_prism(
    "argument", "Can't tell signal from noise with `impute = \"lowrank\"`, which assumes a rank.",
    i = "Choose the rank with `impute = \"mean\"` or `na.action = na.omit`, then give it as `k`."
  )
}

#' A subject's whole spectrum, with each variable's variance and scale, and the leading loadings
#' @param subject A subject.
#' @param most Whole number: how many components get loadings, and scores if they are wanted.
#' @param engine List from `new_engine()`.
#' @param scores `TRUE` or `FALSE`.
#' @param df Number: the degrees of freedom, which weights make differ from the divisor.
#' @noRd
decompose_subject <- function(subject, most, engine, scores = FALSE, df = subject$divisor) {
  input <- subject$input
  shorter <- min(input$n, input$p)
  check_memory(
    4 * shorter^2, sprintf("Finding all %s", count_of(shorter, "eigenvalue")),
    "Fit with `pca(x, k = )`, and give `choose_rank()` the fit."
  )
  core <- find_components(subject, list(rank = most), engine, scores)
  spectrum <- new_spectrum(core$sdev^2, core$variances, df, subject$standardized)
  c(spectrum, core[c("variances", "rotation", "scores")], subject["scale"])
}

#' A fit's spectrum, with each variable's variance and the loadings
#' @param fit A fit.
#' @noRd
fit_spectrum <- function(fit) {
  check_equal_weights(fit$weights, isTRUE(fit$moments$weighted))
  check_not_completed(fit[["impute"]], fit$imputation)
  if (is.na(fit$n)) {
    abort_prism(
      "fit", "This fit was made from `covmat` alone, so the number of observations is unknown.",
      i = "Use `covmat = list(cov = , n.obs = )`."
    )
  }
  from_data <- is.null(fit$covmat)
  df <- fit$n - (!from_data || !is.null(fit$center_remainder))
  unbias <- (fit$n - (fit$denominator == "n-1")) / max(df, 1)
  variances <- fit$variable_variance * unbias
  values <- fit$sdev^2 * unbias
  scaled <- all(abs(fit$variable_variance - 1) < 1e-12)
  spectrum <- new_spectrum(values, variances, df, scaled, if (from_data) 1e-24 else 1e-14)
  if (!from_data && isTRUE(values[df + 1L] > 1e-8 * values[[1L]])) {
    abort_prism(
      "fit", sprintf("`covmat` has too high a rank to be the sample covariance of %s.",
                     count_of(fit$n, "observation")),
      i = "The laws of noise do not hold for a shrunk or rounded matrix. Pass the data."
    )
  }
  c(spectrum, list(variances = variances, rotation = fit$rotation))
}

#' The centred and scaled data, rebuilt from a fit that has every component; otherwise `NULL`
#'
#' Without scores, the subject has made-up rows with the right covariance, and says so in `made_up`.
#' @param fit A fit.
#' @param spectrum Its spectrum.
#' @param engine List from `new_engine()`.
#' @noRd
fit_subject <- function(fit, spectrum, engine) {
  kept <- seq_len(min(ncol(fit$rotation), spectrum$size))
  if (spectrum$rest[[length(kept) + 1L]] > 0) return(NULL)
  axes <- fit$rotation[, kept, drop = FALSE] * (spectrum$variances > 0)
  made_up <- is.null(fit[["x"]])
  values <- if (made_up) {
    t(axes) * (sqrt(spectrum$values[kept]) * sqrt(spectrum$df))
  } else {
    zeros <- double(nrow(axes))
    cpp_reconstruct(fit[["x"]], list(axes = axes, center = zeros, remainder = zeros, names = NULL),
                    FALSE, engine)
  }
  settings <- list(denominator = "n", na.action = stats::na.omit)
  centred <- !made_up && spectrum$df < fit$n
  transform <- standardize(as_input(values), centred, FALSE, settings, engine)
  subject <- as_subject(transform, spectrum$df)
  # A variable in far smaller units than the rest is lost in their rounding errors.
  if (any(abs(subject$spread^2 - spectrum$variances) > 1e-6 * spectrum$variances)) return(NULL)
  subject$standardized <- spectrum$scaled
  c(subject, made_up = made_up)
}
