#' Rebuild data from its leading components
#'
#' Gives the closest table to the data that the first `k` components can make, in the original
#' units. Constant variables that the fit dropped are put back.
#'
#' If the fit filled gaps with `impute = "lowrank"`, this is its regularised fit: each component is
#' shrunk, and the gaps get the values that were imputed.
#'
#' @inheritParams predict.prism_pca
#' @param fit A fit from [pca()].
#' @param k Whole number: how many components to use, from 0 (the centre alone) to all that the fit
#'   kept, which is the default.
#' @return A numeric matrix laid out like the data. For a formula, its variables are the terms.
#' @examples
#' fit <- pca(food_ratings)
#' reconstruct(fit, k = 2)
#' @export
reconstruct <- function(fit, newdata, k = NULL, ..., observations = fit$observations,
                        na.action = na.fail, impute = fit$impute, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  check_fit(fit)
  if (is.null(k)) k <- ncol(fit$rotation)
  check_count(k, "k", 0L, ncol(fit$rotation))
  transposed <- in_columns(observations)
  if (missing(newdata)) newdata <- NULL
  if (is_number(newdata) && is.null(dim(newdata)) && nrow(fit$rotation) > 1L) {
    abort_argument("newdata", "data", newdata, i = sprintf("Did you mean `k = %s`?", newdata))
  }
  scores <- if (is.null(newdata)) {
    fitted_scores(fit)
  } else {
    project(fit, newdata, observations, na.action, impute, threads)$scores
  }
  basis <- original_basis(fit, k)
  p <- nrow(basis$axes)
  check_result_size(nrow(scores), p, "Rebuild fewer observations at a time, with `newdata`.")
  cpp_reconstruct(scores, basis, transposed, new_engine(threads, (k + 16) * nrow(scores) * p))
}

#' A fit's centre and first axes in original units, over all the original variables
#' @param fit A fit.
#' @param k Whole number.
#' @noRd
original_basis <- function(fit, k) {
  axes <- if (k < ncol(fit$rotation)) fit$rotation[, seq_len(k), drop = FALSE] else fit$rotation
  shrinkage <- fit$imputation$shrinkage
  if (!is.null(shrinkage)) axes <- axes * rep(shrinkage[seq_len(k)], each = nrow(axes))
  if (!isFALSE(fit$scale)) axes <- axes * fit$scale
  zeros <- double(nrow(axes))
  basis <- list(
    axes = axes, center = centers_of(fit, nrow(axes)),
    remainder = if (is.null(fit$center_remainder)) zeros else fit$center_remainder,
    names = rownames(fit$rotation)
  )
  dropped <- fit$dropped$position
  if (is.null(dropped)) return(basis)
  count <- length(dropped)
  restored <- order(c(seq_len(nrow(axes) + count)[-dropped], dropped))
  list(
    axes = rbind(axes, matrix(0, count, k))[restored, , drop = FALSE],
    center = c(basis$center, fit$dropped$value)[restored],
    remainder = c(basis$remainder, double(count))[restored],
    names = c(basis$names, names(dropped))[restored]
  )
}
