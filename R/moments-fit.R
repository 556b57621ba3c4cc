# What moments give: a transform, a covariance, and the components that they resolve.

# Rounding in a cross-product is a few times 1e-16 of its largest eigenvalue, so standard deviations
# above this share of the first are right to 1e-6.
resolved_by_moments <- 3e-5

#' Moments in the place of data: a source whose one pass is already made
#' @param summary Moments.
#' @param argument String.
#' @noRd
moments_source <- function(summary, argument) {
  source <- new_source(
    "moments_source", argument, summary$n, length(summary$mean), names(summary$mean)
  )
  source$moments <- unclass(summary)
  source
}

#' Moments as the summary that `standardize()` needs
#' @param summary Moments, of some observations with weight.
#' @param about Numeric vector: the centres to measure spreads from; `NULL` for the means.
#' @param denominator String.
#' @noRd
summary_about <- function(summary, about, denominator) {
  n <- summary$n
  unbiased <- denominator == "n-1" && summary$divisor > 0
  divisor <- if (unbiased) summary$divisor * (n / summary$weight) else n
  spread <- summary$spread
  if (!is.null(about)) {
    spread <- root_sum_squares(spread, unname((summary$mean - about) + summary$remainder))
  }
  list(
    mean = summary$mean, remainder = summary$remainder, spread = spread * sqrt(n / divisor),
    missing = sum(summary$missing), divisor = divisor, moments = summary
  )
}

#' The covariance of the centred and scaled data, from a transform's moments
#' @param transform List from `standardize()`, perhaps with constants dropped.
#' @param scale Numeric vector, or `FALSE`.
#' @noRd
scaled_covariance <- function(transform, scale = transform$scale) {
  summary <- transform$moments
  if (!is.null(transform$dropped)) summary <- subset_moments(summary, -transform$dropped$position)
  if (isFALSE(scale)) scale <- 1
  inflation <- summary$n / transform$divisor
  result <- summary$crossproduct / (summary$weight / inflation)
  result <- rescale_square(result, summary$unit / scale)
  if (!transform$mean_centred) {
    offset <- (summary$mean - centers_of(transform, nrow(result))) + summary$remainder
    result <- result + tcrossprod(unname(offset / scale) * sqrt(inflation))
  }
  # The spreads were summed with more care.
  diag(result) <- (transform$spread / scale)^2
  result
}

#' The covariance or correlation from a transform's moments
#' @param transform List from `standardize()`.
#' @param correlate `TRUE` or `FALSE`.
#' @noRd
covariance_of_moments <- function(transform, correlate) {
  result <- scaled_covariance(transform, if (correlate) transform$spread else FALSE)
  if (correlate) result[] <- pmin(pmax(result, -1), 1)
  # Scaling rounds the two triangles differently.
  upper <- upper.tri(result)
  replace(result, upper, t(result)[upper])
}

#' All the standard deviations that a transform's moments give, and the loadings that are wanted
#' @param transform List from `add_variances()`.
#' @param wanted List from `wanted_components()`.
#' @param engine List from `new_engine()`.
#' @noRd
decompose_moments <- function(transform, wanted, engine) {
  eigen <- cpp_eigen(scaled_covariance(transform), wanted, engine)
  list(
    sdev = sqrt(pmax(eigen$values, 0)), rotation = eigen$vectors, method = "eigen", passes = 0L,
    residual = NA_real_
  )
}

#' Fit principal components to moments
#' @param source From `moments_source()`.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_moments <- function(source, settings) {
  if (!settings$method %in% c("auto", "eigen")) abort_for_moments("method")
  if (settings$impute != "none") abort_for_moments("impute")
  source <- for_crossproduct(source, settings)
  check_memory(8 * source$p^2, "Decomposing these moments", "Pass the data, and use `k`.")
  engine <- new_engine(settings$threads, 3 * source$p^3)
  transform <- fit_transform(source, settings, engine)
  available <- min(source$n, transform$input$p)
  wanted <- wanted_components(settings, available)
  core <- decompose_moments(transform, wanted, engine)
  asked <- ncol(core$rotation)
  resolved <- min(sum(core$sdev > resolved_by_moments * core$sdev[[1L]]), available)
  left_out <- max(asked - resolved, 0L)
  core$sdev <- core$sdev[seq_len(resolved)]
  if (resolved == 0L) abort_prism("constant", "Every variable is constant, so there are no axes.")
  if (left_out > 0L) {
    core$rotation <- core$rotation[, seq_len(resolved), drop = FALSE]
    inform_prism(
      "unresolved", describe_unresolved(left_out),
      i = "Pass the data itself for them, or use `scale. = TRUE` if the variables' units differ."
    )
  }
  fit <- new_fit(core, transform, wanted, replace(settings, "retx", FALSE))
  fit$moments <- list(left_out = left_out, weighted = is_weighted(source$moments))
  if (fit$moments$weighted) fit$moments$effective_n <- effective_count(source$moments)
  fit
}

#' A sentence on the components that moments could not resolve, if any
#' @param count Whole number or `NULL`.
#' @noRd
describe_unresolved <- function(count) {
  if (isTRUE(count > 0L)) {
    sprintf("Left out %s too small for moments to resolve.", count_of(count, "component"))
  }
}

#' Refuse an argument that has no meaning for moments
#' @param name String.
#' @noRd
abort_for_moments <- function(name) {
  abort_prism(
    "argument", sprintf("This `%s` needs the data, and can't be used with its moments.", name),
    i = if (name == "weights") "Give the weights to `moments()`."
  )
}
