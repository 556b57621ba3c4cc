# A figure says what a plot shows, in no graphics system's terms. plot-draw.R and autoplot.R each
# draw any figure, so nothing is computed twice.
#
#   figure  panels; a key to the colours; a note for the reader; and how the panels are arranged
#   panel   layers, axis titles, limits, ticks, and its cell in the grid
#   layer   a geom, a data frame and a style. The columns that each geom needs are:
#
#     points  x, y, alpha; `row` if they are observations; `value` if the key colours them
#     paths   x, y, group; `value` if the key colours them
#     bars    xmin, xmax, ymin, ymax
#     arrows  x, y: the tips, from the origin
#     rules   x, y: a vertical line at each finite x, and a horizontal one at each finite y
#     text    x, y, label: written just above that place, shrunk to fit the style's `room`
#     labels  x, y, label, ink, reach: written nearby, where there is room
#     image   xmin, xmax, ymin, ymax, with the style's `raster`

# From the palette of Okabe and Ito.
inks <- c(
  blue = "#0072B2", orange = "#E69F00", green = "#009E73", vermilion = "#D55E00",
  purple = "#CC79A7", sky = "#56B4E9", black = "#000000", yellow = "#F0E442"
)

#' Assemble a figure
#' @param panels List of panels.
#' @param note Character vector: sentences for the reader.
#' @param key List from `colour_key()`, or `NULL`.
#' @param arrangement String: `"pairs"` if panels share their axes, `"bare"` if they have none.
#' @param ... Further fields.
#' @noRd
new_figure <- function(panels, note = NULL, key = NULL, arrangement = "separate", ...) {
  note <- if (length(note) > 0L) paste(note, collapse = " ")
  list(panels = panels, note = note, key = key, arrangement = arrangement, ...)
}

#' Assemble a panel
#' @param layers List of layers, from the bottom up. Those that are `NULL` or empty are left out.
#' @param xlab,ylab Strings or `NULL`.
#' @param xlim,ylim Numeric vectors: what the axes must cover.
#' @param ... Any of `asp`, `xticks` and `yticks` (lists of `at` and `labels`).
#' @param cell Integer vector: the row and column.
#' @noRd
new_panel <- function(layers, xlab, ylab, xlim, ylim, ..., cell = c(1L, 1L)) {
  cover <- function(values) {
    ends <- range(values, finite = TRUE)
    if (diff(ends) > 0) ends else ends + c(0, max(abs(ends), ends == 0))
  }
  list(
    layers = Filter(function(layer) NROW(layer$data) > 0L, layers), xlab = xlab, ylab = ylab,
    xlim = cover(xlim), ylim = cover(ylim), ..., cell = cell
  )
}

#' Assemble a layer
#' @param geom String.
#' @param columns Named list; `NULL`s are left out, and single values are repeated.
#' @param ink String: the colour of what the key does not colour.
#' @param ... Further style: `dashed`, `size`, `room` (a width, in the units of x) or `raster`.
#' @noRd
new_layer <- function(geom, columns, ink = "grey20", ...) {
  columns <- lapply(Filter(Negate(is.null), columns), unname)
  n <- if (min(lengths(columns)) == 0L) 0L else max(lengths(columns))
  data <- list2DF(lapply(columns, function(column) {
    if (length(column) == n) column else rep(column, length.out = n)
  }))
  c(list(geom = geom, data = data, ink = ink), utils::modifyList(list(size = 1), list(...)))
}

#' A function that labels an axis's ticks, if R's seven digits can't tell them apart; else `NULL`
#' @param limits Numeric vector: the ends of the axis.
#' @noRd
precise_labeller <- function(limits) {
  if (abs(diff(limits)) >= 1e-4 * max(abs(limits))) return(NULL)
  function(at) format(at, digits = 15L, trim = TRUE)
}

#' Faint lines through the origin
#' @noRd
origin_layer <- function() new_layer("rules", list(x = 0, y = 0), "grey85")

#' Axis titles such as "PC1 (73.0%)"
#' @param fit A fit.
#' @param components Integer vector.
#' @noRd
component_titles <- function(fit, components) {
  shares <- explained_variance(fit)$proportion[components]
  sprintf("PC%d (%s)", components, ifelse(shares < 5e-4, "<0.1%", format_share(shares)))
}

#' The user's names, fit to be drawn
#' @param text Character vector.
#' @param width Whole number: the most characters to keep.
#' @noRd
drawable <- function(text, width = 28L) {
  text <- enc2utf8(as.character(text))
  invalid <- !validUTF8(text)
  text[invalid] <- iconv(text[invalid], "UTF-8", "UTF-8", sub = "byte")
  shorten(gsub("[[:cntrl:]]+", " ", text), width)
}

#' Check the components to plot, which default to the first two
#' @param fit A fit.
#' @param components Any object.
#' @param least,most Whole numbers: how many there may be; `least` is 1 or 2.
#' @param name String.
#' @noRd
plotted_components <- function(fit, components, least, most, name = "components") {
  kept <- ncol(fit$rotation)
  varying <- varying_count(fit)
  if (kept < least) {
    needed <- c("a component", "two components")[[least]]
    abort_prism(
      "fit", sprintf("This plot needs %s, but the fit has %d.", needed, kept),
      i = if (kept < nrow(fit$rotation)) "Fit again with a larger `k`."
    )
  }
  if (is.null(components)) components <- seq_len(max(min(2L, varying), least))
  if (!is.numeric(components) || !length(components) %in% least:most ||
        !all(components %in% seq_len(kept)) || anyDuplicated(components)) {
    count <- paste(unique(c(least, most)), collapse = " to ")
    abort_argument(name, sprintf("%s different numbers from 1 to %d", count, kept), components)
  }
  if (max(components) > varying) {
    abort_prism("fit", sprintf("Can't plot PC%d, which has no variance.", max(components)))
  }
  as.integer(components)
}

#' The positions of the largest values, largest first
#' @param values Numeric vector; `NA`s are never chosen.
#' @param top Whole number.
#' @noRd
largest_positions <- function(values, top) {
  present <- which(!is.na(values))
  if (length(present) > top) {
    bar <- -sort.int(-values[present], partial = top)[[top]]
    present <- which(values >= bar)
  }
  unname(utils::head(present[order(values[present], decreasing = TRUE)], top))
}

#' A sentence that says so if only some variables are shown
#' @param shown Whole number.
#' @param fit A fit.
#' @noRd
note_on_variables <- function(shown, fit) {
  p <- nrow(fit$rotation)
  if (shown < p) sprintf("The strongest %d of %s.", shown, count_of(p, "variable"))
}

#' The layer that holds a panel's subject, by position
#' @param panel A panel.
#' @noRd
main_layer <- function(panel) {
  geoms <- vapply(panel$layers, `[[`, "", "geom")
  which.min(match(geoms, c("bars", "points", "arrows", "paths", "text")))
}
