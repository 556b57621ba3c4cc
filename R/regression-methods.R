#' Predictions and residuals of a regression
#'
#' Methods for fits from [pc_regression()] and [total_least_squares()], which behave as those for
#' [stats::lm()] do. [stats::coef()], [stats::weights()] and [stats::update()] work too.
#'
#' `predict()` applies the formula again, with the constants that `poly()`, `scale()` and the like
#' found in the fitted data, and adds any offset. It works from centred values, so it stays accurate
#' where a large intercept cancels large predictors. After `na.action = na.exclude`, fitted values
#' and residuals have `NA` in the rows that were left out.
#'
#' @inheritParams pca
#' @param object,x A fit from [pc_regression()] or [total_least_squares()].
#' @param newdata A data frame, list or matrix that holds the formula's variables; for a formula
#'   whose only term is a matrix, also that matrix. If it is missing or `NULL`, the fitted values
#'   are returned.
#' @param ... Must be empty.
#' @param na.action Function, or its name. By default a row with a missing value gets `NA`;
#'   [stats::na.omit()] leaves it out, and [stats::na.fail()] makes it an error.
#' @param type String: `"response"` for the response less its fitted value, or, for total least
#'   squares, `"orthogonal"` for the signed distance from the fitted plane, after any scaling.
#' @return A named numeric vector with a value per row. `nobs()` gives the number of rows used,
#'   without those of zero weight, and `formula()` the formula.
#' @examples
#' fit <- pc_regression(mpg ~ log(disp) + hp + wt, mtcars[1:28, ], k = 2, scale. = TRUE)
#' predict(fit, mtcars[29:32, ])
#' head(residuals(fit))
#' @importFrom stats na.pass
#' @export
predict.prism_regression <- function(object, newdata, ..., na.action = na.pass, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(newdata) || is.null(newdata)) return(stats::fitted(object))
  input <- new_predictors(object$design, newdata)
  # The fit as one component, whose score is the prediction less the response's centre.
  line <- list(
    rotation = as.matrix(slopes_of(object) * object$spread[-1L]), scale = object$spread[-1L],
    center = object[["center"]][-1L], center_remainder = object$center_remainder[-1L]
  )
  if (!is.null(object$offset_design)) {
    offset <- offset_values(apply_design(object$offset_design, newdata), input$n)
    input <- with_first_column(input, offset, "(offset)")
    line <- list(
      rotation = rbind("(offset)" = 1, line$rotation), scale = c(1, line$scale),
      center = if (object$intercept) c(0, line[["center"]]),
      center_remainder = if (object$intercept) c(0, line$center_remainder)
    )
  }
  line$variable_variance <- rep(1, length(line$scale))
  class(input) <- "prism_input"
  scores <- project(line, input, "rows", na.action, "none", threads)$scores
  predicted <- stats::setNames(scores[, 1L], rownames(scores))
  if (!object$intercept) return(predicted)
  (predicted + object$center_remainder[[1L]]) + object$center[[1L]]
}

#' The predictors in new data, which may be the matrix that a formula has as its only variable
#' @param design List: a fit's design.
#' @param newdata Any object.
#' @noRd
new_predictors <- function(design, newdata) {
  name <- design$columns
  if (length(name) == 1L) {
    lone <- (is.matrix(newdata) || inherits(newdata, "Matrix")) && !name %in% colnames(newdata)
    term <- if (lone) newdata else if (is.list(newdata)) newdata[[name]]
    if (isS4(term) && is.null(design$terms)) return(matrix_term_input(term, name, "newdata"))
    if (lone) newdata <- stats::setNames(list(newdata), name)
  }
  input <- apply_design(design, newdata)
  if (length(name) == 1L && lone) input$observation_names <- rownames(term)
  with_observation_names(input)
}

#' @rdname predict.prism_regression
#' @export
fitted.prism_regression <- function(object, ...) {
  if (...length() > 0L) reject_dots(...)
  stats::napredict(object$na.action, object$fitted.values)
}

#' @rdname predict.prism_regression
#' @export
residuals.prism_regression <- function(object, type = c("response", "orthogonal"), ...) {
  if (...length() > 0L) reject_dots(...)
  residuals <- stats::naresid(object$na.action, object$residuals)
  if (match_choice(type, c("response", "orthogonal"), "type") == "response") return(residuals)
  if (!inherits(object, "prism_tls")) {
    abort_prism("argument", "Only a fit from `total_least_squares()` has orthogonal residuals.")
  }
  residuals * orthogonal_factor(object)
}

#' A point's distance from the fitted plane, per unit of its residual along the response
#' @param fit A fit from `total_least_squares()`.
#' @noRd
orthogonal_factor <- function(fit) {
  fit$normal[[1L]] / if (is.double(fit$scale)) abs(fit$scale[[1L]]) else 1
}

#' @rdname predict.prism_regression
#' @export
nobs.prism_regression <- function(object, ...) object$n

#' @rdname predict.prism_regression
#' @importFrom stats formula
#' @export
formula.prism_regression <- function(x, ...) {
  terms <- x$design$terms
  formula <- x$formula
  # update() needs a dot spelt out, which terms() has done for any formula but a plain one.
  if (is.null(terms)) {
    total <- Reduce(function(a, b) call("+", a, b), lapply(x$design$columns, as.name))
    formula[[3L]] <- if (x$intercept) total else call("-", total, 1)
  }
  eval(formula, if (is.null(terms)) globalenv() else environment(terms))
}
