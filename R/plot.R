#' Plot a fit
#'
#' Draws one of six views of a fit in base graphics. [autoplot.prism_pca()] draws the same in
#' ggplot2. Shares are of the total variance, also for a truncated fit, and the colours are safe for
#' colour-blind readers. Each plot fills one figure of a [graphics::layout()] or `mfrow` grid, and
#' graphics settings are restored.
#'
#' @section `type = "scree"`:
#' Each component's share as a bar, and their running total as a line.
#' * `npcs = 10`: the most components to show.
#' * `share = "variance"`, or `"singular"` for each singular value over their sum, which needs the
#'   whole spectrum in `sdev`.
#' * `cumulative = TRUE`: draw the running total?
#'
#' `"barplot"` and `"lines"` (or `"l"`) take `npcs` and show the variances, as for a `prcomp`.
#' They also take the arguments of [graphics::barplot()] and [graphics::plot.default()], such as
#' `log = "y"`; given one of those and no `type`, the plot is `"barplot"`.
#'
#' @section `type = "scores"`:
#' The observations. Above 10,000, one point stands for all those that would overlap it, and is
#' darker the more they are; isolated points are always drawn.
#' * `components = 1:2`: two components, or up to 10 for a grid of their pairs.
#' * `colour` (or `color`): a factor, text, logical or numeric vector with a value per observation.
#' * `labels`: `TRUE` for the row names, `FALSE`, or a vector with `NA` where no label is wanted. By
#'   default, up to 50 named rows are labelled. Labels are placed from the outside in, up to 300,
#'   while there is room.
#' * `data`: a data frame, so that `colour` and `labels` can name its columns.
#' * `ellipse = FALSE`: `TRUE` for the ellipse that holds 95% of each group if it is normal, or
#'   another share.
#' * `legend = TRUE`: `FALSE` for none, or its title.
#' * `palette`: colours for the groups, or for a numeric `colour` to run through.
#'
#' Values per observation may include the rows that `na.action` dropped. Named values are matched to
#' row names.
#'
#' @section `type = "loadings"`:
#' The variables that contribute most to each component, as bars.
#' * `components = 1:2`: up to 6 components.
#' * `top = 12`: the most variables to show.
#' * `circle = FALSE`: `TRUE` for the correlation circle of two components, with the variables that
#'   they explain best.
#'
#' @section `type = "biplot"`:
#' Scores in standard deviations, with arrows for the `top = 12` variables that vary most in their
#' plane. It takes the arguments of `"scores"` too. Arrows are the loadings times `sdev`, stretched
#' by one factor to fill the plot.
#'
#' @section `type = "distances"`:
#' Q against T-squared, with their limits; see [distances()], whose `newdata`, `k` and `level` it
#' takes. If the kept components hold all the variance, `k` defaults to the fewest that hold 80%,
#' leaving at least one out. It takes `colour`, `labels`, `data`, `legend` and `palette` as
#' `"scores"` does, and by default labels the `top = 10` farthest beyond the limits.
#'
#' @section `type = "images"`:
#' For observations that are grey-scale pictures.
#' * `show = c("mean", "components")`: any of those, `"samples"`, and `"rebuild"` for an observation
#'   as the mean plus `k` weighted components. Components are red where positive and blue where
#'   negative.
#' * `dim`: the height and width in pixels, by default a square.
#' * `byrow = TRUE`: do the variables run along the picture's rows, from the top left?
#' * `k`: how many components; by default up to 9, or 3 with `"rebuild"`.
#' * `rows`: the observations to show, by number or name; by default the first 9, or the first one
#'   with `"rebuild"`.
#' * `newdata`: the data to take them from. Without it they are rebuilt from the kept components.
#' * `palette = c("black", "white")`: the colours from low values to high.
#'
#' @param x A fit from [pca()].
#' @param type String: which plot.
#' @param ... The named arguments of that type, listed below; `main`, `sub`, `xlab`, `ylab`, `xlim`,
#'   `ylim` and `asp`; `col`, `bg`, `pch` and `cex` for the points or bars; and settings of
#'   [graphics::par()]. Any other is an error.
#' @return `x`, invisibly.
#' @seealso [biplot.prism_pca()]
#' @examples
#' fit <- pca(iris[1:4], scale. = TRUE)
#' plot(fit)
#' plot(fit, "scores", colour = iris$Species, ellipse = TRUE)
#' plot(fit, "scores", components = 1:4, data = iris, colour = "Petal.Length")
#' plot(fit, "loadings")
#' plot(fit, "loadings", circle = TRUE)
#' plot(pca(USArrests, scale. = TRUE), "biplot")
#' plot(fit, "distances", k = 2)
#'
#' spots <- t(sapply(1:40, function(i) outer(dnorm(1:12, 6 + sin(i)), dnorm(1:12, 6 + cos(i)))))
#' plot(pca(spots), "images", show = "rebuild")
#' @export
plot.prism_pca <- function(x, type = c("scree", "scores", "loadings", "biplot", "distances",
                                       "images", "barplot", "lines"), ...) {
  arguments <- list(...)
  classic <- classic_scree_type(if (missing(type)) "barplot" else type, names(arguments))
  if (!is.null(classic)) {
    draw_classic_scree(x, classic, arguments)
    return(invisible(x))
  }
  plot_figure(function(own) build_figure(x, type, own), arguments)
  invisible(x)
}

#' Build a figure and draw it in base graphics
#' @param build Function from the arguments that are not graphical parameters to a figure.
#' @param arguments List: the user's.
#' @noRd
plot_figure <- function(build, arguments) {
  marks <- rlang::names2(arguments) %in% c("col", "bg", "pch", "cex")
  settings <- rlang::names2(arguments) %in% par_settings() & !marks
  figure <- build(arguments[!marks & !settings])
  draw_figure(figure, arguments[marks], arguments[settings])
}

#' The function that builds each type of figure of a PCA
#' @noRd
pca_builders <- function() {
  list(
    scree = scree_figure, scores = scores_figure, loadings = loadings_figure,
    biplot = biplot_figure, distances = distances_figure, images = images_figure,
    barplot = variance_bars_figure, lines = variance_lines_figure
  )
}

# The arguments that every type of plot takes.
framing_arguments <- c("main", "sub", "xlab", "ylab", "xlim", "ylim", "asp")

#' The graphical parameters that a plot can take and then restore
#' @noRd
par_settings <- function() {
  c(
    outer(c("cex", "col", "font"), c("axis", "lab", "main", "sub"), paste, sep = "."),
    "adj", "ann", "bg", "bty", "family", "fg", "font", "lab", "las", "lend", "ljoin", "lty", "lwd",
    "mar", "mgp", "pty", "tck", "tcl", "xaxs", "xaxt", "xpd", "yaxs", "yaxt"
  )
}

#' Work out what a plot shows, for either graphics system
#' @param fit A fit.
#' @param type Any object.
#' @param arguments List: the user's arguments for that type, and those that frame the plot.
#' @param builders Named list of functions: one for each type.
#' @noRd
build_figure <- function(fit, type, arguments, builders = pca_builders()) {
  # These abbreviations are unambiguous for a prcomp.
  if (identical(type, "l")) type <- "lines"
  if (identical(type, "b")) type <- "barplot"
  framed_figure(builders[[match_choice(type, names(builders), "type")]], fit, arguments)
}

#' Check the user's arguments, build a figure, and frame it as they ask
#' @param builder Function from a fit and its own arguments to a figure.
#' @inheritParams build_figure
#' @noRd
framed_figure <- function(builder, fit, arguments) {
  own <- names(formals(builder))[-1L]
  if ("..." %in% own) own <- c(own, names(formals(observation_marks))[-(1:2)])
  if ("colour" %in% own) names(arguments) <- sub("^color$", "colour", rlang::names2(arguments))
  check_argument_names(arguments, union(own, framing_arguments))
  repeated <- names(arguments)[duplicated(names(arguments))]
  if (length(repeated) > 0L) {
    abort_prism("argument", sprintf("`%s` is given twice.", repeated[[1L]]))
  }
  if (identical(arguments[["asp"]], NA)) arguments$asp <- NULL
  asp <- arguments[["asp"]]
  if (!is.null(asp) && !(is_number(asp) && asp > 0)) abort_argument("asp", "a positive number", asp)
  check_axis_limits(arguments[["xlim"]], "xlim")
  check_axis_limits(arguments[["ylim"]], "ylim")

  figure <- do.call(builder, c(list(fit), arguments[names(arguments) %in% own]), quote = TRUE)
  changes <- Filter(Negate(is.null), arguments[names(arguments) %in% framing_arguments])
  whole <- names(changes) %in% c("main", "sub")
  figure[names(changes)[whole]] <- changes[whole]
  figure$panels <- lapply(figure$panels, replace, names(changes)[!whole], changes[!whole])
  figure
}

#' Require two different numbers, or `NULL`
#' @param limits Any object.
#' @param name String.
#' @noRd
check_axis_limits <- function(limits, name) {
  valid <- is.numeric(limits) && length(limits) == 2L && all(is.finite(limits)) && diff(limits) != 0
  if (!is.null(limits) && !valid) abort_argument(name, "two different numbers", limits)
}
