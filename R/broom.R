#' Tidy tables of a fit, for broom
#'
#' `tidy()` and `augment()` give the columns that broom gives for [stats::prcomp()], with shares of
#' the total variance. They also handle dropped rows and truncated fits.
#'
#' @param x A fit from [pca()].
#' @param matrix String: `"scores"` (or `"u"`, `"samples"`, `"x"`), `"loadings"` (or `"v"`,
#'   `"rotation"`, `"variables"`), or `"eigenvalues"` (or `"d"`, `"pcs"`).
#' @param data A data frame or matrix with a row per fitted observation, to put beside the scores.
#' @param newdata Data to project and put beside its scores. If its observations are in columns, or
#'   it is sparse, only the scores are returned.
#' @param ... For `augment()` with `newdata`, further arguments of [predict.prism_pca()]. Otherwise
#'   it must be empty.
#' @return A tibble, or a data frame if tibble is not installed.
#' * `tidy()`: `row` or `column`, `PC` and `value`; or `PC`, `std.dev`, `percent` and `cumulative`.
#' * `glance()`: one row of `nobs`, `variables`, `components` (those kept), `total.variance`,
#'   `cumulative` (their share of it) and `method`.
#' * `augment()`: `.rownames`, the data, and `.fittedPC1`, `.fittedPC2` and so on.
#' @examplesIf requireNamespace("broom", quietly = TRUE)
#' fit <- pca(iris[1:4], k = 2)
#' broom::tidy(fit, "eigenvalues")
#' broom::glance(fit)
#' broom::augment(fit, iris)
#' @method tidy prism_pca
#' @exportS3Method generics::tidy prism_pca
tidy.prism_pca <- function(x, matrix = "u", ...) { # nolint: name_linter.
  if (...length() > 0L) reject_dots(...)
  parts <- c(
    scores = "row", u = "row", samples = "row", x = "row", loadings = "column", v = "column",
    rotation = "column", variables = "column", eigenvalues = "", d = "", pcs = ""
  )
  side <- parts[[match_choice(matrix, names(parts), "matrix")]]
  if (side == "") {
    shares <- explained_variance(x, all = TRUE)
    return(as_tidy_table(list(
      PC = as.double(shares$component), std.dev = shares$sdev, percent = shares$proportion,
      cumulative = shares$cumulative
    )))
  }
  values <- if (side == "row") fitted_scores(x) else x$rotation
  labels <- rownames(values)
  if (is.null(labels)) {
    left_out <- if (side == "column") x$dropped$position else omitted_rows(x)
    labels <- data_positions(seq_len(nrow(values)), left_out)
  }
  columns <- list(
    rep(labels, each = ncol(values)), PC = rep(as.double(seq_len(ncol(values))), nrow(values)),
    value = as.vector(t(values))
  )
  names(columns)[[1L]] <- side
  as_tidy_table(columns)
}

#' @rdname tidy.prism_pca
#' @method glance prism_pca
#' @exportS3Method generics::glance prism_pca
glance.prism_pca <- function(x, ...) { # nolint: name_linter.
  if (...length() > 0L) reject_dots(...)
  as_tidy_table(list(
    nobs = if (is.na(x$n)) NA_integer_ else nobs(x), variables = nrow(x$rotation),
    components = ncol(x$rotation), total.variance = x$total_variance,
    cumulative = max(explained_variance(x)$cumulative, 0), method = x$solver$method
  ))
}

#' @rdname tidy.prism_pca
#' @method augment prism_pca
#' @exportS3Method generics::augment prism_pca
augment.prism_pca <- function(x, data = NULL, newdata = NULL, ...) { # nolint: name_linter.
  if (is.null(newdata)) {
    if (...length() > 0L) reject_dots(...)
    scores <- fitted_scores(x)
    if (!is.null(data)) data <- per_observation(as_frame(data), "data", scores, omitted_rows(x))
  } else {
    reading <- utils::modifyList(list(observations = x$observations), list(...))
    scores <- predict(x, newdata, ...)
    beside <- startsWith("rows", reading$observations) &&
      (is.matrix(newdata) || is.data.frame(newdata))
    data <- if (beside) as_frame(newdata)
    if (beside && nrow(data) > nrow(scores)) {
      data <- data[scored_rows(x, newdata, "rows", reading), , drop = FALSE]
    }
  }
  names <- if (!is.null(data)) rownames(data) else rownames(scores)
  fitted <- lapply(seq_len(ncol(scores)), function(j) unname(scores[, j]))
  names(fitted) <- sprintf(".fitted%s", colnames(scores))
  names <- names_or_numbers(names, seq_len(nrow(scores)), if (is.null(newdata)) omitted_rows(x))
  others <- as.list(data)[!names(data) %in% c(".rownames", names(fitted))]
  as_tidy_table(c(list(.rownames = names), others, fitted))
}

#' A data frame or matrix as a data frame
#' @param data Any object.
#' @noRd
as_frame <- function(data) {
  if (!is.data.frame(data) && !is.matrix(data)) abort_argument("data", "a data frame", data)
  as.data.frame(data)
}

#' Columns as a tibble, where that package is installed
#' @param columns Named list.
#' @noRd
as_tidy_table <- function(columns) {
  table <- structure(columns, class = "data.frame", row.names = seq_along(columns[[1L]]))
  if (!requireNamespace("tibble", quietly = TRUE)) return(table)
  tibble::as_tibble(table, .name_repair = "minimal")
}
