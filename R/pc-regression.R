#' Principal component regression
#'
#' Regresses a response on the leading `k` principal components of the predictors, and gives the
#' coefficients in the predictors' own units. It steadies least squares where predictors are
#' collinear or outnumber the rows. With every component it gives the fit of [stats::lm()].
#'
#' @section Formulas:
#' As in [stats::lm()], terms may be transformations, interactions or matrices; `offset()` terms are
#' subtracted from the response; and `- 1` removes the intercept, in which case nothing is centred.
#' As in [pca()], every variable must be numeric or logical: a factor is an error. A logical is
#' 0 or 1, also in an interaction, where `lm()` would treat it as a factor. There is one
#' response. A sparse matrix from the Matrix package may be the only term; it is copied, but stays
#' sparse.
#'
#' @section Choosing k:
#' Without `k`, each fold is predicted from a model of the other rows, which are centred, scaled and
#' decomposed without it. The error for each `k` is the root of the (weighted) mean of the squared
#' errors, which on the same folds is the `"CV"` estimate of `pls::RMSEP()`. A predictor that is
#' constant in a fold's training rows, or a component that they lack, plays no part in that fold.
#' At least one component is kept, and `print()` says so if the mean alone does as well.
#'
#' For tall data, each fold is condensed to a square root
#' of its cross-product, and these are merged. For wide data, one Gram matrix serves all the folds,
#' unless `scale. = TRUE` gives each its own. Neither loses accuracy on collinear data. The
#' final model is then fitted to the data itself, as if `k` had been given.
#'
#' @section Limits:
#' The components are chosen without looking at the response, so a predictor of small variance
#' enters late however well it predicts; use `scale. = TRUE` if units differ. Transformations in
#' the formula, such as `poly()`, are worked out once from all the rows. The least cross-validated
#' error is a little optimistic, since `k` was chosen to make it small. Coefficients are biased
#' toward zero along the components that are left out, so no standard errors are given. An outlier
#' 1e10 standard deviations from the rest leaves the cross-validated errors about six digits.
#'
#' @inheritParams pca
#' @param formula A formula with a response, such as `y ~ log(a) + b`, `y ~ .` or `y ~ spectra`.
#' @param k Whole number: how many leading components to use; `NULL` to choose by cross-validation.
#' @param scale. `TRUE` to divide each predictor by its standard deviation (its root mean square if
#'   there is no intercept), `FALSE` not to, or a numeric vector of divisors.
#' @param ... Must be empty: an unknown argument is an error.
#' @param weights Numeric vector with a weight per row, looked up in `data` first. Only their ratios
#'   matter. They weight the components, the regression and the cross-validated error.
#' @param na.action Function, or its name: what to do with rows that have missing values. The
#'   default is `getOption("na.action")`.
#' @param folds A whole number of folds, drawn with R's random stream (`NULL` for 10, or one per
#'   row if there are fewer); a vector or factor with each row's fold; or a list of each fold's
#'   positions among the rows that are used, like the `segments` of pls. It is looked up in `data`
#'   first, so `folds = site` leaves out one site at a time.
#' @param max_k Whole number, or `NULL` for all that the folds allow: the largest `k` to try.
#' @param rule String: `"best"` for the `k` of least error, or `"one_se"` for the smallest whose
#'   error is within a standard error of that.
#' @param constant String: what `scale. = TRUE` does with constant predictors, `"error"` or
#'   `"drop"`, which gives them a coefficient of zero.
#' @param method String: the solver for the final components; see [pca()].
#' @return A plain list of class `c("prism_pcr", "prism_regression")`, with no copy of the
#'   predictors:
#' \describe{
#'   \item{`coefficients`, `residuals`, `fitted.values`}{As for [stats::lm()].}
#'   \item{`k`, `pca`}{The number of components, and their fit from [pca()], without scores.}
#'   \item{`validation`}{If `k` was chosen: the `errors`, a data frame of `k` (from 0), `rmse` and
#'     its standard error `se` over the folds; each used row's fold, in `folds`; and the `rule`.}
#'   \item{`rmse`, `r_squared`}{The root mean squared residual, and the share of the response's sum
#'     of squares that is explained, after any offset is subtracted.}
#'   \item{`n`, `weights`, `na.action`}{The number of rows used, their weights rescaled to average
#'     1, and the rows left out.}
#'   \item{`center`, `center_remainder`, `spread`}{The means, what they lack of the exact means, and
#'     the standard deviations (1 for a constant), of the response and then the predictors.}
#'   \item{`call`, `formula`, `response`, `intercept`, `design`, `offset_design`}{The call, and how
#'     to apply its formula again.}
#' }
#' @seealso [predict.prism_regression()], [summary.prism_regression()], [plot.prism_regression()],
#'   [total_least_squares()]
#' @examples
#' set.seed(1)
#' fit <- pc_regression(mpg ~ ., mtcars, scale. = TRUE)
#' fit
#' plot(fit)
#'
#' # All the components give least squares.
#' coef(pc_regression(Employed ~ ., longley, k = 6))
#' @export
pc_regression <- function(formula, data = NULL, k = NULL, scale. = FALSE, ..., subset, weights,
                          na.action = getOption("na.action"), folds = NULL, max_k = NULL,
                          rule = c("best", "one_se"), constant = c("error", "drop"),
                          method = c("auto", "svd", "eigen", "krylov"), threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  # The first test spares most calls the loading of rlang.
  if (is.language(substitute(folds))) folds <- folds_in_data(rlang::enquo0(folds), data)
  if (!is.null(k) && !(is.null(folds) && is.null(max_k) && missing(rule))) {
    abort_prism("argument", "`folds`, `max_k` and `rule` choose `k`, so they can't go with it.")
  }
  rule <- match_choice(rule, c("best", "one_se"), "rule")
  constant <- match_choice(constant, c("error", "drop"), "constant")
  method <- match_choice(method, c("auto", "svd", "eigen", "krylov"), "method")
  call <- match.call()
  model <- regression_model(formula, data, call, na.action, threads)
  predictors <- unit_transform(model, seq_along(model$unit)[-1L])
  input <- predictors$input
  if (!is_flag(scale.)) scale. <- per_variable(scale., "scale.", input, nonzero = TRUE)
  if (max(predictors$spread) == 0) {
    abort_prism("constant", "Every predictor is constant, so there are no components.")
  }
  if (isTRUE(scale.)) treat_constants(predictors, constant)
  engine <- new_engine(threads, (3 * min(input$n, input$p) + 32) * input$n * input$p)

  decompose <- function(k) {
    model_components(
      model, input, k = k, scale. = scale., constant = constant, method = method, threads = threads
    )
  }
  if (is.null(k)) {
    validation <- cross_validate(model, scale., folds, max_k, engine)
    components <- decompose(chosen_k(validation$errors, rule))
    usable <- usable_count(components)
    # Rounding errors can seem to predict a little, by chance.
    if (usable > 0L && usable < ncol(components$rotation)) {
      validation$errors <- validation$errors[seq_len(usable + 1L), ]
      components <- decompose(chosen_k(validation$errors, rule))
    }
    validation$rule <- rule
  } else {
    most <- min(input$p, model$count - model$intercept)
    check_count(k, "k", 1L, most, i = advice_on_regression_k(k, most))
    validation <- NULL
    components <- decompose(k)
  }
  check_usable(components)
  components$design <- model$design

  fit <- c(
    new_regression(model, component_slopes(model, predictors, components, engine), engine),
    list(k = ncol(components$rotation), pca = components, validation = validation,
         call = without_data(call, quote(pc_regression)))
  )
  structure(fit, class = c("prism_pcr", "prism_regression"))
}

#' A hint for a `k` that is not valid
#' @param k Any object.
#' @param most Whole number.
#' @noRd
advice_on_regression_k <- function(k, most) {
  if (is_number(k) && k > most) {
    sprintf("The predictors and the rows in use allow %s.", count_of(most, "component"))
  } else {
    "Leave it out to have it chosen by cross-validation."
  }
}

#' How many of a fit's leading components are more than rounding
#' @param components A fit from `pca()`.
#' @noRd
usable_count <- function(components) {
  rounding <- rounding_sdev(components)
  match(FALSE, c(components$sdev[seq_along(rounding)] > rounding, FALSE)) - 1L
}

#' Require every kept component to be more than rounding
#' @param components A fit from `pca()`.
#' @noRd
check_usable <- function(components) {
  usable <- usable_count(components)
  if (usable == ncol(components$rotation)) return(invisible())
  abort_prism(
    "rank", sprintf("Can't regress on PC%d, which has no variance beyond rounding.", usable + 1L),
    i = if (usable > 0L) sprintf("If the predictors are collinear, use `k = %d` or less.", usable),
    i = if (isFALSE(components$scale)) "If their units differ greatly, use `scale. = TRUE`."
  )
}

#' The slopes of the regression on some components, as `new_regression()` takes them
#' @param model A model.
#' @param predictors List from `unit_transform()`.
#' @param components A fit from `pca()` to the predictors.
#' @param engine List from `new_engine()`.
#' @noRd
component_slopes <- function(model, predictors, components, engine) {
  unit <- predictors$scale
  kept <- data_positions(seq_len(nrow(components$rotation)), components$dropped$position)
  sdev <- components$sdev[seq_len(ncol(components$rotation))]
  # Axes that take the predictors, at unit spread, to scores whose first has unit variance.
  axes <- matrix(0, length(unit), length(sdev))
  divisor <- if (is.double(components$scale)) components$scale else 1
  stretch <- predictors$spread[kept] / divisor / sdev[[1L]]
  axes[kept, ] <- stretch * components$rotation
  response <- unit_transform(model, 1L)
  y <- cpp_standardize(response$input, response, engine)
  if (!is.null(response$weights)) y <- y * sqrt(response$weights)
  values <- model$transform$divisor * (sdev / sdev[[1L]])^2
  drop(axes %*% cpp_regress(predictors$input, predictors, axes, values, y, engine))
}
