#' Print and plot a choice of rank
#'
#' `print()` gives the rank and the rule that chose it. `plot()` draws the spectrum against the
#' Marchenko-Pastur law: what white noise of the estimated level would give.
#'
#' @param x A result of [choose_rank()].
#' @param type String: `"spectrum"` for the eigenvalues in order, or `"histogram"` for their
#'   density, which needs the whole spectrum.
#' @param ... For `plot()`, graphical parameters. `print()` ignores them.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(400 * 100), 400) + rnorm(400, sd = 0.15)
#' plot(choose_rank(x))
#' plot(choose_rank(x), type = "histogram")
#' @export
plot.prism_rank <- function(x, type = c("spectrum", "histogram"), ...) {
  type <- match_choice(type, c("spectrum", "histogram"), "type")
  label <- if (x$scaled) "Eigenvalue, after scaling" else "Eigenvalue"
  frame <- function(defaults) {
    # A logarithmic axis would otherwise write 5 as 5e+00.
    rlang::local_options(scipen = max(getOption("scipen"), 2L))
    defaults <- c(defaults, type = "n", main = rank_headline(x))
    do.call(graphics::plot.default, utils::modifyList(defaults, list(...)), quote = TRUE)
  }
  if (type == "spectrum") draw_spectrum(x, frame, label) else draw_histogram(x, frame, label)
  high_bulk <- type == "spectrum" && x$bulk_mean > 0 &&
    graphics::grconvertY(x$bulk_mean, to = "npc") > 0.45
  corner <- if (high_bulk) "bottomleft" else "topright"
  real <- c(x$rank > 0L, TRUE, TRUE, TRUE)
  graphics::legend(
    corner, c("Real", "Noise", "Marchenko-Pastur law", "Threshold")[real],
    col = rank_colours[real], pch = c(16L, if (type == "spectrum") 16L else 15L, NA, NA)[real],
    lty = c(NA, NA, 1L, 2L)[real], lwd = c(1, 1, 2, 1)[real], bg = "white", box.lty = 0L,
    inset = 0.01
  )
  invisible(x)
}

rank_colours <- c(real = "#D55E00", noise = "#56B4E9", law = "black", threshold = "grey40")

#' Draw the eigenvalues in order, with the law's quantiles
#' @param choice A result of `choose_rank()`.
#' @param frame Function that opens the plot, given its defaults.
#' @param label String: what the values are.
#' @noRd
draw_spectrum <- function(choice, frame, label) {
  values <- choice$values[choice$values > 0]
  place <- seq_along(values)
  real <- place <= choice$rank
  threshold <- choice$threshold[choice$threshold > 0]
  expected <- if (!all(real)) {
    law <- bulk_law(choice, choice$rank)
    above <- (seq_len(sum(!real)) - 0.5) / (min(choice$df, choice$p) - choice$rank)
    choice$bulk_mean * interpolate(law$below, law$values, 1 - above)
  }
  # A few values near zero would squeeze the rest into a corner.
  limits <- c(max(min(values), min(threshold, values[[1L]]) / 1000), max(values, threshold))
  frame(list(x = range(place), y = limits, log = "y", xlab = "Component", ylab = label))
  graphics::points(place, values, pch = 16L, col = rank_colours[2L - real])
  graphics::lines(place[!real], expected, lwd = 2, col = rank_colours[["law"]])
  if (length(threshold) == 0L) return(invisible())
  graphics::abline(h = threshold[[length(threshold)]], lty = 2L, col = rank_colours[["threshold"]])
}

#' Draw a histogram of the bulk, with the law's density and the real eigenvalues
#' @inheritParams draw_spectrum
#' @noRd
draw_histogram <- function(choice, frame, label) {
  real <- seq_along(choice$values) <= choice$rank
  bulk <- choice$values[!real]
  if (length(real) < min(choice$df, choice$p) || choice$bulk_mean == 0) {
    abort_prism("fit", "A histogram needs the whole spectrum, with some noise in it.",
                i = "Use `type = \"spectrum\"`.")
  }
  law <- bulk_law(choice, choice$rank)
  edges <- choice$bulk_mean * law$values
  breaks <- seq(min(bulk, edges), max(bulk, edges), length.out = ceiling(sqrt(length(bulk))) + 6L)
  heights <- graphics::hist(bulk, breaks, plot = FALSE)$density
  threshold <- choice$threshold[[length(choice$threshold)]]
  # Components far above the bulk are drawn at the right-hand edge, as arrowheads.
  right <- max(breaks, threshold, min(choice$values[[1L]], 3 * max(breaks)))
  frame(list(x = c(breaks[[1L]], right), y = c(0, 1.25 * max(heights)), xlab = label,
             ylab = "Density"))
  graphics::rect(breaks[-length(breaks)], 0, breaks[-1L], heights, col = rank_colours[["noise"]],
                 border = "white")
  graphics::lines(edges[-1L] - diff(edges) / 2, diff(law$below) / diff(edges), lwd = 2,
                  col = rank_colours[["law"]])
  graphics::abline(v = threshold, lty = 2L, col = rank_colours[["threshold"]])
  shown <- choice$values[real]
  graphics::points(pmin(shown, right), 0 * shown, pch = ifelse(shown > right, 62L, 16L),
                   col = rank_colours[["real"]])
}

#' @rdname plot.prism_rank
#' @export
print.prism_rank <- function(x, ...) {
  white_rule <- x$method != "parallel"
  lines <- c(
    paste0(rank_headline(x), if (x$method != "gavish_donoho") {
      sprintf(" at the %s%% level", format(100 * (1 - x$level)))
    }, "."),
    x$reason,
    if (white_rule && !x$scaled) {
      sprintf("Estimated noise variance: %s.", format(x$noise_variance, digits = 3L))
    },
    if (white_rule && !x$bulk_fits) {
      paste("The bulk does not follow the Marchenko-Pastur law, so this rank may be far too high.",
            "Use `method = \"auto\"`.")
    }
  )
  print_sentences(lines)
  invisible(x)
}

#' The rank and its rule, as in "Rank 3, by parallel analysis"
#' @param choice A result of `choose_rank()`.
#' @noRd
rank_headline <- function(choice) {
  rules <- c(
    tracy_widom = "Tracy-Widom tests", gavish_donoho = "the Gavish-Donoho threshold",
    parallel = "parallel analysis"
  )
  sprintf("Rank %s, by %s", format_count(choice$rank), rules[[choice$method]])
}
