#' Total least squares
#'
#' Fits the line or plane that is nearest to the points, measuring at right angles to it and not
#' along the response. It is the fit that PCA implies, whose normal is the last component, and suits
#' data with errors in every variable, where ordinary least squares flattens the slopes.
#'
#' The fit assumes that errors are independent and, after scaling, equally large in every variable,
#' so it depends on the units. Give the errors' standard deviations as `scale.` if they are known up
#' to a factor; with one predictor that is Deming regression. `scale. = TRUE` makes the fit free of
#' units, and with one predictor gives the standardised major axis. The intercept has no error.
#'
#' @inheritSection pc_regression Formulas
#' @section When there is no fit:
#' The normal is the direction in which the variables vary least. If that direction does not involve
#' the response, the nearest plane is parallel to the response's axis and has no coefficients; this
#' happens when predictors are collinear, or when the response is uncorrelated with them and varies
#' more. If several directions tie, to 1e-8, many planes are equally near. Both are errors, of class
#' `prismpca_error_no_solution` and `prismpca_error_not_unique`.
#'
#' @section Limits:
#' Data that is close to having no fit gives steep slopes with large standard errors. Those are
#' Gleser's, for large samples and normal errors, with weights taken as precisions. To predict the
#' response from predictors that are measured with the same errors, [stats::lm()] does better.
#'
#' @inheritParams pc_regression
#' @param formula A formula with a response, such as `y ~ x` or `log(y) ~ a + b`.
#' @param scale. `TRUE` to divide each variable by its standard deviation (its root mean square if
#'   there is no intercept), `FALSE` not to, or a numeric vector of divisors: the response's, then
#'   the predictors'.
#' @param weights Numeric vector with a weight per row, looked up in `data` first, that multiplies
#'   its squared distance. Only their ratios matter.
#' @return A plain list of class `c("prism_tls", "prism_regression")`. It has the fields of
#'   [pc_regression()]'s result, but for `k`, `pca` and `validation`, and also:
#' \describe{
#'   \item{`normal`, `scale`}{The plane's unit normal after scaling, with the response first and
#'     positive; and the divisors, or `FALSE`.}
#'   \item{`std_error`, `correlation`, `df.residual`}{The coefficients' standard errors and
#'     correlations, which `vcov()` and [stats::confint()] use; and the rows less the coefficients.}
#'   \item{`line`}{With one predictor, what the plot needs: its values `x`, any `offset`, and the
#'     `ordinary` least-squares slope. With more, the fit holds no copy of the predictors.}
#' }
#' @seealso [predict.prism_regression()], [summary.prism_regression()], [plot.prism_regression()]
#' @examples
#' fit <- total_least_squares(Petal.Length ~ Sepal.Length, iris, subset = Species == "versicolor")
#' summary(fit)
#' plot(fit)
#'
#' # Errors in the response are twice as large as those in the predictor.
#' total_least_squares(dist ~ speed, cars, scale. = c(2, 1))
#' @export
total_least_squares <- function(formula, data = NULL, scale. = FALSE, ..., subset, weights,
                                na.action = getOption("na.action"), threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  call <- match.call()
  model <- regression_model(formula, data, call, na.action, threads)
  transform <- model$transform
  input <- transform$input
  if (isTRUE(scale.)) {
    check_scalable(transform, "Remove what is constant, or use `scale. = FALSE`.")
    scale. <- transform$spread
  } else if (!isFALSE(scale.)) {
    scale. <- per_variable(scale., "scale.", input, nonzero = TRUE)
  }
  df <- model$count - (input$p - 1L + model$intercept)
  if (df < 0L) {
    abort_prism(
      "not_unique",
      sprintf("There is no unique fit: %s can't fix %s.", count_of(model$count, "row"),
              count_of(model$count - df, "coefficient")),
      i = "Use fewer predictors, or `pc_regression()`."
    )
  }
  # Each variable's size once scaled.
  size <- if (is.double(scale.)) model$unit / abs(scale.) else model$unit
  if (!is.finite(max(size) + 1 / min(size))) {
    abort_prism("range", "Dividing by `scale.` takes the data beyond the range of a double.")
  }
  components <- model_components(model, input, scale. = model$unit, threads = threads)
  plane <- nearest_plane(components, min(size) / size, input, threads)
  slopes <- -plane$normal[-1L] / plane$normal[[1L]]
  engine <- new_engine(threads, 32 * input$n * input$p)

  normal <- c(1, -slopes) * (min(size) / size)
  normal <- normal / max(abs(normal))
  fit <- c(
    new_regression(model, slopes, engine), plane_uncertainty(plane, slopes, model, df),
    list(
      normal = stats::setNames(normal / sqrt(sum(normal^2)), input$variable_names), scale = scale.,
      df.residual = df, line = if (input$p == 2L) plotted_line(model, components),
      call = without_data(call, quote(total_least_squares))
    )
  )
  names(fit$std_error) <- names(fit$coefficients)
  dimnames(fit$correlation) <- rep(list(names(fit$coefficients)), 2L)
  structure(fit, class = c("prism_tls", "prism_regression"))
}

#' @rdname total_least_squares
#' @param object A fit from `total_least_squares()`.
#' @importFrom stats vcov
#' @export
vcov.prism_tls <- function(object, ...) object$correlation * tcrossprod(object$std_error)

#' @rdname total_least_squares
#' @param parm Character or integer vector: the coefficients to give intervals for; by default all.
#' @param level Number between 0 and 1: the confidence level. Quantiles are Student's, as in
#'   `summary()`.
#' @importFrom stats confint
#' @export
confint.prism_tls <- function(object, parm, level = 0.95, ...) {
  if (...length() > 0L) reject_dots(...)
  if (!is_number(level) || level <= 0 || level >= 1) {
    abort_argument("level", "a number between 0 and 1", level)
  }
  tails <- c(1 - level, 1 + level) / 2
  quantiles <- if (object$df.residual > 0L) stats::qt(tails, object$df.residual) else c(NaN, NaN)
  limits <- object$coefficients + outer(object$std_error, quantiles)
  colnames(limits) <- paste(format(100 * tails, trim = TRUE, digits = 3L), "%")
  if (missing(parm)) return(limits)
  rows <- match(parm, if (is.character(parm)) rownames(limits) else seq_len(nrow(limits)))
  if (anyNA(rows)) abort_argument("parm", "some of the fit's coefficients", parm)
  limits[rows, , drop = FALSE]
}

#' What the plot of a fit with one predictor needs
#' @param model A model.
#' @param components A fit from `pca()` to its variables, at unit spread.
#' @noRd
plotted_line <- function(model, components) {
  axes <- components$rotation * rep(components$sdev, each = 2L)
  list(
    x = as.vector(input_matrix(subset_input(model$transform$input, variables = 2L))),
    offset = model[["offset"]],
    ordinary = sum(axes[1L, ] * axes[2L, ]) * model$unit[[1L]] / model$unit[[2L]]
  )
}
