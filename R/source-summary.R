# The first pass over a source, which finds its means and spreads, and what else comes cheaply.

#' As `summarize_input()`, for a source
#' @param source A source with its blocks arranged.
#' @inheritParams summarize_input
#' @noRd
summarize_source <- function(source, weights, about, action, settings) {
  if (!is.null(weights)) weights <- normalize_weights(weights)
  by_blocks <- if (source$splits == "variables") summarize_by_variables else summarize_by_rows
  summary <- by_blocks(source, weights, about, action, settings)
  if (anyNA(summary$spread)) abort_range(source, which(is.na(summary$spread)), "large")
  c(summary, imputed = summary$missing > 0)
}

#' The moments of a source whose blocks are observations
#' @inheritParams summarize_source
#' @noRd
source_moments <- function(source, weights, action, settings) {
  if (inherits(source, "moments_source")) return(source$moments)
  args <- list(
    action = action, impute = settings$impute, crossproduct = source$crossproduct,
    places = source$ordered
  )
  job <- new_job("Summarising", input_moments, merge_moments, args, list(weights = weights))
  summary <- run_pass(source, job)
  if (is.null(summary)) no_moments(source$p, source$variable_names) else summary
}

#' Summarise blocks of observations. Each pass leaves out the same ones, as it meets them.
#' @inheritParams summarize_source
#' @noRd
summarize_by_rows <- function(source, weights, about, action, settings) {
  summary <- source_moments(source, weights, action, settings)
  if (summary$n == 0 && summary$incomplete > 0) {
    check_no_empty_variables(replace(source, "n", summary$incomplete),
                             list(by_variable = summary$gaps))
    abort_none_left(source, if (any(summary$gaps > 0)) which.max(summary$gaps))
  }
  source$n <- if (summary$n > .Machine$integer.max) summary$n else as.integer(summary$n)
  check_not_empty(source)
  if (summary$weight == 0) normalize_weights(0)
  check_no_empty_variables(source, list(by_variable = (summary$observed == 0) * source$n))
  source$reading <- list(action = action, impute = settings$impute, omits = summary$incomplete > 0)
  if (!is.null(summary$omitted)) {
    source$omitted <- omitted_record(as.vector(summary$omitted), source$observation_names, action)
    source$observation_names <- source$observation_names[-source$omitted]
  } else if (summary$incomplete > 0) {
    source$incomplete <- summary$incomplete
  }
  if (!is.null(weights)) {
    weights <- source$row_weights <- weights * (summary$n / summary$weight)
    if (!is.null(source$omitted)) weights <- weights[-source$omitted]
  }
  c(summary_about(summary, about, settings$denominator), list(input = source, weights = weights))
}

#' Summarise blocks of variables, again if some observations must be left out
#' @inheritParams summarize_source
#' @noRd
summarize_by_variables <- function(source, weights, about, action, settings) {
  args <- list(
    action = action, impute = settings$impute, denominator = settings$denominator,
    ahead = c(if (source$crossproduct) "gram", if (isTRUE(settings$retx)) "squares"),
    own_scale = isTRUE(settings$scale)
  )
  by_variable <- list(about = about, scale = if (is.numeric(settings$scale)) settings$scale)
  merge <- if (imputes(settings$impute)) merge_with_empty else merge_with_incomplete
  summary <- run_pass(
    source, new_job("Summarising", variable_summary, merge, args, list(weights = weights),
                    by_variable)
  )
  if (any(summary$unusable)) {
    source <- leave_out(source, summary$unusable, action, settings$impute)
    if (source$n == 0L) abort_none_left(source)
    if (!is.null(weights)) weights <- normalize_weights(weights[-source$omitted])
    return(summarize_by_variables(source, weights, about, action, settings))
  }
  source$state$ahead <- summary$ahead
  divisor <- variance_divisor(source$n, weights, settings$denominator)
  c(summary, list(input = source, weights = weights, divisor = divisor))
}

#' A source of variables' blocks without some observations
#' @param source A source.
#' @param unusable Logical vector: the observations that are incomplete, or with `impute` empty.
#' @param action Function.
#' @param impute String or `NULL`.
#' @noRd
leave_out <- function(source, unusable, action, impute) {
  if (!is.null(source$omitted)) abort_changed(source$argument)
  omit <- if (imputes(impute)) omit_empty else omit_observations
  cut_into_parts(omit(source, unusable, action))
}

#' One block of variables' means and spreads, and its share of the products that are wanted `ahead`
#' @inheritParams input_moments
#' @noRd
variable_summary <- function(input, args, engine) {
  summary <- cpp_summarize(
    input, args$weights, args$about, variance_divisor(input$n, args$weights, args$denominator),
    engine
  )
  if (anyNA(summary$spread)) abort_unmeasurable(input, which(is.na(summary$spread)), engine)
  summary$unusable <- summary$missing > 0
  if (summary$missing > 0) summary$unusable <- unusable_observations(input, args, engine)
  if (summary$missing > 0) input$fill <- summary$mean else input$complete <- TRUE
  # A constant is an error or is dropped, and either way adds nothing here.
  scale <- if (args$own_scale) replace(summary$spread, summary$spread == 0, 1) else args$scale
  transform <- list(
    center = if (is.null(args$about)) summary$mean else args$about, scale = scale,
    center_remainder = if (is.null(args$about)) summary$remainder, spread = summary$spread
  )
  summary$ahead <- sapply(args$ahead, simplify = FALSE, function(product) {
    request <- list(product = product, side = "observations", unit = 1)
    weights <- list(weights = if (product == "gram") args$weights)
    cpp_block_product(input, c(transform, weights), request, engine)[[1L]]
  })
  summary
}

#' The observations that a block of variables with gaps can't use; an error if they must be used
#' @inheritParams input_moments
#' @noRd
unusable_observations <- function(input, args, engine) {
  if (imputes(args$impute)) return(empty_observations(input, engine))
  gaps <- survey_gaps(input, engine)
  if (!drops_observations(args$action) && length(gaps$first_missing) > 0L) {
    abort_missing(input, gaps, !is.null(args$impute))
  }
  gaps$by_observation > 0L
}

#' Merge the summaries of two blocks of variables
#' @param a,b Lists from `variable_summary()`.
#' @param unusable Logical vector: the observations that the two together can't use.
#' @noRd
merge_variables <- function(a, b, unusable) {
  fields <- c("mean", "remainder", "spread")
  c(
    Map(c, a[fields], b[fields]),
    list(missing = a$missing + b$missing, unusable = unusable, ahead = add_each(a$ahead, b$ahead))
  )
}

#' @rdname merge_variables
#' @noRd
merge_with_empty <- function(a, b) merge_variables(a, b, a$unusable & b$unusable)

#' @rdname merge_variables
#' @noRd
merge_with_incomplete <- function(a, b) merge_variables(a, b, a$unusable | b$unusable)
