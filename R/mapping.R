# What kernel PCA and random projection share. Each is a mapping from standardised observations to
# scores that, unlike a PCA, has no loadings.

#' Check the arguments that say how to read the data
#' @inheritParams pca
#' @return List: those arguments.
#' @noRd
reading_settings <- function(center, scale., observations, constant, na.action) {
  list(
    center = center, scale = scale., na.action = na.action, denominator = "n-1",
    observations = match_choice(observations, c("rows", "columns"), "observations"),
    constant = match_choice(constant, c("error", "drop"), "constant")
  )
}

#' Standardise an input as `pca()` does
#' @param input An input.
#' @param settings List from `reading_settings()`.
#' @param engine List from `new_engine()`.
#' @return List from `add_variances()`.
#' @noRd
mapping_transform <- function(input, settings, engine) {
  transform <- standardize(input, settings$center, settings$scale, settings, engine)
  check_enough_observations(transform, "n-1")
  if (isTRUE(settings$scale)) transform <- treat_constants(transform, settings$constant)
  add_variances(transform)
}

#' Assemble a fit
#' @param scores Numeric matrix.
#' @param fields List: the method's own.
#' @param transform List from `mapping_transform()`.
#' @param settings List from `reading_settings()`.
#' @param class String.
#' @noRd
new_mapping <- function(scores, fields, transform, settings, class) {
  input <- transform$input
  variances <- stats::setNames(transform$variances, input$variable_names)
  fit <- c(list(x = stats::napredict(input$omitted, scores)), fields, list(
    center = transform$center, center_remainder = transform$center_remainder,
    scale = transform$scale, variable_variance = variances, n = input$n,
    observations = settings$observations, dropped = transform$dropped, na.action = input$omitted
  ))
  structure(Filter(Negate(is.null), fit), class = class)
}

#' Some data as an input with a mapping's variables, in its order
#' @param fit A fit.
#' @param newdata Any object.
#' @param observations Any object.
#' @noRd
mapping_input <- function(fit, newdata, observations) {
  transposed <- match_choice(observations, c("rows", "columns"), "observations") == "columns"
  variables <- fit$variable_variance
  rotation <- matrix(0, length(variables), 0L, dimnames = list(names(variables), NULL))
  newdata_input(list(rotation = rotation, dropped = fit$dropped), newdata, transposed)
}

#' The scores of new data under a mapping
#' @param fit A fit.
#' @inheritParams predict.prism_pca
#' @param work Number: a rough count of the multiply-adds for one observation.
#' @param score Function of an input, a transform and an engine: the scores, or `NULL` if one is not
#'   finite.
#' @noRd
map_newdata <- function(fit, newdata, observations, na.action, threads, work, score) {
  action <- as_na_action(na.action)
  if (identical(action, stats::na.pass)) action <- stats::na.exclude
  input <- mapping_input(fit, newdata, observations)
  check_result_size(input$n, ncol(fit$x), "Predict fewer observations at a time.")
  engine <- new_engine(threads, as.double(work) * input$n)
  scores_of <- function(input) {
    if (input$n == 0L) return(matrix(0, 0L, ncol(fit$x), dimnames = list(NULL, colnames(fit$x))))
    score(input, fitted_transform(fit), engine)
  }
  scores <- scores_of(input)
  if (!is.null(scores)) return(scores)

  gaps <- survey_gaps(input, engine)
  if (length(gaps$first_missing) > 0L) {
    input <- apply_na_action(input, gaps, action, FALSE)
    scores <- scores_of(input)
  }
  if (is.null(scores)) {
    gaps <- survey_gaps(input, engine)
    if (length(gaps$first_missing) > 0L) abort_missing(input, gaps, FALSE)
    abort_prism("range", "The scores of `newdata` are too large for a double.")
  }
  scores <- stats::napredict(input$omitted, scores)
  # napredict() can't restore the names of rows if none is left.
  if (input$n == 0L && nrow(scores) > 0L) rownames(scores) <- names(input$omitted)
  scores
}

#' Positions that are spread evenly and follow no period, without using the random stream
#' @param n,most Whole numbers: how many there are to choose from, and the most to choose.
#' @noRd
spread_positions <- function(n, most) {
  if (n <= most) return(seq_len(n))
  # One from each of `most` stretches, at a place given by a multiple of the golden ratio.
  ends <- floor(as.double(n) * (0:most) / most)
  as.integer(ends[-1L] - floor((seq_len(most) * 0.6180339887498949) %% 1 * diff(ends)))
}

#' The distances between some standardised observations, in the order of `dist()`
#' @param input An input.
#' @param rows Integer vector, increasing.
#' @param transform A transform.
#' @param engine List from `new_engine()`.
#' @noRd
distances_among <- function(input, rows, transform, engine) {
  if (length(rows) < input$n) input <- subset_input(input, rows)
  # A power of two keeps the squares in range.
  size <- max(transform$spread / if (is.double(transform$scale)) abs(transform$scale) else 1)
  unit <- if (size > 0) 2^-round(log2(size)) else 1
  squares <- cpp_squared_distances(input, transform, unit, engine)
  sqrt(squares[lower.tri(squares)]) / unit
}

#' Sentences on a mapping's data and what was left out of it
#' @param fit A fit.
#' @param title String: the method.
#' @param steps Character vector: what was done to the data, besides scaling.
#' @noRd
describe_mapping <- function(fit, title, steps = NULL) {
  steps <- c(steps, if (isFALSE(fit$scale)) "not scaled" else "scaled")
  c(
    sprintf("%s of %s of %s (%s)", title, count_of(fit$n, "observation"),
            count_of(length(fit$variable_variance), "variable"), toString(steps)),
    describe_dropped(fit)
  )
}

#' The PCA of the observations that an input has in use, with as many as `k` components
#' @param input An input.
#' @param k Whole number.
#' @param scale Numeric vector or `FALSE`.
#' @param threads Whole number or `NULL`.
#' @noRd
pca_of_input <- function(input, k, scale, threads) {
  input$omitted <- NULL
  pca(structure(input, class = "prism_input"), min(k, input$n, input$p), scale. = scale,
      threads = threads)
}
