#' Plot a t-SNE map
#'
#' Draws the observations at their places, in base graphics or in ggplot2. A map in three dimensions
#' is drawn as a grid of its pairs of axes, and a map in one against the observations' order.
#'
#' @param x,object A fit from [tsne()].
#' @param ... Named arguments, which mean what they do for the scores in [plot.prism_pca()]:
#'   `colour` (or `color`), `labels`, `data`, `legend` and `palette`; `components`, to pick two axes
#'   of three; and `main`, `sub`, `xlab`, `ylab`, `xlim`, `ylim` and `asp`. `plot()` also takes
#'   `col`, `bg`, `pch`, `cex` and settings of [graphics::par()]. Any other is an error.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' plot(tsne(iris[1:4]), data = iris, colour = "Species")
#' plot(tsne(mtcars, scale. = TRUE), colour = mtcars$mpg, legend = "mpg")
#' @export
plot.prism_tsne <- function(x, ...) {
  plot_figure(function(own) framed_figure(map_figure, x, own), list(...))
  invisible(x)
}

#' @rdname plot.prism_tsne
#' @method autoplot prism_tsne
#' @exportS3Method ggplot2::autoplot prism_tsne
autoplot.prism_tsne <- function(object, ...) { # nolint: name_linter.
  gg_figure(framed_figure(map_figure, object, list(...)), list(...))
}

#' The observations on a map
#' @param fit A fit from `tsne()`.
#' @param ... Arguments of `observation_marks()`.
#' @param components,xlim,ylim See `plot.prism_tsne()`.
#' @noRd
map_figure <- function(fit, ..., components = seq_len(ncol(fit$x)), xlim = NULL, ylim = NULL) {
  axes <- ncol(fit$x)
  if (!is.numeric(components) || length(components) == 0L || anyDuplicated(components) ||
        !all(components %in% seq_len(axes))) {
    abort_argument("components", sprintf("different numbers from 1 to %d", axes), components)
  }
  marks <- observation_marks(fit$x, omitted_rows(fit), ...)
  columns <- lapply(components, function(j) unname(fit$x[, j]))
  titles <- paste("t-SNE", components)
  if (length(components) == 1L) {
    columns[[2L]] <- data_positions(seq_len(nrow(fit$x)), marks$omitted)
    titles[[2L]] <- "Observation"
  }
  across <- length(columns) - 1L
  panels <- utils::combn(across + 1L, 2L, simplify = FALSE, function(pair) {
    x <- columns[[pair[[1L]]]]
    y <- columns[[pair[[2L]]]]
    labels <- observation_labels(x, y, marks, if (across == 1L) rows_worth_naming(marks$names))
    new_panel(
      list(points_layer(x, y, marks, xlim, ylim, across), new_layer("labels", labels)),
      titles[[pair[[1L]]]], titles[[pair[[2L]]]], ends_of(x), ends_of(y),
      asp = if (length(components) == 2L) 1, cell = c(pair[[2L]] - 1L, pair[[1L]])
    )
  })
  new_figure(panels, note_on_points(columns[[1L]]), marks$key, "pairs", align = marks$align)
}
