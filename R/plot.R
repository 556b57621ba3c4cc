#' Plot a fit
#'
#' `plot()` draws a scree plot of each component's share of the total variance. `biplot()` draws
#' scores and loadings together, as it does for [stats::prcomp()].
#'
#' @param x A fit from [pca()].
#' @param type String: `"scree"` for shares as bars with their running total, or `"barplot"` or
#'   `"lines"` for the variances, as [stats::screeplot()] draws them.
#' @param npcs Whole number: how many components to show.
#' @param main String or `NULL`: the title.
#' @param choices Integer vector: the two components to show.
#' @param ... Graphical parameters, or arguments of [stats::biplot.prcomp()].
#' @return `x`, invisibly.
#' @examples
#' fit <- pca(USArrests, scale. = TRUE)
#' plot(fit)
#' biplot(fit)
#' @export
plot.prism_pca <- function(x, type = c("scree", "barplot", "lines"),
                           npcs = min(10L, length(x$sdev)), main = NULL, ...) {
  type <- match_choice(type, c("scree", "barplot", "lines"), "type")
  check_count(npcs, "npcs", 1L, length(x$sdev))
  if (type != "scree") {
    stats::screeplot(x, npcs = npcs, type = type, main = main, ...)
    return(invisible(x))
  }
  shares <- explained_variance(x, all = TRUE)[seq_len(npcs), ]
  defaults <- list(
    height = 100 * shares$proportion, names.arg = shares$component, main = main, las = 1L,
    ylim = c(0, 105 * max(shares$cumulative, 0.01)), col = "#56B4E9", border = NA,
    xlab = "Component", ylab = "Share of variance (%), and cumulative"
  )
  middles <- do.call(graphics::barplot, utils::modifyList(defaults, list(...)), quote = TRUE)
  graphics::lines(middles, 100 * shares$cumulative, type = "b", pch = 16L)
  invisible(x)
}

#' @rdname plot.prism_pca
#' @export
biplot.prism_pca <- function(x, choices = 1:2, ...) {
  fitted_scores(x)
  if (ncol(x$rotation) < 2L) {
    abort_prism("fit", "A biplot needs two components.", i = "Fit again with `k = 2` or more.")
  }
  if (!is.numeric(choices) || length(choices) != 2L || !all(choices %in% seq_len(ncol(x$x)))) {
    abort_argument("choices", sprintf("two components from 1 to %d", ncol(x$x)), choices)
  }
  if (any(x$sdev[choices] == 0)) {
    abort_prism("fit", "Can't draw a biplot of a component with no variance.")
  }
  NextMethod()
  invisible(x)
}
