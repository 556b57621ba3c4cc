#' Print and summarise a regression
#'
#' `print()` says what was fitted and shows the coefficients, or the 12 that matter most if there
#' are more. `summary()` adds the residuals' quartiles and, for total least squares, standard
#' errors; for a regression on components, it adds their variance and cross-validated errors.
#'
#' @param x,object A fit from [pc_regression()] or [total_least_squares()], or for `print()` its
#'   summary.
#' @param digits Whole number: significant digits.
#' @param ... Ignored by `print()`. For `summary()` it must be empty.
#' @return `print()` returns `x`, invisibly. `summary()` returns a list of:
#' \describe{
#'   \item{`coefficients`}{A matrix of each `Estimate` and, for total least squares, its
#'     `Std. Error`, `t value` and `Pr(>|t|)`; for components, the `Standardised` slope, which is in
#'     standard deviations of the response per standard deviation of the predictor.}
#'   \item{`residuals`, `rmse`, `r_squared`}{The residuals' quartiles and root mean square, and the
#'     share of the response's sum of squares that is explained. Total least squares does not make
#'     these residuals small, so its share can be negative.}
#'   \item{`orthogonal_rmse`}{For total least squares, the root mean squared distance.}
#'   \item{`components`}{For components, a data frame of `k`, the `cumulative` share of the
#'     predictors' variance, any `cv_rmse` and `cv_se`, and which `k` is `used`.}
#'   \item{`description`, `shown`}{The sentences and the rows of `coefficients` to print.}
#' }
#' @examples
#' summary(total_least_squares(Petal.Width ~ Petal.Length + Sepal.Length, iris))
#' summary(pc_regression(mpg ~ ., mtcars, scale. = TRUE, folds = 32))
#' @export
summary.prism_regression <- function(object, ...) {
  if (...length() > 0L) reject_dots(...)
  estimate <- object$coefficients
  weights <- if (is.null(object$weights)) rep(1, length(object$residuals)) else object$weights
  quartiles <- stats::quantile(object$residuals[weights > 0], names = FALSE)
  result <- list(
    description = describe_regression(object), shown = shown_coefficients(object),
    residuals = stats::setNames(quartiles, c("Min", "1Q", "Median", "3Q", "Max")),
    rmse = object$rmse, r_squared = object$r_squared
  )
  if (inherits(object, "prism_tls")) {
    ratio <- estimate / object$std_error
    result$coefficients <- cbind(
      "Estimate" = estimate, "Std. Error" = object$std_error, "t value" = ratio,
      "Pr(>|t|)" = 2 * stats::pt(-abs(ratio), max(object$df.residual, 1L))
    )
    result$orthogonal_rmse <- object$rmse * orthogonal_factor(object)
  } else {
    standardised <- c(if (object$intercept) NA, standard_slopes(object))
    result$coefficients <- cbind(Estimate = estimate, Standardised = standardised)
    result$components <- component_table(object)
  }
  structure(result, class = "summary.prism_regression")
}

#' @rdname summary.prism_regression
#' @export
print.prism_regression <- function(x, digits = 4L, ...) {
  digits <- printed_digits(digits, 4L)
  print_sentences(describe_regression(x))
  shown <- x$coefficients[shown_coefficients(x)]
  print_coefficient_heading(length(shown), length(x$coefficients))
  text <- vapply(shown, format, "", digits = digits)
  print(stats::setNames(text, shorten(names(shown), 30L)), quote = FALSE, print.gap = 2L)
  invisible(x)
}

#' @rdname summary.prism_regression
#' @export
print.summary.prism_regression <- function(x, digits = 4L, ...) {
  digits <- printed_digits(digits, 4L)
  print_sentences(x$description)
  cat("\nResiduals:\n")
  print(x$residuals, digits = digits)
  table <- x$coefficients[x$shown, , drop = FALSE]
  rownames(table) <- shorten(rownames(table), 30L)
  print_coefficient_heading(nrow(table), nrow(x$coefficients))
  if (is.null(x$components)) {
    stats::printCoefmat(table, digits = digits, signif.stars = FALSE)
  } else {
    print(table, digits = digits, na.print = "")
    cat("\nComponents:\n")
    print(printed_components(x$components), digits = digits, row.names = FALSE)
  }
  cat("\nRoot mean squared residual: ", format(x$rmse, digits = digits), sep = "")
  if (is.null(x$components)) {
    cat(" along the response,", format(x$orthogonal_rmse, digits = digits), "at right angles\n")
  } else {
    cat("; R-squared: ", format(x$r_squared, digits = digits), "\n", sep = "")
  }
  invisible(x)
}

#' Sentences on what was fitted
#' @param fit A regression.
#' @noRd
describe_regression <- function(fit) {
  total <- inherits(fit, "prism_tls")
  steps <- c(
    if (isFALSE(if (total) fit$scale else fit$pca$scale)) "not scaled" else "scaled",
    if (!fit$intercept) "no intercept", if (!is.null(fit$offset_design)) "with an offset",
    if (!is.null(fit$weights)) "weighted"
  )
  c(
    sprintf(
      "%s of %s on %s, from %s (%s)",
      if (total) "Total least squares" else "Principal component regression",
      backticks(fit$response), count_of(length(slopes_of(fit)), "predictor"),
      count_of(fit$n, "row"), paste(steps, collapse = ", ")
    ),
    if (!is.null(fit$na.action)) {
      sprintf("Dropped %s with missing values.", count_of(length(fit$na.action), "row"))
    },
    if (!total) describe_components(fit)
  )
}

#' Sentences on the components of a regression, and how they were chosen
#' @param fit A fit from `pc_regression()`.
#' @noRd
describe_components <- function(fit) {
  dropped <- fit$pca$dropped$position
  rmse <- fit$validation$errors$rmse
  c(
    if (!is.null(dropped)) sprintf("Dropped %s.", count_of(length(dropped), "constant predictor")),
    sprintf("Used %s, with %s of the predictors' variance.", count_of(fit$k, "component"),
            format_share(explained_variance(fit$pca)$cumulative[[fit$k]])),
    if (!is.null(rmse)) {
      sprintf(
        "Chosen from up to %s by %s-fold cross-validation%s, with an RMSE of %s.",
        format_count(length(rmse) - 1L), format_count(max(fit$validation$folds, na.rm = TRUE)),
        if (fit$validation$rule == "one_se") " and the one-standard-error rule" else "",
        format(rmse[[fit$k + 1L]], digits = 3L)
      )
    },
    if (!is.null(rmse) && rmse[[1L]] <= rmse[[fit$k + 1L]]) {
      sprintf("That is no better than using no predictors (%s).", format(rmse[[1L]], digits = 3L))
    },
    if (splits_tie(fit$pca)) {
      sprintf("PC%d and PC%d are tied in variance, so this fit is not unique.", fit$k, fit$k + 1L)
    }
  )
}

#' Whether the last component that is kept is tied with the next
#' @param components A fit from `pca()`.
#' @noRd
splits_tie <- function(components) {
  isTRUE(components$solver$next_sdev >= (1 - 1e-8) * components$sdev[[ncol(components$rotation)]])
}

#' The positions of any intercept and of the largest standardised slopes
#' @param fit A regression.
#' @noRd
shown_coefficients <- function(fit) {
  c(if (fit$intercept) 1L, fit$intercept + sort(largest_positions(abs(standard_slopes(fit)), 12L)))
}

#' Print the line above the coefficients
#' @param shown,count Whole numbers.
#' @noRd
print_coefficient_heading <- function(shown, count) {
  some <- sprintf(" (the %d that matter most, of %s)", shown, format_count(count))
  cat("\nCoefficients", if (shown < count) some, ":\n", sep = "")
}

#' The variance and cross-validated error for each number of components
#' @param fit A fit from `pc_regression()`.
#' @noRd
component_table <- function(fit) {
  errors <- fit$validation$errors
  k <- if (is.null(errors)) seq_len(fit$k) else errors$k
  shares <- c(0, explained_variance(fit$pca, all = TRUE)$cumulative)
  table <- data.frame(k, cumulative = shares[k + 1L])
  if (!is.null(errors)) table[c("cv_rmse", "cv_se")] <- errors[c("rmse", "se")]
  table$used <- k == fit$k
  table
}

#' The first rows of a table of components, and those around the one that is used
#' @param table Data frame from `component_table()`.
#' @noRd
printed_components <- function(table) {
  rows <- seq_len(nrow(table))
  table <- table[rows <= 7L | abs(rows - which(table$used)) <= 3L, ]
  table$cumulative <- ifelse(is.na(table$cumulative), "", format_share(table$cumulative))
  table$used <- ifelse(table$used, "*", "")
  table
}
