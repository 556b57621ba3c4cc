#' Rebuild data from its leading components
#'
#' Gives the closest table to the data that the first `k` components can make, in the original
#' units. Constant variables that the fit dropped are put back.
#'
#' @inheritParams predict.prism_pca
#' @param fit A fit from [pca()].
#' @param k Whole number: how many components to use, from 0 (the centre alone) to all that the fit
#'   kept, which is the default.
#' @param ... Further arguments of [predict.prism_pca()].
#' @return A numeric matrix laid out like the data. For a formula, its variables are the terms.
#' @examples
#' fit <- pca(food_ratings)
#' reconstruct(fit, k = 2)
#' @export
reconstruct <- function(fit, newdata, k = NULL, ..., observations = fit$observations,
                        threads = NULL) {
  check_fit(fit)
  if (is.null(k)) k <- ncol(fit$rotation)
  check_count(k, "k", 0L, ncol(fit$rotation))
  transposed <- match_choice(observations, c("rows", "columns"), "observations") == "columns"
  if (missing(newdata)) newdata <- NULL
  # One component at least is projected, so that the data is checked.
  if (!is.null(newdata) && k < ncol(fit$rotation)) {
    fit$rotation <- fit$rotation[, seq_len(max(k, 1L)), drop = FALSE]
  }
  scores <- predict(fit, newdata, ..., observations = observations, threads = threads)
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
  if (!isFALSE(fit$scale)) axes <- axes * fit$scale
  zeros <- double(nrow(axes))
  basis <- list(
    axes = axes, center = if (isFALSE(fit$center)) zeros else fit$center,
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
