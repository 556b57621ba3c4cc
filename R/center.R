#' Centre, and optionally scale, the columns of a table
#'
#' Gives the result of [scale()] in one pass for the means and one for the values. Means are
#' subtracted with more than double precision, so a large offset leaves no trace.
#'
#' @inheritParams pca
#' @param scale. `TRUE` to divide each column by its standard deviation, `FALSE` not to, or a
#'   numeric vector of divisors.
#' @return A numeric matrix with the attribute `"scaled:center"`, and `"scaled:scale"` if scaled.
#' @seealso [covariance()], [pca()]
#' @examples
#' center(food_ratings)
#' center(food_ratings, scale. = TRUE)
#' @export
center <- function(x, scale. = FALSE, ..., weights = NULL, na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  input <- as_input(x)
  check_result_size(input$n, input$p, "`pca()` and `covariance()` centre without this copy.")
  engine <- new_engine(threads, 16 * input$n * input$p)
  settings <- list(denominator = "n-1", weights = weights, na.action = na.action)
  transform <- standardize(input, TRUE, scale., settings, engine)
  if (isTRUE(scale.)) {
    check_enough_observations(transform, "n-1")
    check_scalable(transform, "Remove what is constant, or use `scale. = FALSE`.")
  }
  centred <- cpp_standardize(transform$input, transform, engine)
  if (!is.null(transform$input$omitted)) return(restore_omitted(centred, transform$input$omitted))
  if (stats::is.mts(x)) attributes(centred)[c("tsp", "class")] <- attributes(x)[c("tsp", "class")]
  centred
}

#' Record the rows that `na.action` left out, and put back those of `na.exclude` as `NA`
#' @param centred Numeric matrix with the attributes of `scale()`.
#' @param omitted The `na.action` attribute, or `NULL`.
#' @noRd
restore_omitted <- function(centred, omitted) {
  if (is.null(omitted)) return(centred)
  structure(
    stats::napredict(omitted, centred), "scaled:center" = attr(centred, "scaled:center"),
    "scaled:scale" = attr(centred, "scaled:scale"), na.action = omitted
  )
}
