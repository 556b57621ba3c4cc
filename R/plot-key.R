# A key maps the user's groups or numbers to colours.

#' The key for some values
#' @param values A factor, or a text, logical or numeric vector.
#' @param palette Any object.
#' @param title String or `NULL`.
#' @param shown `TRUE` or `FALSE`: draw a legend?
#' @return List: `title`, `shown`, `colours`, the `values` as a factor or as numbers, and either
#'   `levels` and `shapes` or `range`.
#' @noRd
colour_key <- function(values, palette, title, shown) {
  if (!is.null(palette)) check_colours(palette, "palette")
  key <- list(title = if (!is.null(title)) drawable(title), shown = shown)
  if (is.numeric(values)) {
    values <- as.vector(input_matrix(as_input(values, "colour")))
    values[is.infinite(values)] <- NA
    if (all(is.na(values))) abort_prism("argument", "`colour` has no finite values.")
    # The palest end of viridis is left off, since it fades into white paper.
    if (is.null(palette)) palette <- grDevices::hcl.colors(12L, "viridis")[-12L]
    colours <- grDevices::colorRampPalette(palette)(64L)
    return(c(key, list(values = values, colours = colours, range = range(values, na.rm = TRUE))))
  }
  # factor() is slow on a long factor, so it is skipped where it would change nothing.
  ready <- is.factor(values) && !anyNA(values) && all(tabulate(values, nlevels(values)) > 0L)
  if (!ready) values <- factor(values, exclude = NULL)
  styles <- group_styles(levels(values), palette)
  key$values <- structure(as.integer(values), levels = styles$levels, class = "factor")
  c(key, styles)
}

#' The levels, colours and shapes of groups; missing values are a grey group
#' @param levels Character vector.
#' @param palette Vector of colours, or `NULL`.
#' @noRd
group_styles <- function(levels, palette) {
  named <- which(!is.na(levels))
  if (!is.null(names(palette)) && all(levels[named] %in% names(palette))) {
    palette <- palette[match(levels[named], names(palette))]
  }
  if (is.null(palette)) palette <- inks
  # Once the colours run out they repeat, with the next shape.
  shapes <- c(16L, 17L, 15L, 3L, 4L, 1L, 2L, 0L)
  most <- length(palette) * length(shapes)
  if (length(named) > most) {
    abort_prism(
      "argument",
      sprintf("`colour` has %s, but only %d can be told apart.", count_of(length(named), "group"),
              most),
      i = "Merge some groups, give a longer `palette`, or pass numbers for a colour scale."
    )
  }
  turn <- seq_along(named) - 1L
  list(
    levels = make.unique(replace(levels, is.na(levels), "NA")),
    colours = replace(rep("grey65", length(levels)), named, palette[turn %% length(palette) + 1L]),
    shapes = replace(rep(16L, length(levels)), named, shapes[turn %/% length(palette) + 1L])
  )
}

#' The colours that a key gives to some of its values
#' @param key A key.
#' @param values A factor or numeric vector.
#' @noRd
key_colours <- function(key, values) {
  if (is.factor(values)) return(key$colours[as.integer(values)])
  place <- if (diff(key$range) > 0) (values - key$range[[1L]]) / diff(key$range) else 0 * values
  colours <- key$colours[1L + round(place * (length(key$colours) - 1L))]
  replace(colours, is.na(colours), "grey65")
}

#' Require colours that R knows
#' @param colours Any object.
#' @param name String.
#' @noRd
check_colours <- function(colours, name) {
  known <- is.character(colours) && length(colours) > 0L &&
    !is.null(tryCatch(grDevices::col2rgb(unique(colours)), error = function(error) NULL))
  if (!known) abort_argument(name, "the names or codes of colours", colours)
}
