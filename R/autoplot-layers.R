# Layers in ggplot2.

#' A list of the ggplot2 layers that draw a layer
#' @param layer A layer.
#' @param panel Its panel.
#' @param inches Numeric vector: the panel's likely width and height.
#' @noRd
gg_layer <- function(layer, panel, inches) {
  data <- layer$data
  values <- data[["value"]]
  keyed <- if (!is.null(values)) c(colour = "value")
  plain <- if (is.null(values)) list(colour = layer$ink) else list()
  xy <- c(x = "x", y = "y")
  box <- c(xmin = "xmin", xmax = "xmax", ymin = "ymin", ymax = "ymax")
  rule <- function(maker, mapping) {
    if (!any(is.finite(data[[mapping]]))) return(NULL)
    gg_geom(maker, data, mapping, c(plain, linetype = if (isTRUE(layer$dashed)) 2L else 1L))
  }
  switch(layer$geom,
    points = list(gg_geom(
      ggplot2::geom_point, data,
      c(xy, alpha = "alpha", keyed, shape = if (is.factor(values)) "value"),
      c(plain, size = 1.9 * layer$size, stroke = 0.4 * layer$size)
    )),
    paths = list(gg_geom(
      ggplot2::geom_path, data, c(xy, group = "group", keyed),
      c(plain, linewidth = 0.5 * layer$size, show.legend = FALSE)
    )),
    bars = list(gg_geom(ggplot2::geom_rect, data, box, list(fill = layer$ink))),
    rules = list(
      rule(ggplot2::geom_vline, c(xintercept = "x")), rule(ggplot2::geom_hline, c(yintercept = "y"))
    ),
    arrows = list(gg_geom(
      ggplot2::geom_segment, data, c(xend = "x", yend = "y"),
      c(plain, x = 0, y = 0, arrow = list(ggplot2::arrow(20, ggplot2::unit(0.07, "inches"))))
    )),
    text = {
      room <- layer$room * inches[[1L]] / abs(diff(panel$xlim))
      size <- gg_text_size * min(1, room / max(gg_text_widths(data$label)))
      list(gg_geom(ggplot2::geom_text, data, c(xy, label = "label"),
                   c(plain, size = size, vjust = -0.9)))
    },
    labels = gg_labels(data, panel, inches),
    image = list(
      ggplot2::annotation_raster(layer$raster, data$xmin, data$xmax, data$ymin, data$ymax),
      gg_geom(ggplot2::geom_rect, data, box, c(plain, fill = NA))
    )
  )
}

#' One ggplot2 layer
#' @param maker Function, such as `ggplot2::geom_point`.
#' @param data A data frame.
#' @param mapping Named character vector: the column for each aesthetic.
#' @param fixed List: further arguments of `maker`.
#' @noRd
gg_geom <- function(maker, data, mapping, fixed) {
  # Made in the base environment, a mapping does not tie the whole fit to the plot.
  mapping <- do.call(ggplot2::aes, lapply(mapping, as.name), envir = baseenv())
  do.call(maker, c(list(mapping = mapping, data = data), fixed))
}

# The height of small text, in millimetres.
gg_text_size <- 3

#' The likely widths of small text, in inches
#' @param text Character vector.
#' @noRd
gg_text_widths <- function(text) 0.56 * gg_text_size / 25.4 * nchar(text, "width")

#' The layers of the labels that there is room for
#' @param labels Data frame.
#' @inheritParams gg_layer
#' @noRd
gg_labels <- function(labels, panel, inches) {
  spans <- c(diff(panel$xlim), diff(panel$ylim))
  if (is_number(panel$asp)) {
    shape <- abs(spans) * c(1, panel$asp)
    inches <- shape * min(inches / shape)
  }
  bounds <- c(panel$xlim, panel$ylim) + 0.05 * c(-1, 1) * rep(spans, each = 2L)
  labels <- place_labels(
    labels, panel$layers[[main_layer(panel)]]$data, bounds, inches, gg_text_widths(labels$label),
    1.1 * gg_text_size / 25.4
  )
  list(
    gg_geom(
      ggplot2::geom_segment, labels[!is.na(labels$near_x), ],
      c(x = "x", y = "y", xend = "near_x", yend = "near_y"),
      list(colour = "grey60", linewidth = 0.2)
    ),
    gg_geom(
      ggplot2::geom_text, labels, c(x = "label_x", y = "label_y", label = "label"),
      list(colour = labels$ink, size = gg_text_size)
    )
  )
}
