# Figures of the spectrum.

#' Shares as bars, and their running total
#' @param fit A fit.
#' @param npcs,share,cumulative See `plot.prism_pca()`.
#' @noRd
scree_figure <- function(fit, npcs = 10L, share = c("variance", "singular"), cumulative = TRUE) {
  singular <- match_choice(share, c("variance", "singular"), "share") == "singular"
  check_flag(cumulative, "cumulative")
  shares <- if (singular) singular_shares(fit) else explained_variance(fit, all = TRUE)$proportion
  shares <- leading_values(shares, npcs)
  x <- seq_along(shares)
  y <- 100 * shares
  # The line rises from the first bar, so that bar's caption moves aside.
  captions <- list(x = x - 0.2 * (cumulative & x == 1L), y = y, label = format_share(shares))
  layers <- c(
    list(spectrum_bars(y)),
    if (cumulative) spectrum_line(cumsum(y)),
    if (length(x) <= 10L) list(new_layer("text", captions, room = 0.95))
  )
  spectrum_figure(
    layers, if (singular) "Share of the singular values (%)" else "Share of variance (%)",
    length(x), 1.06 * if (cumulative) sum(y) else y[[1L]],
    if (cumulative) sprintf("The line is the running total, to %s.", format_share(sum(shares)))
  )
}

#' Variances as bars, as `plot.prcomp()` shows them
#' @inheritParams scree_figure
#' @noRd
variance_bars_figure <- function(fit, npcs = 10L) {
  y <- leading_values(fit$sdev, npcs)^2
  spectrum_figure(list(spectrum_bars(y)), "Variance", length(y), y[[1L]])
}

#' Variances as a line
#' @inheritParams scree_figure
#' @noRd
variance_lines_figure <- function(fit, npcs = 10L) {
  y <- leading_values(fit$sdev, npcs)^2
  spectrum_figure(rev(spectrum_line(y)), "Variance", length(y), y[[1L]])
}

#' Each singular value over their sum
#' @param fit A fit.
#' @noRd
singular_shares <- function(fit) {
  if (unlisted_share(fit) > 0) {
    abort_prism(
      "fit",
      sprintf("The sum of the singular values needs them all, but this fit has the first %d.",
              length(fit$sdev)),
      i = "Fit again with `rank.` in place of `k`, or use `share = \"variance\"`."
    )
  }
  if (fit$total_variance > 0) fit$sdev / sum(fit$sdev) else fit$sdev
}

#' The first `npcs` values
#' @param values Numeric vector.
#' @param npcs Any object.
#' @noRd
leading_values <- function(values, npcs) {
  check_count(npcs, "npcs")
  if (length(values) == 0L) abort_prism("fit", "This fit has no components.")
  utils::head(values, npcs)
}

#' A bar per component
#' @param y Numeric vector.
#' @noRd
spectrum_bars <- function(y) {
  x <- seq_along(y)
  half <- if (length(y) > 50L) 0.5 else 0.4
  columns <- list(x = x, y = y, xmin = x - half, xmax = x + half, ymin = 0, ymax = y)
  new_layer("bars", columns, inks[["sky"]])
}

#' The layers of a line through a point per component
#' @param y Numeric vector.
#' @noRd
spectrum_line <- function(y) {
  line <- list(x = seq_along(y), y = y)
  list(
    if (length(y) > 1L) new_layer("paths", c(line, group = 1L)),
    if (length(y) <= 50L) new_layer("points", c(line, alpha = 1), size = 0.8)
  )
}

#' A figure with components along the x axis
#' @param layers List.
#' @param ylab String.
#' @param count Whole number: the components.
#' @param highest Number.
#' @param note String or `NULL`.
#' @noRd
spectrum_figure <- function(layers, ylab, count, highest, note = NULL) {
  at <- if (count <= 12L) seq_len(count) else unique(pmax(pretty(c(1L, count)), 1L))
  at <- at[at <= count]
  panel <- new_panel(
    layers, "Component", ylab, c(0.5, count + 0.5), c(0, highest),
    xticks = list(at = at, labels = format_count(at))
  )
  new_figure(list(panel), note)
}
