#' The classic biplot
#'
#' Draws what [stats::biplot.prcomp()] draws, with each component's share on its axis. Above 500
#' observations they are dots, unless `xlabs` names them. For colours, groups and labels that avoid
#' each other, use `type = "biplot"` in [plot.prism_pca()].
#'
#' @param x A fit from [pca()].
#' @param choices Integer vector: the two components to show.
#' @param scale Number from 0 to 1: variables are scaled by the singular values to this power, and
#'   observations by its inverse.
#' @param pc.biplot `TRUE` or `FALSE`: scale observations up by `sqrt(n)`, and variables down?
#' @param ... Arguments of [stats::biplot.default()], and graphical parameters.
#' @param top Whole number: the most arrows to draw; the longest are kept.
#' @return `x`, invisibly.
#' @examples
#' biplot(pca(USArrests, scale. = TRUE))
#' @export
biplot.prism_pca <- function(x, choices = 1:2, scale = 1,
                             pc.biplot = FALSE, ..., top = 30L) { # nolint: name_linter.
  scores <- fitted_scores(x)
  choices <- plotted_components(x, choices, 2L, 2L, "choices")
  if (is_flag(scale)) scale <- as.double(scale)
  if (!is_number(scale) || scale < 0 || scale > 1) abort_argument("scale", "from 0 to 1", scale)
  check_flag(pc.biplot, "pc.biplot")
  check_count(top, "top")
  given <- list(...)
  classic <- names(formals(utils::getS3method("biplot", "default")))[-(1:2)]
  check_argument_names(given, c(names(formals())[-1L], classic, "asp", "pch", par_settings()))

  stretch <- (x$sdev[choices] * sqrt(x$n))^scale / if (pc.biplot) sqrt(x$n) else 1
  points <- scores[, choices] / rep(stretch, each = nrow(scores))
  tips <- x$rotation[, choices] * rep(stretch, each = nrow(x$rotation))
  shown <- sort(largest_positions(rowSums(tips^2), top))
  named <- !is.null(given[["xlabs"]])
  rows <- seq_len(nrow(points))
  if (!named) rows <- points_layer(points[, 1L], points[, 2L], NULL)$data$row
  titles <- component_titles(x, choices)
  arguments <- list(
    xlab = titles[[1L]], ylab = titles[[2L]], sub = note_on_variables(length(shown), x),
    ylabs = drawable(variable_labels(x, shown)),
    xlabs = if (x$n > 500L) {
      rep("\u00b7", length(rows))
    } else {
      drawable(names_or_numbers(rownames(scores), rows, omitted_rows(x)))
    }
  )
  if (named) given$xlabs <- per_observation(given[["xlabs"]], "xlabs", scores, omitted_rows(x))
  if (length(given[["ylabs"]]) == nrow(tips)) given$ylabs <- given[["ylabs"]][shown]
  arguments[names(given)] <- given
  draw <- function(...) biplot(points[rows, , drop = FALSE], tips[shown, , drop = FALSE], ...)
  do.call(draw, arguments, quote = TRUE)
  invisible(x)
}

#' Standardised scores, with arrows for the variables that vary most in their plane
#' @inheritParams scores_figure
#' @param top Whole number.
#' @noRd
biplot_figure <- function(fit, ..., components = NULL, ellipse = FALSE, top = 12L, xlim = NULL,
                          ylim = NULL) {
  scores <- fitted_scores(fit)
  components <- plotted_components(fit, components, 2L, 2L)
  check_count(top, "top")
  marks <- observation_marks(scores, omitted_rows(fit), ...)
  sdev <- fit$sdev[components]
  x <- unname(scores[, components[[1L]]]) / sdev[[1L]]
  y <- unname(scores[, components[[2L]]]) / sdev[[2L]]
  # (scores / sdev) (loadings * sdev)' is the data within the plane.
  tips <- fit$rotation[, components] * rep(sdev / max(sdev), each = nrow(fit$rotation))
  stretch <- 0.85 * max(abs(c(ends_of(x), ends_of(y)))) / sqrt(max(rowSums(tips^2)))
  arrows <- strongest_arrows(fit, tips * stretch, top)
  outlines <- ellipses_layer(fit, x, y, marks$key, ellipse)
  labels <- observation_labels(x, y, marks, rows_worth_naming(marks$names))
  points <- points_layer(x, y, marks, xlim, ylim)
  points$ink <- inks[["sky"]]
  layers <- list(
    origin_layer(), points, halo_layer(outlines, length(x)), outlines,
    new_layer("arrows", arrows, inks[["vermilion"]]), new_layer("labels", Map(c, arrows, labels))
  )
  titles <- paste0(component_titles(fit, components), ", standardised")
  panel <- new_panel(
    layers, titles[[1L]], titles[[2L]], c(ends_of(x), 1.25 * arrows$x, outlines$data$x),
    c(ends_of(y), 1.15 * arrows$y, outlines$data$y), asp = 1
  )
  note <- c(note_on_points(x), note_on_variables(length(arrows$x), fit))
  new_figure(list(panel), note, marks$key, align = marks$align)
}
