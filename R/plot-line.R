# The figure of total least squares in two dimensions.

#' The orthogonal and the ordinary line, with their residuals
#' @param fit A regression.
#' @param top,xlim,ylim See `plot.prism_regression()`.
#' @noRd
line_figure <- function(fit, top = 100L, xlim = NULL, ylim = NULL) {
  if (is.null(fit$line)) {
    abort_prism("fit", "This plot needs a fit from `total_least_squares()` with one predictor.",
                i = "Use `type = \"fitted\"`.")
  }
  check_count(top, "top", 0L)
  x <- fit$line$x
  y <- unname(fit$fitted.values + fit$residuals)
  if (!is.null(fit$line$offset)) y <- y - fit$line$offset
  rows <- unique(round(seq(1L, length(x), length.out = min(top, length(x)))))
  key <- colour_key(factor(1:2, labels = c("Orthogonal", "Ordinary")),
                    unname(inks[c("vermilion", "blue")]), NULL, TRUE)

  feet <- residual_feet(fit, x[rows], unname(fit$residuals[rows]))
  method <- rep(key$values, each = length(rows))
  residuals <- list(
    x = c(rbind(rep(x[rows], 2L), feet$x)), y = c(rbind(rep(y[rows], 2L), feet$y)),
    group = rep(seq_along(method), each = 2L), value = rep(method, each = 2L)
  )
  # A steep line is drawn only where the points are, or it would stretch the y axis.
  ends <- c(ends_of(x + sideways_step(fit) * fit$residuals), ends_of(x))
  slopes <- rep(c(slopes_of(fit), fit$line$ordinary), each = 2L)
  lines <- list(
    x = ends, y = line_height(fit, ends, slopes), group = rep(1:2, each = 2L),
    value = rep(key$values, each = 2L)
  )
  points <- points_layer(x, y, NULL, xlim, ylim)
  points$ink <- if (length(x) > 1000L) "grey55" else "grey20"
  layers <- list(
    points, new_layer("paths", residuals, size = 0.5), new_layer("paths", lines, size = 1.7),
    # The lines' ends, which give a ggplot its legend.
    new_layer("points", c(lines[c("x", "y", "value")], alpha = 1), size = 0.4)
  )

  asp <- if (is.double(fit$scale)) abs(fit$scale[[2L]] / fit$scale[[1L]]) else 1
  square <- isTRUE(abs(log(asp * diff(ends_of(y)) / diff(ends_of(x)))) <= log(6))
  ylab <- paste0(drawable(fit$response), if (!is.null(fit$line$offset)) " - offset")
  panel <- new_panel(
    layers, drawable(names(slopes_of(fit))), ylab, ends, c(ends_of(y), lines$y),
    asp = if (square) asp
  )
  new_figure(list(panel), c(
    sprintf("Slopes: %s orthogonal, %s ordinary.", format(slopes[[1L]], digits = 3L),
            format(slopes[[3L]], digits = 3L)),
    if (length(rows) < length(x)) {
      sprintf("Residuals of %s of %s.", format_count(length(rows)), count_of(length(x), "point"))
    },
    if (!square) "The axes' scales differ, which skews right angles."
  ), key)
}

#' The height of a line through a fit's centre
#' @param fit A fit from `total_least_squares()` with one predictor.
#' @param x,slope Numeric vectors.
#' @noRd
line_height <- function(fit, x, slope) {
  center <- if (fit$intercept) fit$center else c(0, 0)
  center[[1L]] + slope * (x - center[[2L]])
}

#' How far the nearest point of the orthogonal line lies to the side, per unit of residual
#' @inheritParams line_height
#' @noRd
sideways_step <- function(fit) {
  scale <- if (is.double(fit$scale)) abs(fit$scale[[2L]]) else 1
  -orthogonal_factor(fit) * fit$normal[[2L]] * scale
}

#' Where residuals meet the orthogonal line, and then the ordinary one
#' @inheritParams line_height
#' @param residuals Numeric vector: the points' heights above the orthogonal line.
#' @noRd
residual_feet <- function(fit, x, residuals) {
  nearest <- x + sideways_step(fit) * residuals
  list(
    x = c(nearest, x),
    y = c(line_height(fit, nearest, slopes_of(fit)), line_height(fit, x, fit$line$ordinary))
  )
}
