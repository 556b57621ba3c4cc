# Drawing layers and legends in base graphics.

#' Draw a layer
#' @param layer A layer.
#' @param key A key or `NULL`.
#' @param marks List: the user's `col`, `bg`, `pch` and `cex`, or `NULL`.
#' @param subject Data frame: that of the panel's main layer.
#' @noRd
draw_layer <- function(layer, key, marks, subject) {
  data <- layer$data
  values <- data[["value"]]
  style <- list(
    col = if (is.null(values)) layer$ink else key_colours(key, values),
    pch = if (is.factor(values)) key$shapes[as.integer(values)] else 16L, cex = layer$size
  )
  style[names(marks)] <- lapply(marks, function(mark) {
    if (length(mark) > 1L && !is.null(data[["row"]])) mark[data[["row"]]] else mark
  })
  switch(layer$geom,
    points = graphics::points(
      data$x, data$y, col = faded(style$col, data$alpha), pch = style$pch, cex = style$cex,
      bg = if (is.null(style$bg)) NA else style$bg
    ),
    paths = for (rows in split(seq_len(nrow(data)), data$group)) {
      graphics::lines(data$x[rows], data$y[rows], lwd = 1.3 * layer$size * graphics::par("lwd"),
                      col = rep_len(style$col, nrow(data))[[rows[[1L]]]])
    },
    bars = graphics::rect(data$xmin, data$ymin, data$xmax, data$ymax, col = style$col, border = NA),
    rules = graphics::abline(
      v = data$x, h = data$y, col = layer$ink, lty = if (isTRUE(layer$dashed)) 2L else 1L
    ),
    arrows = draw_arrows(data, style$col),
    text = graphics::text(
      data$x, data$y, data$label, col = layer$ink, adj = c(0.5, -0.9), xpd = TRUE,
      cex = fitting_size(data$label, abs(layer$room / graphics::xinch()), 0.8)
    ),
    labels = draw_labels(data, subject),
    image = {
      graphics::rasterImage(layer$raster, data$xmin, data$ymin, data$xmax, data$ymax,
                            interpolate = FALSE)
      graphics::rect(data$xmin, data$ymin, data$xmax, data$ymax, border = layer$ink)
    }
  )
}

#' Colours made partly transparent, or paler on a device that has no transparency
#' @param colours Vector of colours.
#' @param alpha Numeric vector.
#' @noRd
faded <- function(colours, alpha) {
  parts <- grDevices::col2rgb(rep_len(colours, length(alpha)), alpha = TRUE) / 255
  alpha <- alpha * parts[4L, ]
  parts <- t(parts[1:3, , drop = FALSE])
  if (isFALSE(grDevices::dev.capabilities()$semiTransparency)) {
    return(grDevices::rgb(1 - alpha * (1 - parts)))
  }
  grDevices::rgb(parts, alpha = alpha)
}

#' Draw arrows from the origin
#' @param tips Data frame.
#' @param colour Vector of colours.
#' @noRd
draw_arrows <- function(tips, colour) {
  # arrows() warns of any that are too short to have a direction.
  tips <- tips[(tips$x / graphics::xinch())^2 + (tips$y / graphics::yinch())^2 > 1e-4, ]
  if (nrow(tips) == 0L) return(invisible())
  graphics::arrows(0, 0, tips$x, tips$y, length = 0.07, angle = 20, col = colour,
                   lwd = 1.3 * graphics::par("lwd"))
}

#' Draw the labels that there is room for
#' @inheritParams place_labels
#' @noRd
draw_labels <- function(labels, subject) {
  labels <- place_labels(
    labels, subject, graphics::par("usr"), graphics::par("pin"),
    graphics::strwidth(labels$label, "inches", cex = label_size),
    0.85 * label_size * graphics::par("csi")
  )
  if (nrow(labels) == 0L) return(invisible())
  graphics::segments(labels$x, labels$y, labels$near_x, labels$near_y, col = "grey60", lwd = 0.6)
  graphics::text(labels$label_x, labels$label_y, labels$label, col = labels$ink, cex = label_size)
}

#' A legend's `labels`, `columns`, text size `cex`, and `width` in inches
#' @param key A key.
#' @noRd
key_size <- function(key) {
  at <- if (is.null(key$levels)) pretty(key$range, 4L)
  at <- at[at >= key$range[1L] & at <= key$range[2L]]
  if (length(at) < 2L) at <- unique(key$range)
  labels <- if (is.null(key$levels)) format(at, trim = TRUE) else drawable(key$levels)
  line <- graphics::par("csi")
  figure <- graphics::par("fin")
  columns <- ceiling(length(labels) / 22L)
  width <- max(
    columns * (max(graphics::strwidth(labels, "inches")) + 1.8 * line),
    graphics::strwidth(c(key$title, ""), "inches") + line / 2
  )
  height <- (ceiling(length(labels) / columns) + 2L) * line
  cex <- min(0.85, 0.3 * figure[[1L]] / width, 0.8 * figure[[2L]] / height)
  list(at = at, labels = labels, columns = columns, cex = cex, width = cex * width)
}

#' Draw a legend in the right margin
#' @param key A key.
#' @noRd
draw_key <- function(key) {
  size <- key_size(key)
  graphics::plot.window(0:1, 0:1, xaxs = "i", yaxs = "i")
  line <- graphics::par("csi") / graphics::par("pin")
  left <- 1 + line[[1L]] / 2
  write <- function(x, y, text) graphics::text(x, y, text, adj = 0, cex = size$cex, xpd = TRUE)
  if (!is.null(key$title)) write(left, 1 - line[[2L]] / 2, key$title)
  top <- 1 - line[[2L]] * !is.null(key$title)
  if (!is.null(key$levels)) {
    graphics::legend(left, top, size$labels, col = key$colours, pch = key$shapes, bty = "n",
                     ncol = size$columns, cex = size$cex, xpd = TRUE)
    return(invisible())
  }
  steps <- seq(0.45, top - line[[2L]] / 2, length.out = length(key$colours) + 1L)
  constant <- diff(key$range) == 0
  colours <- if (constant) key$colours[[1L]] else key$colours
  graphics::rect(left, steps[-length(steps)], left + 0.7 * line[[1L]], steps[-1L], col = colours,
                 border = colours, xpd = TRUE)
  place <- if (constant) 0.5 else (size$at - key$range[[1L]]) / diff(key$range)
  write(left + line[[1L]], steps[[1L]] + place * diff(range(steps)), size$labels)
}
