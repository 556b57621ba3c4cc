#' Place new observations on a t-SNE map
#'
#' Finds each new observation's exact nearest neighbours among the fitted ones, and moves it to
#' where its similarities on the map best match them. The map does not change, and new observations
#' do not affect one another, so the place of each is the same whatever comes with it. It is found
#' to about a hundredth of a unit of the map, and can differ that much between processors.
#'
#' An observation that equals a fitted one gets its place.
#' One that is unlike any still lands beside its nearest neighbours: a map can't show that something
#' is new. Variables are matched as in [predict.prism_pca()].
#'
#' @inheritParams predict.prism_pca
#' @param object A fit from [tsne()].
#' @param perplexity Number: about how many fitted neighbours decide each place. A few are best,
#'   since the map's layout is already settled.
#' @return A numeric matrix with a row per observation and a column per dimension of the map.
#' @examples
#' held_out <- seq(5, 150, by = 5)
#' fit <- tsne(iris[-held_out, 1:4])
#' plot(fit, colour = iris$Species[-held_out])
#' points(predict(fit, iris[held_out, ]), pch = 4)
#' @export
predict.prism_tsne <- function(object, newdata, ..., perplexity = min(object$perplexity, 5),
                               observations = object$pca$observations, na.action = na.fail,
                               threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  check_perplexity(perplexity, object$n - 2L, object$n)
  if (missing(newdata) || is.null(newdata)) return(object$x)
  reduced <- object$pca
  # Without its class, errors do not offer `impute`, which only a PCA takes.
  scores <- project(unclass(reduced), newdata, observations, na.action, "none", threads)$scores
  complete <- !is.na(scores[, 1L])
  arrivals <- map_points(scores[complete, , drop = FALSE], reduced)
  if (max(abs(arrivals), 0) > 1e100) {
    abort_prism(
      "range", "`newdata` is too far from the fitted data to measure distances.",
      i = "Check that it has the same units."
    )
  }
  check_memory(
    ncol(arrivals) * 4.5 * perplexity,
    sprintf("Placing %s", count_of(ncol(arrivals), "observation")),
    "Use a smaller `perplexity`, or predict fewer observations at a time."
  )
  fitted <- !is.na(object$x[, 1L])
  engine <- new_engine(threads, ncol(arrivals) * (1e6 + length(reduced$x)))
  places <- matrix(NA_real_, nrow(scores), ncol(object$x),
                   dimnames = list(rownames(scores), colnames(object$x)))
  places[complete, ] <- cpp_place_on_map(
    map_points(reduced$x[fitted, , drop = FALSE], reduced), object$x[fitted, , drop = FALSE],
    arrivals, perplexity, engine
  )
  places
}
