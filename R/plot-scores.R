# Figures of observations: in the plane of two components, and by their distances.

#' Scores of two components, or of every pair among more
#' @param fit A fit.
#' @param ... Arguments of `observation_marks()`.
#' @param components,ellipse,xlim,ylim See `plot.prism_pca()`.
#' @noRd
scores_figure <- function(fit, ..., components = NULL, ellipse = FALSE, xlim = NULL, ylim = NULL) {
  scores <- fitted_scores(fit)
  components <- plotted_components(fit, components, 2L, 10L)
  marks <- observation_marks(scores, omitted_rows(fit), ...)
  columns <- lapply(components, function(j) unname(scores[, j]))
  titles <- component_titles(fit, components)
  across <- length(components) - 1L
  pairs <- utils::combn(across + 1L, 2L, simplify = FALSE)
  panels <- lapply(pairs, function(pair) {
    x <- columns[[pair[[1L]]]]
    y <- columns[[pair[[2L]]]]
    outlines <- ellipses_layer(fit, x, y, marks$key, ellipse)
    labels <- observation_labels(x, y, marks, if (across == 1L) rows_worth_naming(marks$names))
    layers <- list(
      origin_layer(), points_layer(x, y, marks, xlim, ylim, across),
      halo_layer(outlines, length(x)), outlines, new_layer("labels", labels)
    )
    new_panel(
      layers, titles[[pair[[1L]]]], titles[[pair[[2L]]]], c(ends_of(x), outlines$data$x),
      c(ends_of(y), outlines$data$y), cell = c(pair[[2L]] - 1L, pair[[1L]])
    )
  })
  if (across > 1L) panels <- with_common_limits(panels)
  new_figure(panels, note_on_points(columns[[1L]]), marks$key, "pairs", align = marks$align)
}

#' The least and greatest values, without the copy that `range()` makes
#' @param values Numeric vector.
#' @noRd
ends_of <- function(values) c(min(values, na.rm = TRUE), max(values, na.rm = TRUE))

#' The rows to label unasked: all, if they are few and their names are more than numbers
#' @param names Character vector or `NULL`.
#' @noRd
rows_worth_naming <- function(names) {
  if (length(names) <= 50L && !all(grepl("^[0-9]*$", names, useBytes = TRUE))) seq_along(names)
}

#' Panels whose columns share their x limits, and whose rows share their y limits
#' @param panels List.
#' @noRd
with_common_limits <- function(panels) {
  shared <- function(panel, limits, side) {
    peers <- Filter(function(other) other$cell[[side]] == panel$cell[[side]], panels)
    range(unlist(lapply(peers, `[[`, limits)))
  }
  lapply(panels, function(panel) {
    replace(panel, c("xlim", "ylim"), list(shared(panel, "xlim", 2L), shared(panel, "ylim", 1L)))
  })
}

#' Each group's normal ellipse, or `NULL`; a group of fewer than three has none
#' @param fit A fit.
#' @param x,y Numeric vectors.
#' @param key A key or `NULL`.
#' @param ellipse Any object.
#' @noRd
ellipses_layer <- function(fit, x, y, key, ellipse) {
  if (isFALSE(ellipse)) return(NULL)
  if (isTRUE(ellipse)) ellipse <- 0.95
  check_level(ellipse, "ellipse")
  weights <- score_weights(fit)
  used <- which(weights > 0)
  grouped <- is.factor(key$values)
  groups <- if (grouped) split(used, key$values[used]) else list(used)
  groups <- unname(groups[lengths(groups) >= 3L])
  if (length(groups) == 0L) return(NULL)
  circle <- do.call(rbind, unit_circle()) * sqrt(stats::qchisq(ellipse, 2L))
  outlines <- do.call(cbind, lapply(groups, function(rows) {
    moments <- stats::cov.wt(cbind(x[rows], y[rows]), weights[rows])
    axes <- eigen(moments$cov, symmetric = TRUE)
    axes$vectors %*% (sqrt(pmax(axes$values, 0)) * circle) + moments$center
  }))
  first <- rep(vapply(groups, `[[`, integer(1L), 1L), each = ncol(circle))
  new_layer("paths", list(
    x = outlines[1L, ], y = outlines[2L, ], group = first, value = if (grouped) key$values[first]
  ))
}

#' White lines to go beneath some paths, so that they show against a crowd of their own colour
#' @param paths A layer or `NULL`.
#' @param n Whole number: the points.
#' @noRd
halo_layer <- function(paths, n) {
  if (is.null(paths) || n < 2000L) return(NULL)
  new_layer("paths", paths$data[c("x", "y", "group")], "white", size = 2.2)
}

#' Points around the unit circle
#' @noRd
unit_circle <- function() {
  turn <- seq(0, 2, length.out = 101L)
  list(x = cospi(turn), y = sinpi(turn))
}

#' Q against T-squared
#' @inheritParams scores_figure
#' @param newdata,k,level,top See `plot.prism_pca()`.
#' @noRd
distances_figure <- function(fit, ..., newdata = NULL, k = NULL, level = 0.95, top = 10L,
                             xlim = NULL, ylim = NULL) {
  check_count(top, "top")
  plotted_components(fit, 1L, 1L, 1L)
  varying <- varying_count(fit)
  if (is.null(k) && unlisted_share(fit) == 0 && sum(resolved_sdev(fit) > 0) == varying) {
    k <- max(min(sum(explained_variance(fit)$cumulative < 0.8) + 1L, varying - 1L), 1L)
  }
  k <- min(leading_count(fit, k), varying)
  new <- !is.null(newdata)
  rows <- if (new) {
    distances(fit, newdata, k, level, na.action = stats::na.pass)
  } else {
    distances(fit, NULL, k, level)
  }
  if (all(is.na(rows$q))) abort_prism("shape", "`newdata` has no complete observations.")
  marks <- if (new) {
    observation_marks(rows, NULL, ...)
  } else {
    observation_marks(fit[["x"]], omitted_rows(fit), ...)
  }
  limits <- list(x = rows$t2_limit[[1L]], y = rows$q_limit[[1L]])
  flagged <- which(rows$outlier)
  # Q varies far less about its limit than T-squared does, so each is measured by its own worst.
  beyond <- function(values, limit) (values - limit) / max(values - limit, 0)
  excess <- pmax(
    beyond(rows$t2[flagged], limits$x), beyond(rows$q[flagged], limits$y), na.rm = TRUE
  )
  labels <- observation_labels(rows$t2, rows$q, marks, flagged[largest_positions(excess, top)])
  layers <- list(
    points_layer(rows$t2, rows$q, marks, xlim, ylim),
    new_layer("rules", limits, inks[["vermilion"]], dashed = TRUE), new_layer("labels", labels)
  )
  held <- explained_variance(fit)$cumulative[[k]]
  panel <- new_panel(
    layers, sprintf("T-squared, within %s (%s)", count_of(k, "component"), format_share(held)),
    sprintf("Q, the squared residual (%s)", format_share(1 - held)),
    c(0, ends_of(rows$t2), limits$x), c(0, ends_of(rows$q), limits$y)
  )
  note <- c(note_on_points(rows$q), sprintf("Dashed: %g%% limits.", 100 * level))
  new_figure(list(panel), note, marks$key, align = marks$align)
}
