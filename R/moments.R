#' Summaries that merge
#'
#' `moments()` reduces a chunk of data to its count, means and centred cross-product, and `c()`
#' merges any number of such summaries. [covariance()], [correlation()], [pca()] and
#' [gaussian_fit()] take the result in place of the data. A summary is a plain list whose size
#' depends only on the number of variables, so it can be saved or sent between processes.
#'
#' Merging is as accurate as summarising all the rows at once, in any order and under any offset.
#' Variables are matched by name if every summary has names, and by position if none has. Chunks may
#' have one row or none; `moments()` alone is the summary of nothing, to start a running total from.
#'
#' A cross-product holds squares, so it resolves half as many digits as the data. `pca()` returns
#' only the components whose standard deviation it can give to 1e-6, which are those above 3e-5 of
#' the first, and says how many it left out. The fit has no scores. Data that can be read again has
#' neither limit; see [large-data].
#'
#' @inheritParams pca
#' @param x For `moments()`, data as for [pca()], or `NULL`. For `print()`, its result.
#' @param ... For `c()`, results of `moments()`. `print()` ignores them. Otherwise empty.
#' @param weights Numeric vector with a weight per observation, or `NULL` for weights of 1. Their
#'   size counts, so that chunks weigh against each other as their rows do.
#' @return A list of class `prism_moments`:
#' \describe{
#'   \item{`n`, `incomplete`}{The number of observations used, and the number left out.}
#'   \item{`mean`, `remainder`}{The means, named by variable, and what they lack of the exact ones.}
#'   \item{`spread`}{The standard deviations, with divisor `n`.}
#'   \item{`crossproduct`, `unit`}{The weighted sums of products of the centred variables, each
#'     divided by its `unit`. That is 1 unless its spread is beyond 1e50 or 1e-50.}
#'   \item{`weight`, `divisor`, `counted`}{The sum of the weights, the divisor of an unbiased
#'     variance, and the number of positive weights. Without weights: `n`, `n - 1` and `n`.}
#' }
#' @examples
#' chunks <- split(iris[1:4], iris$Species)
#' total <- do.call(c, lapply(chunks, moments))
#' total
#' all.equal(covariance(total), cov(iris[1:4]))
#' pca(total, k = 2, scale. = TRUE)
#' @export
moments <- function(x = NULL, ..., weights = NULL, observations = c("rows", "columns"),
                    na.action = na.fail, threads = NULL, cluster = NULL) {
  if (...length() > 0L) reject_dots(...)
  transposed <- in_columns(observations)
  if (is.null(x)) x <- matrix(0, 0L, 0L)
  settings <- list(weights = weights, na.action = na.action, threads = threads)
  input <- as_data(x, "x", transposed, cluster)
  if (input$p == 0L && !isTRUE(input$n == 0L)) check_not_empty(input)
  check_result_size(input$p, input$p, "Use fewer variables. `pca(x, k = )` needs no moments.")
  input <- for_crossproduct(input, settings)
  action <- as_na_action(na.action)
  if (!is.null(weights)) weights <- check_weight_size(check_weights(weights, input))
  summary <- if (is.object(input)) {
    source_moments(input, weights, action, settings)
  } else {
    engine <- new_engine(threads, (input$p + 32) * input$n * input$p)
    input_moments(input, list(weights = weights, action = action, crossproduct = TRUE), engine)
  }
  structure(summary[names(no_moments(0L))], class = "prism_moments")
}

#' Require weights whose products with the data stay in range, and return them
#' @param weights Numeric vector.
#' @noRd
check_weight_size <- function(weights) {
  largest <- max(weights, 0)
  if (largest > 1e100 || (largest > 0 && largest < 1e-200)) {
    abort_prism("argument", "The largest of the `weights` must lie between 1e-200 and 1e100.")
  }
  weights
}

#' @rdname moments
#' @export
c.prism_moments <- function(...) {
  summaries <- list(...)
  for (i in seq_along(summaries)) {
    if (!is.null(summaries[[i]]) && !inherits(summaries[[i]], "prism_moments")) {
      abort_prism(
        "argument",
        sprintf("Can't merge moments with argument %d, which is %s.", i, describe(summaries[[i]])),
        i = "Summarise data with `moments()` first."
      )
    }
  }
  used <- which(vapply(summaries, function(summary) length(summary$mean) > 0L, NA))
  if (length(used) == 0L) return(summaries[[1L]])
  total <- new_total(merge_moments)
  for (i in used) total$add(align_moments(summaries[[i]], summaries[[used[[1L]]]], i, used[[1L]]))
  structure(total$value(), class = "prism_moments")
}

#' A summary with its variables in the order of another's
#' @param summary,first Moments.
#' @param position,first_position Whole numbers: their places among the arguments of `c()`.
#' @noRd
align_moments <- function(summary, first, position, first_position) {
  summary <- unclass(summary)
  found <- names(summary$mean)
  needed <- names(first$mean)
  if (identical(found, needed) && length(summary$mean) == length(first$mean)) return(summary)
  problem <- if (is.null(found) != is.null(needed)) {
    "Only one of them names its variables."
  } else if (is.null(found)) {
    sprintf("They have %d and %d variables.", length(first$mean), length(summary$mean))
  } else if (!setequal(found, needed)) {
    sprintf("Only one of them has %s.",
            enumerate(backticks(c(setdiff(needed, found), setdiff(found, needed)))))
  } else if (anyDuplicated(found) > 0L || anyDuplicated(needed) > 0L) {
    "Their names are repeated, and are not in the same order."
  }
  if (!is.null(problem)) {
    abort_prism(
      "schema", sprintf("Can't merge summaries %d and %d.", first_position, position), x = problem
    )
  }
  subset_moments(summary, match(needed, found))
}

#' @rdname moments
#' @export
print.prism_moments <- function(x, ...) {
  writeLines(c(
    sprintf("Moments of %s of %s%s", count_of(x$n, "observation"),
            count_of(length(x$mean), "variable"), if (is_weighted(x)) " (weighted)" else ""),
    describe_incomplete(x)
  ))
  if (x$counted > 1) print_means(x$mean, x$spread * sqrt(x$weight / x$divisor))
  invisible(x)
}
