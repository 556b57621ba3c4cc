# Placing labels so that they do not overlap.

# The size of labels, relative to other text.
label_size <- 0.75

#' Give each label, in turn, the nearest free place around its point
#'
#' A label tries eight directions, starting away from the origin, in each of `reach` rings. One that
#' finds no room is left out.
#' @param labels Data frame: a labels layer's.
#' @param subject Data frame: the `x` and `y` of the panel's points, to keep clear if possible.
#' @param bounds Numeric vector: the panel's edges, as in `par("usr")`.
#' @param inches Numeric vector: the panel's width and height.
#' @param widths Numeric vector: the labels' widths, in inches.
#' @param height Number: their height, in inches.
#' @return The labels that were placed, with their middles as `label_x` and `label_y`. `near_x` and
#'   `near_y` are where a line from the point meets a label, or `NA` if it is beside its point.
#' @noRd
place_labels <- function(labels, subject, bounds, inches, widths, height) {
  unit <- c(bounds[[2L]] - bounds[[1L]], bounds[[4L]] - bounds[[3L]]) / inches
  x <- (labels$x - bounds[[1L]]) / unit[[1L]]
  y <- (labels$y - bounds[[3L]]) / unit[[2L]]
  others <- if (nrow(subject) <= 2000L) subject else labels
  clear_x <- (others$x - bounds[[1L]]) / unit[[1L]]
  clear_y <- (others$y - bounds[[3L]]) / unit[[2L]]
  outward <- round(atan2(labels$y / unit[[2L]], labels$x / unit[[1L]]) / (pi / 4))
  half <- widths / 2 + 0.15 * height
  placed <- matrix(NA_real_, nrow(labels), 4L)
  for (i in which(x >= 0 & x <= inches[[1L]] & y >= 0 & y <= inches[[2L]])) {
    ring <- rep(seq_len(labels$reach[[i]]), each = 8L)
    turn <- (outward[[i]] + c(0L, 1L, -1L, 2L, -2L, 3L, -3L, 4L)) / 4
    near_x <- x[[i]] + (ring - 0.7) * height * cospi(turn)
    near_y <- y[[i]] + (ring - 0.7) * height * sinpi(turn)
    middle_x <- near_x + sign(cospi(turn)) * half[[i]]
    middle_y <- near_y + sign(sinpi(turn)) * height / 2
    hits <- function(other_x, other_y, other_half, other_height) {
      rowSums(
        abs(outer(middle_x, other_x, `-`)) < rep(half[[i]] + other_half, each = length(ring)) &
          abs(outer(middle_y, other_y, `-`)) < (height + other_height) / 2,
        na.rm = TRUE
      ) > 0
    }
    free <- !hits(placed[, 1L], placed[, 2L], half, height) &
      abs(middle_x - inches[[1L]] / 2) + half[[i]] <= inches[[1L]] / 2 &
      abs(middle_y - inches[[2L]] / 2) + height / 2 <= inches[[2L]] / 2
    # An arrow's label reaches far, and dodging points would take it to a neighbouring arrow.
    clear <- if (max(ring) > 2L) {
      !hits(x[-i], y[-i], 0, 0)
    } else {
      !hits(clear_x, clear_y, 0, 0.4 * height)
    }
    best <- c(which(free & clear), which(free))[1L]
    if (is.na(best)) next
    placed[i, 1:2] <- c(middle_x[[best]], middle_y[[best]])
    if (ring[[best]] > 1L) placed[i, 3:4] <- c(near_x[[best]], near_y[[best]])
  }
  labels[c("label_x", "near_x")] <- bounds[[1L]] + placed[, c(1L, 3L), drop = FALSE] * unit[[1L]]
  labels[c("label_y", "near_y")] <- bounds[[3L]] + placed[, c(2L, 4L), drop = FALSE] * unit[[2L]]
  labels[!is.na(labels$label_x), ]
}
