# Observations as points: their colours and labels, and how a million of them are drawn.

#' Check how the user wants observations marked
#' @param rows Matrix or data frame with a row per observation.
#' @param omitted Integer vector from `omitted_rows()`, or `NULL`.
#' @param colour,labels,data,legend,palette See `plot.prism_pca()`.
#' @return List: the `key` or `NULL`; `labels`, which is `NULL`, a flag or a vector; the row
#'   `names`; `omitted`; and `align()`, which puts other values in the order of the rows.
#' @noRd
observation_marks <- function(rows, omitted, colour = NULL, labels = NULL, data = NULL,
                              legend = TRUE, palette = NULL) {
  if (!is_flag(legend) && !rlang::is_string(legend)) {
    abort_argument("legend", "`TRUE`, `FALSE` or a title", legend)
  }
  align <- function(values, name) per_observation(values, name, rows, omitted)
  if (!is.null(data)) data <- align(as_frame(data), "data")
  look_up <- function(values, name) {
    named <- !is.null(data) && rlang::is_string(values)
    if (named) values <- data_column(data, values, name)
    if (!is.atomic(values) || is.complex(values) || NCOL(values) > 1L) {
      abort_argument(name, "a vector with a value per observation", values)
    }
    if (rlang::is_string(values) && nrow(rows) > 1L) {
      abort_argument(name, "a vector with a value per observation", values,
                     i = "To name a column, pass `data` too.")
    }
    if (named) values else align(values, name)
  }
  title <- if (is.character(legend)) legend else if (rlang::is_string(colour)) colour
  if (!is.null(colour)) colour <- look_up(colour, "colour")
  list(
    key = if (!is.null(colour)) colour_key(colour, palette, title, !isFALSE(legend)),
    labels = if (is.null(labels) || is_flag(labels)) labels else look_up(labels, "labels"),
    names = own_row_names(rows), omitted = omitted, align = align
  )
}

#' The column of a data frame that the user named
#' @param data A data frame.
#' @param column Any object.
#' @param name String: the argument.
#' @noRd
data_column <- function(data, column, name) {
  if (!rlang::is_string(column) || !column %in% names(data)) {
    abort_argument(name, "the name of a column of `data`", column)
  }
  data[[match(column, names(data))]]
}

# Above this many points, those that overlap are merged.
most_points <- 10000L

#' A layer of observations
#' @param x,y Numeric vectors.
#' @param marks List from `observation_marks()`.
#' @param xlim,ylim Numeric vectors, or `NULL` for the range of the data.
#' @param across Whole number: how many panels share the width.
#' @noRd
points_layer <- function(x, y, marks, xlim = NULL, ylim = NULL, across = 1L) {
  rows <- if (anyNA(x)) which(!is.na(x)) else seq_along(x)
  n <- length(rows)
  size <- max(0.45, min(1, (200 / n)^0.2)) / across^0.25
  alpha <- max(0.5, min(1, (100 / n)^0.15))
  if (n > most_points) {
    cells <- merge_overlapping(x, y, xlim, ylim, 170L %/% across)
    rows <- cells$row
    alpha <- 0.3 + 0.7 * log(cells$count) / log(max(cells$count, 2L))
  }
  columns <- list(
    x = x[rows], y = y[rows], row = rows, alpha = alpha, value = marks$key$values[rows]
  )
  new_layer("points", columns, inks[["blue"]], size = size)
}

#' One observation from each occupied cell of a grid, with the cell's count
#' @inheritParams points_layer
#' @param side Whole number: the cells along each axis.
#' @noRd
merge_overlapping <- function(x, y, xlim, ylim, side) {
  # What lies beyond the limits, where it may still show, falls in cells at the border.
  bin <- function(values, limits) {
    ends <- if (is.null(limits)) ends_of(values) else limits
    place <- (values - min(ends)) * ((side - 1) / max(abs(diff(ends)), 1e-300))
    as.integer(if (is.null(limits)) place else pmin(pmax(place + side / 4, 0), 1.5 * side))
  }
  cell <- bin(x, xlim) + 2L * side * bin(y, ylim) + 1L
  count <- tabulate(cell, 4L * side^2)
  occupied <- which(count > 0L)
  count <- count[occupied]
  # Multiples of the golden ratio pick evenly within cells, so that data sorted by group shows each
  # group in proportion, without using the random stream.
  pick <- cumsum(count) - floor((seq_along(count) * 0.6180339887498949) %% 1 * count)
  row <- order(cell, method = "radix")[pick]
  densest_last <- order(count)
  list(row = row[densest_last], count = count[densest_last])
}

#' A sentence that says so if points were merged
#' @param x Numeric vector: a value per observation.
#' @noRd
note_on_points <- function(x) {
  n <- sum(!is.na(x))
  if (n > most_points) sprintf("%s; darker is denser.", count_of(n, "observation"))
}

#' The columns of a labels layer for observations, outermost first
#' @param x,y Numeric vectors.
#' @param marks List from `observation_marks()`.
#' @param default Integer vector: the rows to label if the user did not say.
#' @noRd
observation_labels <- function(x, y, marks, default) {
  labels <- marks$labels
  rows <- if (is.null(labels)) {
    default
  } else if (is_flag(labels)) {
    seq_along(x)[labels]
  } else {
    which(!is.na(labels) & nzchar(as.character(labels)))
  }
  reach <- function(values) (values[rows] / max(abs(values[rows]), 1e-300, na.rm = TRUE))^2
  rows <- rows[largest_positions(reach(x) + reach(y), 300L)]
  text <- if (is.null(labels) || is_flag(labels)) {
    names_or_numbers(marks$names, rows, marks$omitted)
  } else {
    labels[rows]
  }
  n <- length(rows)
  list(x = x[rows], y = y[rows], label = drawable(text), ink = rep("grey25", n), reach = rep(2L, n))
}
