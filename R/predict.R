#' Scores of new observations
#'
#' Centres and scales `newdata` as the fitted data was, and projects it on the components.
#'
#' Variables are matched by name if the fitted data had names, so they may be reordered or have
#' others among them. Repeated names must come in the fitted order. A formula is applied again.
#'
#' @inheritParams pca
#' @param object A fit from [pca()].
#' @param newdata A dense or sparse matrix, a data frame, or a vector for one observation. If it is
#'   missing or `NULL`, the fitted observations are used.
#' @param ... Must be empty.
#' @param whiten `TRUE` or `FALSE`: divide each component's scores by its standard deviation?
#' @param observations String: `"rows"` or `"columns"`, where `newdata` has its observations. The
#'   default is as in the fitted data.
#' @param na.action Function, or its name. Missing values are an error by default;
#'   [stats::na.omit()] leaves their observations out, and [stats::na.exclude()] or
#'   [stats::na.pass()] gives them `NA`.
#' @param impute String: how to fill gaps in `newdata`, by default as in the fit. `"mean"` puts in
#'   the fitted means, which pulls scores toward the origin. `"lowrank"` puts in what the components
#'   predict from the observation's other values, which does not; it works on any fit.
#' @param path String or `NULL`: a new or empty folder to write the scores to, as Parquet files.
#' @return A numeric matrix with a row per observation and a column per component. With `path`, an
#'   Arrow dataset of the same rows, in order.
#' @seealso [reconstruct()]
#' @examples
#' fit <- pca(iris[1:100, 1:4], k = 2)
#' predict(fit, iris[101:105, ])
#' @export
predict.prism_pca <- function(object, newdata, ..., whiten = FALSE,
                              observations = object$observations, na.action = na.fail,
                              impute = object$impute, threads = NULL, cluster = NULL,
                              path = NULL) {
  if (...length() > 0L) reject_dots(...)
  check_flag(whiten, "whiten")
  if (whiten) check_whitenable(object)
  finish <- function(scores) {
    if (whiten) scores / rep(object$sdev[seq_len(ncol(scores))], each = nrow(scores)) else scores
  }
  if (missing(newdata)) newdata <- NULL
  if (inherits(newdata, "tbl_spark")) {
    return(predict_spark(object, newdata, whiten, observations, na.action, impute, path))
  }
  scores <- function(receive = NULL) {
    if (is.null(newdata)) return(fitted_scores(object))
    project(object, newdata, observations, na.action, impute, threads, FALSE, cluster,
            receive)$scores
  }
  if (is.null(path)) finish(scores()) else write_scores(path, object, scores, finish)
}

#' Project new data on a fit's components
#' @param fit A fit.
#' @inheritParams predict.prism_pca
#' @param residuals `TRUE` or `FALSE`: find each observation's residual sum of squares too?
#' @param receive Function or `NULL`. Data that is read by blocks of observations gives it each
#'   block's scores in turn, and then has no result.
#' @return List: `scores` and `residual_ss`.
#' @noRd
project <- function(fit, newdata, observations = fit$observations, na.action = na.fail,
                    impute = fit$impute, threads = NULL, residuals = FALSE, cluster = NULL,
                    receive = NULL) {
  check_center_known(fit)
  transposed <- in_columns(observations)
  action <- newdata_na_action(na.action)
  impute <- match_impute(impute)
  source <- as_source(newdata, "newdata", transposed, cluster)
  if (is.null(source)) {
    project_input(fit, newdata_input(fit, newdata, transposed), action, impute, threads, residuals)
  } else {
    project_source(fit, source, action, impute, threads, residuals, receive)
  }
}

#' Project an input that has a fit's variables
#' @param input An input.
#' @param action Function: the `na.action`.
#' @inheritParams project
#' @noRd
project_input <- function(fit, input, action, impute, threads, residuals) {
  k <- ncol(fit$rotation)
  check_result_size(input$n, k, "Predict fewer observations at a time.")
  engine <- new_engine(threads, (k + 16) * input$n * input$p)
  transform <- fitted_transform(fit)
  score <- function(input) {
    cpp_project(input, transform, fit$rotation, residuals, engine)[c(TRUE, residuals)]
  }
  fill <- if (impute != "none") {
    function(input) {
      fill_from_fit(fit, without_empty_observations(input, action, engine), transform, impute,
                    engine)
    }
  }
  score_despite_gaps(input, score, action, engine, inherits(fit, "prism_pca"), fill)
}

#' Check the `na.action` for new data, under which `na.pass` gives scores of `NA`
#' @param na.action Any object.
#' @noRd
newdata_na_action <- function(na.action) {
  action <- as_na_action(na.action)
  if (identical(action, stats::na.pass)) stats::na.exclude else action
}

#' Score an input, and look for missing values only if a score is not finite
#' @inheritParams apply_na_action
#' @param score Function of an input: a list of parts for `pad_omitted()`, or `NULL` if a score is
#'   not finite.
#' @param engine List from `new_engine()`.
#' @param fill Function that fills an input's gaps, or `NULL` to leave them to `action`.
#' @noRd
score_despite_gaps <- function(input, score, action, engine, imputable = FALSE, fill = NULL) {
  result <- score(input)
  if (!is.null(result)) return(result)

  if (is.null(fill)) {
    gaps <- survey_gaps(input, engine)
    if (length(gaps$first_missing) > 0L) input <- apply_na_action(input, gaps, action, imputable)
  } else {
    input <- fill(input)
  }
  result <- score(input)
  if (is.null(result)) {
    gaps <- survey_gaps(input, engine)
    if (is.null(fill) && length(gaps$first_missing) > 0L) abort_missing(input, gaps, imputable)
    abort_prism("range", "The scores of `newdata` are too large for a double.")
  }
  pad_omitted(result, input)
}

#' Give the observations that `na.exclude` left out their rows, as `NA`
#' @param parts List of matrices and vectors with a row or value per observation.
#' @param input An input or a source.
#' @noRd
pad_omitted <- function(parts, input) {
  # napredict() can't restore the names of rows if none is left.
  lapply(parts, function(part) {
    padded <- stats::napredict(input$omitted, part)
    if (input$n == 0L && is.matrix(part) && nrow(padded) > 0L) {
      rownames(padded) <- names(input$omitted)
    }
    padded
  })
}

#' The transform that a fit applied to its data
#' @param fit A fit.
#' @noRd
fitted_transform <- function(fit) {
  spread <- sqrt(fit$variable_variance)
  list(
    center = fit$center, center_remainder = fit$center_remainder, scale = fit$scale,
    spread = if (isFALSE(fit$scale)) spread else spread * abs(fit$scale), weights = NULL
  )
}

#' Require every kept component to have variance to divide by
#' @param fit A fit.
#' @noRd
check_whitenable <- function(fit) {
  usable <- varying_count(fit)
  if (usable == ncol(fit$rotation)) return(invisible())
  abort_prism(
    "fit", sprintf("Can't whiten PC%d, which has no variance.", usable + 1L),
    i = if (usable > 0L) sprintf("Fit again with `k = %d`.", usable)
  )
}

#' The scores of the fitted observations
#' @param fit A fit.
#' @noRd
fitted_scores <- function(fit) {
  if (!is.null(fit[["x"]])) return(fit[["x"]])
  abort_prism(
    "fit", "This fit has no scores.",
    i = if (!is.null(fit$moments)) {
      "It was made from moments; `predict(fit, newdata)` gives the scores of data."
    } else if (is.null(fit$covmat)) {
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
