# Pictures laid out in one panel, so that they fill one figure of a larger layout.

#' How many tiles to put in a row: few empty places, in a block a little wider than high
#' @param count Whole number.
#' @param dim Numeric vector: a tile's height and width.
#' @noRd
tiles_across <- function(count, dim) {
  across <- seq_len(count)
  down <- ceiling(count / across)
  shape <- across * dim[[2L]] / (down * dim[[1L]])
  which.min(abs(log(shape / 1.5)) + 4 * (across * down - count) / count)
}

#' A panel of captioned pictures
#' @param tiles List of tiles.
#' @param dim Numeric vector: the height and width in pixels.
#' @param byrow `TRUE` or `FALSE`.
#' @param palette Vector of colours, for the tiles that are not components.
#' @param across Whole number: the tiles in a row.
#' @noRd
tiles_panel <- function(tiles, dim, byrow, palette, across) {
  # Pictures share one scale, which a rebuilt one may overshoot; each component has its own.
  pictures <- lapply(Filter(function(tile) tile$kind == "picture", tiles), `[[`, "values")
  plain <- list(
    colours = grDevices::colorRampPalette(palette)(255L),
    range = if (length(pictures) > 0L) ends_of(unlist(pictures))
  )
  diverging <- grDevices::hcl.colors(255L, "Blue-Red 3")
  height <- dim[[1L]] / dim[[2L]]
  place <- seq_along(tiles) - 1L
  left <- 1.08 * (place %% across)
  top <- -(height + 0.3) * (place %/% across)
  images <- Map(function(tile, left, top) {
    key <- plain
    if (tile$kind == "component") {
      key <- list(colours = diverging, range = c(-1, 1) * max(abs(tile$values)))
    }
    values <- pmin(pmax(tile$values, key$range[[1L]]), key$range[[2L]])
    raster <- matrix(key_colours(key, values), dim[[1L]], dim[[2L]], byrow = byrow)
    box <- list(xmin = left, xmax = left + 1, ymin = top - height, ymax = top)
    new_layer("image", box, "grey70", raster = raster)
  }, tiles, left, top)
  captions <- list(x = left + 0.5, y = top, label = vapply(tiles, `[[`, "", "caption"))
  new_panel(
    c(list(new_layer("text", captions, room = 0.96)), images), NULL, NULL, c(0, left + 1),
    c(top - height, 0.25), asp = 1
  )
}
