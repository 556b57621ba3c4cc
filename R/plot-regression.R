#' Plot a regression
#'
#' Draws a view of a fit from [pc_regression()] or [total_least_squares()], in base graphics or,
#' with `autoplot()`, in ggplot2.
#'
#' * `"line"`, for total least squares with one predictor: the points, with the orthogonal and the
#'   ordinary least-squares line and the residuals that each makes small. `top = 100` is the most
#'   points to draw residuals for. The axes share a scale, so that right angles look right, unless
#'   that would flatten the points.
#' * `"validation"`, where `k` was chosen: the cross-validated error for each `k`, give or take a
#'   standard error. `npcs` is the most components to show; by default 20, or twice `k` if that is
#'   more.
#' * `"fitted"` and `"residuals"`: the response, or its residuals, against the fitted values. They
#'   take `colour`, `labels`, `data`, `legend` and `palette`, as the scores of [plot.prism_pca()]
#'   do.
#' * `"coefficients"`: the `top = 12` largest slopes, in standard deviations of the response per
#'   standard deviation of the predictor.
#'
#' @param x,object A fit from [pc_regression()] or [total_least_squares()].
#' @param type String: which plot; `NULL` for the first of those listed that the fit allows.
#' @param ... The named arguments of that type; `main`, `sub`, `xlab`, `ylab`, `xlim`, `ylim` and
#'   `asp`; and for `plot()`, the graphical parameters that [plot.prism_pca()] takes.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' plot(total_least_squares(Sepal.Width ~ Sepal.Length, iris, subset = Species == "setosa"))
#'
#' fit <- pc_regression(mpg ~ ., mtcars, scale. = TRUE, folds = 32)
#' plot(fit)
#' plot(fit, "fitted", colour = factor(mtcars$cyl))
#' plot(fit, "coefficients")
#' @export
plot.prism_regression <- function(x, type = NULL, ...) {
  plot_figure(function(own) regression_figure(x, type, own), list(...))
  invisible(x)
}

#' @rdname plot.prism_regression
#' @method autoplot prism_regression
#' @exportS3Method ggplot2::autoplot prism_regression
autoplot.prism_regression <- function(object, type = NULL, ...) { # nolint: name_linter.
  gg_figure(regression_figure(object, type, list(...)), list(...))
}

#' Work out what a plot of a regression shows
#' @param fit A regression.
#' @inheritParams build_figure
#' @noRd
regression_figure <- function(fit, type, arguments) {
  builders <- list(
    line = line_figure, validation = validation_figure, fitted = fitted_figure,
    residuals = residuals_figure, coefficients = coefficients_figure
  )
  if (is.null(type)) {
    type <- c(intersect(c("line", "validation"), names(fit)[lengths(fit) > 0L]), "fitted")[[1L]]
  }
  build_figure(fit, type, arguments, builders)
}

#' The cross-validated error for each number of components
#' @param fit A regression.
#' @param npcs See `plot.prism_regression()`.
#' @noRd
validation_figure <- function(fit, npcs = max(20L, 2L * fit$k)) {
  errors <- fit$validation$errors
  if (is.null(errors)) {
    abort_prism("fit", "This fit was not cross-validated.",
                i = "Use `pc_regression()` without `k`.")
  }
  check_count(npcs, "npcs")
  tried <- nrow(errors) - 1L
  errors <- errors[errors$k <= npcs, ]
  k <- errors$k
  ends <- rbind(errors$rmse - errors$se, errors$rmse + errors$se)
  whiskers <- list(x = rep(k, each = 2L), y = c(ends), group = rep(k, each = 2L))
  layers <- list(
    new_layer("rules", list(x = fit$k, y = NA_real_), inks[["vermilion"]], dashed = TRUE),
    new_layer("paths", whiskers, "grey70"),
    new_layer("paths", list(x = k, y = errors$rmse, group = 1L), inks[["blue"]]),
    new_layer("points", list(x = k, y = errors$rmse, alpha = 1), inks[["blue"]],
              size = if (length(k) > 50L) 0.4 else 0.8)
  )
  at <- if (max(k) <= 12L) k else intersect(pretty(k), k)
  panel <- new_panel(
    layers, "Components", paste("Cross-validated RMSE of", drawable(fit$response)), k, ends,
    xticks = list(at = at, labels = format_count(at))
  )
  new_figure(list(panel), c(
    sprintf("Dashed: k = %d. Bars: one standard error.", fit$k),
    if (max(k) < tried) sprintf("The first %d of %s.", max(k), format_count(tried))
  ))
}

#' The response against its fitted values
#' @param fit A regression.
#' @param ... Arguments of `observation_marks()`.
#' @param xlim,ylim See `plot.prism_regression()`.
#' @noRd
fitted_figure <- function(fit, ..., xlim = NULL, ylim = NULL) {
  fitted <- stats::fitted(fit)
  ends <- ends_of(fitted)
  diagonal <- new_layer("paths", list(x = ends, y = ends, group = 1L), "grey60")
  against_fitted(fit, fitted + stats::residuals(fit), drawable(fit$response), diagonal,
                 list(x = xlim, y = ylim), ...)
}

#' The residuals against the fitted values
#' @inheritParams fitted_figure
#' @noRd
residuals_figure <- function(fit, ..., xlim = NULL, ylim = NULL) {
  zero <- new_layer("rules", list(x = NA_real_, y = 0), "grey60")
  against_fitted(fit, stats::residuals(fit), "Residual", zero, list(x = xlim, y = ylim), ...)
}

#' A figure with the fitted values along the x axis
#' @inheritParams fitted_figure
#' @param y Numeric vector.
#' @param ylab String.
#' @param guide A layer: where a perfect fit would lie.
#' @param limits List: the user's `x` and `y` limits.
#' @noRd
against_fitted <- function(fit, y, ylab, guide, limits, ...) {
  x <- stats::fitted(fit)
  marks <- observation_marks(as.matrix(x), omitted_rows(fit), ...)
  worst <- largest_positions(abs(stats::residuals(fit)), 3L)
  layers <- list(
    guide, points_layer(x, y, marks, limits$x, limits$y),
    new_layer("labels", observation_labels(x, y, marks, worst))
  )
  panel <- new_panel(layers, paste("Fitted", drawable(fit$response)), ylab, ends_of(x),
                     c(ends_of(y), guide$data$y))
  new_figure(list(panel), note_on_points(x), marks$key, align = marks$align)
}

#' The largest standardised slopes, as bars
#' @param fit A regression.
#' @param top See `plot.prism_regression()`.
#' @noRd
coefficients_figure <- function(fit, top = 12L) {
  check_count(top, "top")
  slopes <- standard_slopes(fit)
  x <- slopes[largest_positions(abs(slopes), top)]
  panel <- bars_panel(x, rev(seq_along(x)), names(x), 40L, "Standardised coefficient")
  new_figure(list(panel), if (length(x) < length(slopes)) {
    sprintf("The strongest %d of %s.", length(x), count_of(length(slopes), "predictor"))
  })
}
