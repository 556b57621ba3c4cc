# Drawing a figure in base graphics. Panels divide the current figure region, so a user's layout
# stays as it is.

#' Draw a figure
#' @param figure A figure.
#' @param marks List: any of `col`, `bg`, `pch` and `cex`, for the main layer.
#' @param settings List: arguments of `par()`.
#' @noRd
draw_figure <- function(figure, marks, settings) {
  marks <- checked_marks(marks, figure)
  if (!is.null(marks$col)) figure$key$shown <- FALSE
  before <- graphics::par(unique(c("mar", "las", "col", names(settings))))
  grDevices::dev.hold()
  on.exit({
    graphics::par(before)
    # Setting `fg` sets `col` too.
    graphics::par(before["col"])
    grDevices::dev.flush()
  })
  graphics::par(las = 1L)
  graphics::par(settings)
  # Sizes are those of the last figure until a new one is begun.
  margins <- graphics::par(mar = rep(0, 4L))$mar
  graphics::plot.new()
  line <- graphics::par("csi") * graphics::par("mex")
  names <- unlist(lapply(figure$panels, function(panel) panel$yticks$labels))
  cells <- vapply(figure$panels, `[[`, integer(2L), "cell")
  # Names beside the bars shrink until they take no more than two fifths of the width.
  needed <- max(graphics::strwidth(c(names, ""), "inches", cex = 0.85))
  names_width <- min(needed, 0.4 * graphics::par("fin")[[1L]] / max(cells[2L, ]))
  if (is.null(settings$mar)) margins <- figure_margins(figure, margins, names_width, line)

  graphics::par(mar = margins, new = TRUE)
  graphics::plot.new()
  draw_headings(figure)
  if (isTRUE(figure$key$shown)) draw_key(figure$key)
  gaps <- if (is.null(names)) c(0.4, 0.4) * line else c(names_width + 1.5 * line, 4.5 * line)
  regions <- panel_regions(cells, gaps / graphics::par("fin"))
  for (i in seq_along(figure$panels)) {
    if (ncol(cells) > 1L) {
      graphics::par(plt = regions[, i], new = TRUE)
      graphics::plot.new()
    }
    panel <- figure$panels[[i]]
    graphics::plot.window(panel$xlim, panel$ylim, asp = if (is.null(panel$asp)) NA else panel$asp)
    main <- main_layer(panel)
    for (j in seq_along(panel$layers)) {
      draw_layer(panel$layers[[j]], figure$key, if (j == main) marks, panel$layers[[main]]$data)
    }
    if (figure$arrangement == "bare") next
    edges <- figure$arrangement != "pairs" | cells[, i] == c(max(cells[1L, ]), 1L)
    draw_axes(panel, edges, 0.85 * names_width / needed, ncol(cells) > 1L)
  }
}

#' Check `col`, `bg`, `pch` and `cex`, and put values per observation in the order of the scores
#' @inheritParams draw_figure
#' @noRd
checked_marks <- function(marks, figure) {
  marks <- Filter(Negate(is.null), marks)
  if (is.character(marks$col)) check_colours(marks$col, "col")
  if (is.character(marks$bg)) check_colours(marks$bg, "bg")
  if (!is.null(marks$cex) && !is.numeric(marks$cex)) abort_argument("cex", "numeric", marks$cex)
  for (name in names(marks)) {
    values <- marks[[name]]
    if (length(values) > 1L && !is.null(figure$align)) values <- figure$align(values, name)
    marks[[name]] <- if (is.factor(values)) as.integer(values) else values
  }
  marks
}

#' Margins in lines, with room for a legend and for names beside bars
#' @param figure A figure.
#' @param margins Numeric vector: the user's.
#' @param names_width,line Numbers: inches.
#' @noRd
figure_margins <- function(figure, margins, names_width, line) {
  if (figure$arrangement == "bare") {
    top <- 0.3 + 2.5 * (!is.null(figure$main)) + !is.null(figure$note)
    return(c(if (is.null(figure$sub)) 0.3 else 2, 0.3, top, 0.3))
  }
  if (names_width > 0) margins[[2L]] <- names_width / line + 1.5
  if (isTRUE(figure$key$shown)) margins[[4L]] <- key_size(figure$key)$width / line + 1
  margins
}

#' Each panel's `plt`, in a column, within the current plot region
#' @param cells Integer matrix: each panel's row and column, in a column.
#' @param gaps Numeric vector: the horizontal and vertical gaps, as shares of the figure.
#' @noRd
panel_regions <- function(cells, gaps) {
  divide <- function(ends, places, gap) {
    count <- max(places)
    gap <- min(gap, 0.6 * diff(ends) / max(count - 1L, 1L))
    step <- (diff(ends) + gap) / count
    rbind(ends[[1L]] + (places - 1L) * step, ends[[1L]] + places * step - gap)
  }
  whole <- graphics::par("plt")
  rbind(
    divide(whole[1:2], cells[2L, ], gaps[[1L]]),
    divide(whole[3:4], max(cells[1L, ]) + 1L - cells[1L, ], gaps[[2L]])
  )
}

#' The text size at which some text fits a width
#' @param text Character vector.
#' @param inches Number.
#' @param cex Number: the size to use if there is room.
#' @noRd
fitting_size <- function(text, inches, cex) {
  min(cex, inches / max(graphics::strwidth(text, "inches")))
}

#' Draw a figure's title, subtitle and note
#' @param figure A figure.
#' @noRd
draw_headings <- function(figure) {
  bare <- figure$arrangement == "bare"
  graphics::title(figure$main, line = if (bare) 1 + !is.null(figure$note) else NA)
  graphics::title(sub = figure$sub, line = if (bare) 0.5 else NA)
  if (is.null(figure$note)) return(invisible())
  size <- fitting_size(figure$note, graphics::par("pin")[[1L]], 0.8)
  graphics::mtext(figure$note, line = 0.3, adj = 0, cex = size * graphics::par("cex"), las = 0L,
                  col = "grey30")
}

#' Draw a panel's box, and its axes with their titles
#' @param panel A panel.
#' @param edges Logical vector: draw the x axis, and the y axis?
#' @param names_size Number: the text size of names beside bars.
#' @param small `TRUE` or `FALSE`: is it one panel of several?
#' @noRd
draw_axes <- function(panel, edges, names_size, small) {
  graphics::box(col = "grey50")
  inches <- graphics::par("pin")
  size <- graphics::par("cex.axis") * if (small) 0.8 else 1
  for (side in which(edges)) {
    ticks <- panel[[c("xticks", "yticks")[[side]]]]
    if (side == 2L && !is.null(ticks)) {
      size <- min(names_size, 1.15 * inches[[2L]] / length(ticks$at) / graphics::par("csi"))
      graphics::axis(2L, ticks$at, ticks$labels, tick = FALSE, line = -0.6, cex.axis = size,
                     gap.axis = -1)
    } else {
      labeller <- precise_labeller(graphics::par("usr")[2L * side - 1:0])
      if (is.null(ticks) && !is.null(labeller)) {
        ticks <- list(at = graphics::axTicks(side), labels = labeller(graphics::axTicks(side)))
      }
      # Long numbers would run into the axis title if they lay across the axis.
      long <- side == 2L && max(nchar(c(format(graphics::axTicks(2L)), ticks$labels))) > 4L
      graphics::axis(side, ticks$at, if (is.null(ticks)) TRUE else ticks$labels, col = "grey50",
                     cex.axis = size, las = if (long) 0L else graphics::par("las"))
    }
    title <- panel[c("xlab", "ylab")[[side]]]
    if (is.null(title[[1L]]) || !graphics::par("ann")) next
    title$cex.lab <- fitting_size(title[[1L]], inches[[side]] * if (small) 1 else 1.3,
                                  graphics::par("cex.lab"))
    do.call(graphics::title, title, quote = TRUE)
  }
}
