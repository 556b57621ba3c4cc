# From the user's data to the points that t-SNE measures distances between.

#' Require a perplexity in range
#' @param perplexity Any object.
#' @param most Number.
#' @param n Whole number: the observations that set `most`.
#' @noRd
check_perplexity <- function(perplexity, most = Inf, n = NULL) {
  if (!is_number(perplexity) || perplexity < 1) {
    abort_argument("perplexity", "a number of at least 1", perplexity)
  }
  if (perplexity <= most) return(invisible())
  abort_argument(
    "perplexity", sprintf("at most %s for %s", format_count(most), count_of(n, "observation")),
    perplexity, i = "It counts each one's neighbours; a third of the rows or fewer is usual."
  )
}

#' Refuse a map that can't be made in memory
#' @param input An input.
#' @param rank Whole number or `NULL`: the most components to keep.
#' @param perplexity Number.
#' @noRd
check_map_memory <- function(input, rank, perplexity) {
  kept <- as.double(min(rank, input$n, input$p))
  # The scores are held three times over, and an edge takes 28 bytes while the graph is built.
  per_observation <- 3 * kept + 3.5 * min(3 * perplexity, input$n) + 16
  check_memory(
    input$n * per_observation + kept * (input$p + 4 * kept),
    sprintf("A t-SNE map of %s", count_of(input$n, "observation")),
    "Use a smaller `perplexity` or `rank.`, or map a sample and place the rest with `predict()`."
  )
}

#' Require something to map
#' @param transform List from `standardize()`.
#' @noRd
check_mappable <- function(transform) {
  used <- transform$input
  noun <- side_noun(used, "observations")
  if (!is.null(used$omitted)) noun <- paste("complete", noun)
  if (used$n < 4L) {
    abort_prism(
      "shape", sprintf("`x` has only %s, and a map needs at least 4.", count_of(used$n, noun))
    )
  }
  if (max(transform$spread) == 0) {
    abort_prism("constant", sprintf("Every %s of `x` is the same, so there is no map.", noun))
  }
}

#' Scores as the core takes them: a column per observation, in units that keep squares in range
#' @param scores Numeric matrix with no missing values.
#' @param fit The PCA fit that they come from.
#' @noRd
map_points <- function(scores, fit) t(scores) / unit_near(fit$sdev[[1L]])
