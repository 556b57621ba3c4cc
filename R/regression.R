# What the regressions share: from slopes to a fit.

#' The PCA of some of a model's variables, without scores
#' @param model A model.
#' @param input An input: those variables.
#' @param ... Further arguments of `pca()`.
#' @noRd
model_components <- function(model, input, ...) {
  class(input) <- "prism_input"
  fit <- pca.default(
    input, ..., center = model$intercept, retx = FALSE, weights = model$transform$weights
  )
  fit$call <- NULL
  fit
}

#' The standard deviation that rounding alone could give each kept component
#'
#' Besides the solver's error there is that of the stored values, each within a unit in its last
#' place. Under a large offset, this lifts an exact dependence well clear of zero.
#' @param fit A fit from `pca()`.
#' @noRd
rounding_sdev <- function(fit) {
  size <- if (is.double(fit$scale)) fit$center / fit$scale else fit$center
  first <- max(fit$sdev[[1L]], .Machine$double.xmin)
  last_place <- .Machine$double.eps * (size * (fit$variable_variance > 0)) / first
  first * (1e-13 + sqrt(colSums((last_place * fit$rotation)^2)))
}

#' Assemble a regression
#' @param model A model.
#' @param slopes Numeric vector: the slopes once every variable is divided by `model$unit`.
#' @param engine List from `new_engine()`.
#' @noRd
new_regression <- function(model, slopes, engine) {
  transform <- unit_transform(model, seq_along(model$unit))
  input <- transform$input
  unit <- model$unit
  coefficients <- slopes * (unit[[1L]] / unit[-1L])
  names(coefficients) <- input$variable_names[-1L]
  if (model$intercept) {
    origin <- c(1, -coefficients)
    intercept <- sum(origin * transform$center) + sum(origin * transform$center_remainder)
    coefficients <- c("(Intercept)" = intercept, coefficients)
  }
  # Taken from centred values, residuals keep their digits under a large offset.
  errors <- cpp_project(input, transform, matrix(c(1, -slopes)), FALSE, engine)$scores
  if (is.null(errors) || !all(is.finite(coefficients))) {
    abort_prism("range", "The coefficients are too large for a double.",
                i = "Change the units of the response or the predictors.")
  }
  errors <- errors[, 1L]
  squares <- if (is.null(transform$weights)) sum(errors^2) else sum(transform$weights * errors^2)
  fitted <- input_matrix(subset_input(input, variables = 1L))[, 1L] - unit[[1L]] * errors
  if (!is.null(model[["offset"]])) fitted <- fitted + model[["offset"]]
  list(
    coefficients = coefficients, residuals = unit[[1L]] * errors, fitted.values = fitted,
    rmse = unit[[1L]] * sqrt(squares / input$n),
    r_squared = if (transform$spread[[1L]] > 0) 1 - squares / model$transform$divisor else NaN,
    n = model$count, intercept = model$intercept, response = model$response,
    center = transform$center, center_remainder = transform$center_remainder, spread = unit,
    weights = transform$weights, na.action = input$omitted, formula = model$formula,
    design = model$design, offset_design = model$offset_design
  )
}

#' A regression's coefficients, less any intercept
#' @param fit A regression.
#' @noRd
slopes_of <- function(fit) if (fit$intercept) fit$coefficients[-1L] else fit$coefficients

#' A regression's slopes once every variable is divided by its spread
#' @param fit A regression.
#' @noRd
standard_slopes <- function(fit) slopes_of(fit) * fit$spread[-1L] / fit$spread[[1L]]
