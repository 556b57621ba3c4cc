#' t-SNE: a map that keeps neighbours together
#'
#' Arranges observations in one, two or three dimensions so that those which are close in the data
#' stay close, by t-distributed stochastic neighbour embedding. It shows clusters and curved
#' structure that the first principal components hide. The sizes of clusters on the map, and the
#' distances between them, mean little.
#'
#' @section Method:
#' 1. The data is centred, scaled if asked, and reduced to its first `rank.` principal components.
#'    Sparse data stays sparse until then.
#' 2. Each observation gives Gaussian weights to its `3 * perplexity` nearest neighbours by
#'    Euclidean distance, with the width that makes their perplexity right.
#' 3. The map starts from the first `k` components, and descends the Kullback-Leibler divergence of
#'    its own similarities from those weights. The learning rate is the number of observations over
#'    the current exaggeration. Repulsion is summed over a tree, so an iteration takes time in
#'    proportion to `n log(n)`.
#'
#' Rows may be repeated, and equal rows get one place. Large offsets and extreme units cost nothing.
#'
#' @section Repeatability:
#' R's random stream is not used, and the result has the same bits for any `threads`. But the
#' descent magnifies rounding errors, so another order of the rows, other units or another
#' [instruction_set()] gives a map that is as good and differs in detail.
#'
#' @inheritParams pca
#' @param k Whole number: the dimensions of the map, 1, 2 or 3.
#' @param perplexity Number from 1 to two fewer than the observations: about how many neighbours
#'   each one keeps close. With fewer than 91 observations, the default falls to `(n - 1) / 3`.
#' @param ... Must be empty.
#' @param scale. `TRUE` to divide each variable by its standard deviation, `FALSE` not to, or a
#'   numeric vector of divisors.
#' @param rank. Whole number: the most principal components to measure distances in. `NULL` keeps
#'   all, and so the data's own distances.
#' @param iterations Whole number: the steps of the descent.
#' @param exaggeration Number from 1 to 1000: how much stronger the attraction is in the first third
#'   of the steps, up to 250, which lets clusters form.
#' @param neighbours String. `"exact"` compares every pair of observations. `"approximate"` divides
#'   them into small k-means cells and searches about a hundred cells for each; it misses some
#'   neighbours, the more as the data fills more dimensions. `"auto"` is exact while that is about
#'   as fast: up to some 25,000 observations at the default perplexity.
#' @param na.action Function, or its name: what to do with observations that have missing values.
#'   [stats::na.omit()] leaves them out; [stats::na.exclude()] also keeps their rows in the result,
#'   as `NA`.
#' @return A plain list of class `"prism_tsne"`:
#' \describe{
#'   \item{`x`}{The map: a row per observation, and columns `tSNE1` and so on.}
#'   \item{`kl_divergence`}{The divergence that the map reached, from the weights of step 2.
#'     Smaller is better, among maps of the same data at the same perplexity.}
#'   \item{`n`, `perplexity`, `iterations`, `exaggeration`, `neighbours`}{The number of observations
#'     used, and the settings as they were applied.}
#'   \item{`pca`}{The [pca()] fit of step 1. Its scores are what [predict.prism_tsne()] compares new
#'     observations with, so the result is as large as they are.}
#'   \item{`na.action`}{The observations left out, if any.}
#' }
#' @references
#' van der Maaten and Hinton (2008). Visualizing data using t-SNE. *Journal of Machine Learning
#' Research* 9.
#'
#' Belkina et al. (2019). Automated optimized parameters for T-distributed stochastic neighbor
#' embedding improve visualization and analysis of large datasets. *Nature Communications* 10.
#' @seealso [predict.prism_tsne()], [plot.prism_tsne()]
#' @examples
#' fit <- tsne(iris[1:4])
#' fit
#' plot(fit, colour = iris$Species)
#' @export
tsne <- function(x, k = 2L, perplexity = 30, scale. = FALSE, rank. = 50L, ..., iterations = 750L,
                 exaggeration = 12, neighbours = c("auto", "exact", "approximate"),
                 observations = c("rows", "columns"), constant = c("error", "drop"),
                 na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(x)) abort_prism("argument", "Supply the data, `x`.")
  check_count(k, "k", 1L, 3L, i = "For more dimensions, use `pca()`.")
  check_perplexity(perplexity)
  if (!is.null(rank.)) check_count(rank., "rank.")
  check_count(iterations, "iterations", 1L, .Machine$integer.max)
  if (!is_number(exaggeration) || exaggeration < 1 || exaggeration > 1000) {
    abort_argument("exaggeration", "a number from 1 to 1000", exaggeration)
  }
  neighbours <- match_choice(neighbours, c("auto", "exact", "approximate"), "neighbours")
  settings <- reading_settings(TRUE, scale., observations, constant, na.action)
  input <- as_input(x, "x", settings$observations == "columns")
  check_map_memory(input, rank., perplexity)
  engine <- new_engine(threads, input$n * (4e3 * iterations + 100 * input$p))
  transform <- fit_transform(input, settings, engine, check_mappable)
  check_not_swamped(transform)
  n <- transform$input$n
  if (missing(perplexity)) perplexity <- min(perplexity, (n - 1) / 3)
  check_perplexity(perplexity, n - 2L, n)

  reduced <- leading_fit(transform, rank., settings, engine)
  points <- map_points(reduced$x, reduced)
  start <- matrix(0, n, k)
  leading <- seq_len(min(k, nrow(points)))
  start[, leading] <- t(points[leading, , drop = FALSE])
  plan <- list(
    perplexity = perplexity, iterations = iterations, exaggeration = exaggeration,
    neighbours = neighbours
  )
  core <- cpp_tsne(points, start, plan, engine)
  plan$neighbours <- if (core$exact) "exact" else "approximate"
  dimnames(core$map) <- list(transform$input$observation_names, paste0("tSNE", seq_len(k)))
  padded <- c("x", "residual_ss")
  reduced[padded] <- lapply(reduced[padded], stats::napredict, omit = reduced$na.action)
  map <- stats::napredict(reduced$na.action, core$map)
  fit <- c(list(x = map, kl_divergence = core$divergence, n = n), plan, list(pca = reduced))
  fit$na.action <- reduced$na.action
  structure(fit, class = "prism_tsne")
}

#' Print a t-SNE map
#'
#' Shows the map's size, settings and divergence, and what was done to the data.
#'
#' @inheritParams print.prism_pca
#' @param x A fit from [tsne()].
#' @return `x`, invisibly.
#' @examples
#' print(tsne(USArrests, scale. = TRUE))
#' @export
print.prism_tsne <- function(x, digits = 3L, ...) {
  digits <- printed_digits(digits)
  reduction <- describe_fit(x$pca)
  lines <- c(
    sprintf("t-SNE map of %s in %s (perplexity %s, %s neighbours)", count_of(x$n, "observation"),
            count_of(ncol(x$x), "dimension"), format(x$perplexity, digits = digits), x$neighbours),
    sprintf("KL divergence %s after %s.", format(x$kl_divergence, digits = digits),
            count_of(x$iterations, "iteration")),
    "", paste("From a", reduction[[1L]]), reduction[-1L]
  )
  print_sentences(lines)
  invisible(x)
}
