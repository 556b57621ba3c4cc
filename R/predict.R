#' Scores of new observations
#'
#' Centres and scales `newdata` as the fitted data was, and projects it on the components.
#'
#' Variables are matched by name if the fitted data had names, so they may be reordered or have
#' others among them. Repeated names must come in the fitted order. A formula is applied again.
#'
#' @inheritParams pca
#' @param object A fit from [pca()].
#' @param newdata A matrix or data frame, or a vector for one observation. If it is missing or
#'   `NULL`, the fitted observations are used.
#' @param ... Must be empty.
#' @param observations String: `"rows"` or `"columns"`, where `newdata` has its observations. The
#'   default is as in the fitted data.
#' @param na.action Function, or its name. Missing values are an error by default;
#'   [stats::na.omit()] leaves their observations out, and [stats::na.exclude()] or
#'   [stats::na.pass()] gives them `NA`.
#' @return A numeric matrix with a row per observation and a column per component.
#' @seealso [reconstruct()]
#' @examples
#' fit <- pca(iris[1:100, 1:4], k = 2)
#' predict(fit, iris[101:105, ])
#' @export
predict.prism_pca <- function(object, newdata, ..., observations = object$observations,
                              na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(newdata) || is.null(newdata)) return(fitted_scores(object))
  check_center_known(object)
  transposed <- match_choice(observations, c("rows", "columns"), "observations") == "columns"
  action <- as_na_action(na.action)
  input <- newdata_input(object, newdata, transposed)
  k <- ncol(object$rotation)
  check_result_size(input$n, k, "Predict fewer observations at a time.")
  engine <- new_engine(threads, (k + 16) * input$n * input$p)
  transform <- list(
    center = object$center, center_remainder = object$center_remainder, scale = object$scale,
    weights = NULL
  )
  scores <- cpp_project(input, transform, object$rotation, engine)
  if (is.null(scores)) {
    gaps <- survey_gaps(input, engine)
    if (identical(action, stats::na.pass)) action <- stats::na.exclude
    if (length(gaps$first_missing) > 0L) input <- apply_na_action(input, gaps, action)
    scores <- cpp_project(input, transform, object$rotation, engine)
  }
  if (is.null(scores)) {
    gaps <- survey_gaps(input, engine)
    if (length(gaps$first_missing) > 0L) abort_missing(input, gaps)
    abort_prism("range", "The scores of `newdata` are too large for a double.")
  }
  dimnames(scores) <- list(input$observation_names, colnames(object$rotation))
  if (is.null(input$omitted)) scores else stats::napredict(input$omitted, scores)
}

#' The scores of the fitted observations
#' @param fit A fit.
#' @noRd
fitted_scores <- function(fit) {
  if (!is.null(fit[["x"]])) return(fit[["x"]])
  abort_prism(
    "fit", "This fit has no scores.",
    i = if (is.null(fit$covmat)) {
      "Fit again with `retx = TRUE`, or pass the data as `newdata` where that is possible."
    } else {
      "It was made from `covmat`; `predict(fit, newdata)` gives the scores of data."
    }
  )
}

#' Require a fit to know its variables' means
#' @param fit A fit.
#' @noRd
check_center_known <- function(fit) {
  if (!isFALSE(fit$covmat$center_known)) return(invisible())
  abort_prism(
    "fit", "This fit was made from `covmat` alone, so the variables' means are unknown.",
    i = "Give `pca()` the means as `center`, or `center = FALSE` if the data is already centred."
  )
}
