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
#' `deviance()` is the sum of the squared residuals along the response, with any weights rescaled to
#' average 1 over the rows used. `df.residual()` is those rows less the intercept and the components
#' (for total least squares, the slopes), and `sigma()` is the root of their ratio. A `k` that
#' cross-validation chose counts as if it had been given.
#'
#' `model.frame()` is an error, since a fit holds no data. So are `vcov()` and `confint()` for
#' [pc_regression()], whose coefficients are biased; [total_least_squares()] has both.
#'
#' @inheritParams pca
#' @param object,x,formula A fit from [pc_regression()] or [total_least_squares()].
#' @param newdata A data frame, list or matrix that holds the formula's variables; for a formula
#'   whose only term is a matrix, also that matrix. A sparse matrix stays sparse if it is the
#'   only term. If `newdata` is missing or `NULL`, the fitted values are returned.
#' @param ... Must be empty for `predict()`, `fitted()` and `residuals()`. The others ignore it.
#' @param parm,level Not used.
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
#' sigma(fit)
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
  if (length(name) != 1L) return(with_observation_names(apply_design(design, newdata)))
  lone <- (is.matrix(newdata) || inherits(newdata, "Matrix")) && !name %in% colnames(newdata)
  term <- if (lone) newdata else if (is.list(newdata) || is.environment(newdata)) newdata[[name]]
  bare <- is.null(design$terms) ||
    identical(attr(design$terms, "variables"), call("list", as.name(name)))
  if (isS4(term) && bare) {
    input <- matrix_term_input(term, name, "newdata")
    if (is.data.frame(newdata)) input$observation_names <- row.names(newdata)
    return(input)
  }
  input <- apply_design(design, if (lone) stats::setNames(list(term), name) else newdata)
  if (lone) input$observation_names <- rownames(term)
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
#' @importFrom stats df.residual
#' @export
df.residual.prism_pcr <- function(object, ...) object$n - object$k - object$intercept

#' @rdname predict.prism_regression
#' @importFrom stats deviance
#' @export
deviance.prism_regression <- function(object, ...) object$n * object$rmse^2

#' @rdname predict.prism_regression
#' @importFrom stats sigma
#' @export
sigma.prism_regression <- function(object, ...) {
  df <- df.residual(object)
  if (df > 0L) object$rmse * sqrt(object$n / df) else NaN
}

#' @rdname predict.prism_regression
#' @importFrom stats model.frame
#' @export
model.frame.prism_regression <- function(formula, ...) {
  abort_prism("fit", "A fit does not hold its data, so it has no model frame.",
              i = "Use `model.frame(formula(fit), data)`.")
}

#' @rdname predict.prism_regression
#' @export
vcov.prism_pcr <- function(object, ...) abort_no_standard_errors()

#' @rdname predict.prism_regression
#' @export
confint.prism_pcr <- function(object, parm, level = 0.95, ...) abort_no_standard_errors()

#' Stop because a regression on components has no honest measure of its coefficients' errors
#' @noRd
abort_no_standard_errors <- function() {
  abort_prism(
    "fit", "A regression on components has no standard errors or confidence intervals.",
    x = "Leaving components out biases its coefficients, by an amount that is unknown.",
    i = "For the effects of the components themselves, use `lm()` on the scores from `pca()`."
  )
}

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
