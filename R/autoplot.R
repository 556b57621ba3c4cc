#' Plot a fit with ggplot2
#'
#' Draws the same plots as [plot.prism_pca()], from the same numbers. It is used in place of
#' ggfortify's method for a `prcomp`, whose shares are wrong on a truncated fit. Like that method,
#' it draws the scores by default, and takes `data` and `colour`.
#'
#' If ggfortify is loaded, a call with no `type` and any argument that only ggfortify has, such as
#' `loadings`, `frame` or `x`, gives ggfortify's plot with the true shares on its axes. That plot
#' rebuilds the dense data, so prefer `type = "biplot"` for a large fit.
#'
#' @param object A fit from [pca()].
#' @param type String: one of the types of [plot.prism_pca()]. The default is `"scores"`, or
#'   `"scree"` if the fit has no scores of two components.
#' @param ... The named arguments of that type, and `main`, `sub`, `xlab`, `ylab`, `xlim`, `ylim`
#'   and `asp`. Any other is an error; style the result with ggplot2.
#' @return A ggplot. Its `data` holds the points, bars or arrows, with their places as `x` and `y`.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' fit <- pca(iris[1:4], k = 2, scale. = TRUE)
#' ggplot2::autoplot(fit, data = iris, colour = "Species", ellipse = TRUE)
#' ggplot2::autoplot(fit, "scree") + ggplot2::theme_classic()
#' @method autoplot prism_pca
#' @exportS3Method ggplot2::autoplot prism_pca
autoplot.prism_pca <- function(object, type = NULL, ...) { # nolint: name_linter.
  arguments <- list(...)
  # ggfortify's second argument is the data.
  if (is.data.frame(type)) {
    arguments <- c(list(data = type), arguments)
    type <- NULL
  }
  if (is.null(type)) {
    classic <- ggfortify_plot(object, arguments)
    if (!is.null(classic)) return(classic)
    type <- if (is.null(object[["x"]]) || varying_count(object) < 2L) "scree" else "scores"
  }
  gg_figure(build_figure(object, type, arguments), arguments)
}

#' A figure as a ggplot
#' @param figure A figure.
#' @param arguments List: the user's.
#' @noRd
gg_figure <- function(figure, arguments) {
  several <- length(figure$panels) > 1L
  panels <- if (several) with_facet_columns(figure$panels) else figure$panels
  first <- panels[[1L]]
  # ggplot2 learns the size of a panel only as it draws, so text is laid out for a typical one.
  inches <- c(5, 4) / apply(vapply(panels, `[[`, integer(2L), "cell"), 1L, max)[2:1]
  layers <- lapply(panels, function(panel) lapply(panel$layers, gg_layer, panel, inches))
  subjects <- lapply(panels, function(panel) panel$layers[[main_layer(panel)]]$data)
  titles <- ggplot2::labs(
    title = figure$main, subtitle = figure$note, caption = figure$sub,
    x = if (several) arguments[["xlab"]] else first$xlab,
    y = if (several) arguments[["ylab"]] else first$ylab
  )
  ggplot2::ggplot(do.call(rbind, subjects)) + unlist(layers) + titles + gg_theme(figure) +
    gg_axes(panels, arguments) + gg_key(figure$key) + if (several) gg_facets(figure)
}

#' Panels whose layers say which facet they belong to, and span the panel's limits
#' @param panels List.
#' @noRd
with_facet_columns <- function(panels) {
  cells <- vapply(panels, `[[`, integer(2L), "cell")
  titled <- function(field, place) {
    titles <- vapply(panels, function(panel) paste(panel[[field]], collapse = ""), "")
    # A title that the user gave is the same for every panel, so it can't tell them apart.
    factor(place, sort(unique(place)), make.unique(titles[match(sort(unique(place)), place)]))
  }
  paired <- !is.null(panels[[1L]]$ylab) && is.null(panels[[1L]]$yticks)
  across <- titled("xlab", if (paired) cells[2L, ] else seq_along(panels))
  down <- titled("ylab", cells[1L, ])
  lapply(seq_along(panels), function(i) {
    panel <- panels[[i]]
    panel$layers <- lapply(panel$layers, function(layer) {
      layer$data[c("across", "down")] <- list(across[i], down[i])
      layer
    })
    panel
  })
}

#' The facets of a figure with several panels
#' @param figure A figure.
#' @noRd
gg_facets <- function(figure) {
  if (figure$arrangement == "pairs") {
    return(ggplot2::facet_grid(down ~ across, scales = "free", switch = "both"))
  }
  columns <- max(vapply(figure$panels, function(panel) panel$cell[[2L]], integer(1L)))
  ggplot2::facet_wrap(~across, ncol = columns, scales = "free", strip.position = "bottom")
}

#' Coordinates and ticks
#' @param panels List.
#' @param arguments List: the user's.
#' @noRd
gg_axes <- function(panels, arguments) {
  ticks <- function(field, part) unlist(lapply(panels, function(panel) panel[[field]][[part]]))
  scale <- function(maker, field, ends) {
    reversed <- isTRUE(diff(as.double(arguments[[ends]])) < 0)
    labels <- ticks(field, "labels")
    if (is.null(labels)) labels <- precise_labeller(panels[[1L]][[ends]])
    settings <- list(breaks = ticks(field, "at"), labels = labels, trans = if (reversed) "reverse")
    settings <- Filter(Negate(is.null), settings)
    if (length(settings) > 0L) do.call(maker, settings)
  }
  alone <- length(panels) == 1L
  limits <- if (alone) panels[[1L]] else arguments
  asp <- panels[[1L]]$asp
  list(
    if (alone && is_number(asp)) {
      ggplot2::coord_fixed(asp, limits[["xlim"]], limits[["ylim"]])
    } else {
      ggplot2::coord_cartesian(limits[["xlim"]], limits[["ylim"]])
    },
    scale(ggplot2::scale_x_continuous, "xticks", "xlim"),
    scale(ggplot2::scale_y_continuous, "yticks", "ylim"),
    ggplot2::scale_alpha_identity()
  )
}

#' The scales of a key
#' @param key A key or `NULL`.
#' @noRd
gg_key <- function(key) {
  if (is.null(key)) return(NULL)
  scales <- if (is.null(key$levels)) {
    list(ggplot2::scale_colour_gradientn(
      colours = key$colours, limits = key$range, na.value = "grey65"
    ))
  } else {
    manual <- function(maker, values) {
      maker(values = values, limits = key$levels, labels = drawable(key$levels))
    }
    list(
      manual(ggplot2::scale_colour_manual, key$colours),
      manual(ggplot2::scale_shape_manual, key$shapes),
      ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(alpha = 1, size = 2))),
      ggplot2::labs(shape = key$title)
    )
  }
  c(scales, list(
    ggplot2::labs(colour = key$title), if (!key$shown) ggplot2::theme(legend.position = "none")
  ))
}

#' A plain theme
#' @param figure A figure.
#' @noRd
gg_theme <- function(figure) {
  base <- if (figure$arrangement == "bare") ggplot2::theme_void() else ggplot2::theme_bw()
  base + ggplot2::theme(
    panel.grid = ggplot2::element_blank(), strip.background = ggplot2::element_blank(),
    strip.placement = "outside", plot.subtitle = ggplot2::element_text(size = 9, colour = "grey30")
  )
}
