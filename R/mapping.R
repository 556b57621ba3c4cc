# What kernel PCA, random projection and t-SNE share. Each is a mapping from standardised
# observations to scores that, unlike a PCA, has no loadings.

#' Check the arguments that say how to read the data
#' @inheritParams pca
#' @return List: those arguments.
#' @noRd
reading_settings <- function(center, scale., observations, constant, na.action) {
  list(
    center = center, scale = scale., na.action = na.action, denominator = "n-1",
    observations = match_observations(observations),
    constant = match_choice(constant, c("error", "drop"), "constant")
  )
}

#' Refuse data whose mean lies so far from most observations that centring rounds away their
#' differences, as a fill value such as 1e20 makes it. A sample of the stored values shows that.
#' @param transform List from `fit_transform()`.
#' @param most Number: how many typical distances away the mean may be. The default leaves five
#'   digits.
#' @noRd
check_not_swamped <- function(transform, most = 1e11) {
  if (!transform$mean_centred) return(invisible())
  input <- transform$input
  rows <- spread_positions(input$n, 25L)
  # The sample's `offset` from the mean in each variable, and its `typical` distance, in units of
  # the largest spread.
  sample_of <- function(variables) {
    values <- input_matrix(subset_input(subset_input(input, variables = variables), rows))
    middle <- column_medians(values)
    unit <- if (is.double(transform$scale)) transform$scale[variables] else 1
    unit <- unit * sqrt(max(transform$variances))
    apart <- sqrt(colSums(((t(values) - middle) / unit)^2))
    offset <- abs((transform$center[variables] - middle) / unit)
    list(offset = offset, typical = column_medians(matrix(apart)))
  }
  swamped <- function(sample) max(sample$offset) > most * sample$typical
  if (max(transform$variances) == 0 || !swamped(sample_of(which.max(transform$variances)))) {
    return(invisible())
  }
  # In sparse data one variable shows no distances, so ever more are tried.
  largest <- order(transform$variances, decreasing = TRUE)
  for (count in c(64L, 2000L)) {
    variables <- sort(utils::head(largest, count))
    sample <- sample_of(variables)
    if (!swamped(sample)) break
  }
  if (sample$typical == 0 || !swamped(sample)) return(invisible())
  abort_prism(
    "range",
    sprintf("`x` has values in %s that are too far from the rest to measure distances.",
            name_places(input, "variables", variables[[which.max(sample$offset)]])),
    i = "If they stand for missing values, as 1e20 often does, replace them with `NA`."
  )
}

#' The median of each column, by one sort
#' @param values Numeric matrix with no missing values.
#' @noRd
column_medians <- function(values) {
  values[] <- values[order(col(values), values, method = "radix")]
  middle <- (nrow(values) + 1) / 2
  values[floor(middle), ] / 2 + values[ceiling(middle), ] / 2
}

#' Assemble a fit
#' @param scores Numeric matrix.
#' @param fields List: the method's own.
#' @param transform List from `fit_transform()`.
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
  transposed <- in_columns(observations)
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
  action <- newdata_na_action(na.action)
  input <- mapping_input(fit, newdata, observations)
  check_result_size(input$n, ncol(fit$x), "Predict fewer observations at a time.")
  engine <- new_engine(threads, as.double(work) * input$n)
  parts_of <- function(input) {
    scores <- if (input$n > 0L) {
      score(input, fitted_transform(fit), engine)
    } else {
      matrix(0, 0L, ncol(fit$x), dimnames = list(NULL, colnames(fit$x)))
    }
    if (!is.null(scores)) list(scores)
  }
  score_despite_gaps(input, parts_of, action, engine)[[1L]]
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
  transform$input <- input
  cpp_distances_among(input, transform, unit_scale(transform)$unit, engine)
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

#' The leading components of standardised data, with scores for only the observations in use
#' @param transform List from `fit_transform()`.
#' @param rank Whole number or `NULL`: the most components to keep.
#' @param settings List from `reading_settings()`.
#' @param engine List from `new_engine()`.
#' @noRd
leading_fit <- function(transform, rank, settings, engine) {
  input <- transform$input
  size <- list(k = min(rank, input$n, input$p))
  settings <- c(settings, list(size = size, method = "auto", retx = TRUE, impute = "none"))
  check_fit_memory(input, wanted_components(settings, min(input$n, input$p)), settings)
  core <- find_components(transform, size, engine, scores = TRUE)
  new_fit(core, transform, list(whole_spectrum = FALSE), settings)
}
