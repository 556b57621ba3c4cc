# Figures of variables.

#' The largest loadings as bars, or the correlation circle
#' @param fit A fit.
#' @param components,top,circle See `plot.prism_pca()`.
#' @noRd
loadings_figure <- function(fit, components = NULL, top = 12L, circle = FALSE) {
  check_count(top, "top")
  check_flag(circle, "circle")
  if (circle) return(circle_figure(fit, plotted_components(fit, components, 2L, 2L), top))
  components <- plotted_components(fit, components, 1L, 6L)
  top <- min(top, nrow(fit$rotation))
  longest <- if (length(components) == 1L) 40L else 20L
  panels <- lapply(seq_along(components), function(place) {
    loadings <- fit$rotation[, components[[place]]]
    shown <- largest_positions(abs(loadings), top)
    # Each panel has its own stretch of the y axis, so that one ggplot2 scale can name every bar.
    y <- place * (top + 2L) - seq_len(top)
    bars_panel(
      loadings[shown], y, variable_labels(fit, shown), longest,
      paste("Loading on", component_titles(fit, components[[place]])),
      cell = c((place - 1L) %/% 2L, (place - 1L) %% 2L) + 1L
    )
  })
  new_figure(panels, note_on_variables(top, fit))
}

#' Correlations of the best-explained variables with two components
#' @inheritParams loadings_figure
#' @noRd
circle_figure <- function(fit, components, top) {
  arrows <- strongest_arrows(fit, variable_measures(fit, components)$correlation, top)
  titles <- paste("Correlation with", component_titles(fit, components))
  layers <- list(
    origin_layer(), new_layer("paths", c(unit_circle(), group = 1L), "grey60"),
    new_layer("arrows", arrows, inks[["vermilion"]]), new_layer("labels", arrows)
  )
  limits <- c(-1.2, 1.2)
  panel <- new_panel(layers, titles[[1L]], titles[[2L]], limits, limits, asp = 1)
  new_figure(list(panel), note_on_variables(length(arrows$x), fit))
}

#' The columns of the arrows and labels layers for the longest arrows
#' @param fit A fit.
#' @param tips Numeric matrix: a row per variable, and two columns.
#' @param top Whole number.
#' @noRd
strongest_arrows <- function(fit, tips, top) {
  shown <- largest_positions(tips[, 1L]^2 + tips[, 2L]^2, top)
  list(
    x = tips[shown, 1L], y = tips[shown, 2L], label = drawable(variable_labels(fit, shown)),
    ink = rep("#A34700", length(shown)), reach = rep(8L, length(shown))
  )
}

#' A panel with a horizontal bar per variable
#' @param x,y Numeric vectors: the bars' lengths and places.
#' @param names Character vector.
#' @param longest Whole number: the most characters to show of a name.
#' @param xlab String.
#' @param ... Further arguments of `new_panel()`.
#' @noRd
bars_panel <- function(x, y, names, longest, xlab, ...) {
  bars <- list(
    variable = names, x = x, xmin = pmin(x, 0), xmax = pmax(x, 0), ymin = y - 0.4, ymax = y + 0.4
  )
  new_panel(
    list(new_layer("bars", bars, inks[["sky"]]), new_layer("rules", list(x = 0, y = NA_real_))),
    xlab, NULL, c(0, x), range(y) + c(-0.5, 0.5),
    yticks = list(at = y, labels = drawable(names, longest)), ...
  )
}
