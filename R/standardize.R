# From an input and the user's arguments to a transform: the centre, scale and weights that the core
# applies as it reads.

#' Work out how to centre, scale and weight an input
#' @param input An input, or a source with its blocks arranged.
#' @param center,scale `TRUE`, `FALSE`, or a numeric vector with a value per variable.
#' @param settings List: `denominator`, `weights`, `na.action` and, if the caller takes it,
#'   `impute`.
#' @param engine List from `new_engine()`.
#' @return The transform. Its `input` has lost any omitted observations; `spread` is each variable's
#'   root mean square about its centre, before scaling. Callers that scale must deal with zeros in
#'   it.
#' @noRd
standardize <- function(input, center, scale, settings, engine) {
  check_not_empty(input)
  if (!is_flag(center)) center <- per_variable(center, "center", input)
  if (!is_flag(scale)) scale <- per_variable(scale, "scale.", input, nonzero = TRUE)
  action <- as_na_action(settings$na.action)
  weights <- settings$weights
  if (!is.null(weights)) weights <- check_weights(weights, input)
  mean_centred <- is.logical(center) && center
  about <- if (is.double(center)) center else if (!center) double(input$p)

  summary <- if (is.object(input)) {
    summarize_source(input, weights, about, action, replace(settings, "scale", list(scale)))
  } else {
    summarize_input(input, weights, about, action, settings, engine)
  }
  input <- summary$input
  if (summary$missing > 0) input$fill <- summary$mean else input$complete <- TRUE
  list(
    input = input, mean_centred = mean_centred,
    center = if (mean_centred) summary$mean else center,
    center_remainder = if (mean_centred) summary$remainder,
    scale = if (is.logical(scale) && scale) summary$spread else scale,
    mean = if (!mean_centred) summary$mean,
    spread = summary$spread, weights = summary$weights, divisor = summary$divisor,
    imputation = if (summary$imputed) list(count = summary$missing), moments = summary$moments
  )
}

#' As `summarize()`, after dealing with missing values
#' @inheritParams summarize
#' @inheritParams standardize
#' @param action Function: the `na.action`.
#' @return The summary, with the `input` that is left and whether gaps are `imputed`.
#' @noRd
summarize_input <- function(input, weights, about, action, settings, engine) {
  summary <- summarize(input, weights, about, settings$denominator, engine)
  imputing <- summary$missing > 0 && imputes(settings$impute)
  if (summary$missing > 0) {
    input <- treat_missing(input, action, settings$impute, engine)
    if (!is.null(input$omitted)) weights <- weights[-input$omitted]
    if (!imputing || !is.null(input$omitted)) {
      summary <- summarize(input, weights, about, settings$denominator, engine)
    }
    if (!imputing && summary$missing > 0) abort_missing(input, survey_gaps(input, engine), FALSE)
  }
  if (anyNA(summary$spread)) abort_unmeasurable(input, which(is.na(summary$spread)), engine)
  c(summary, list(input = input, imputed = imputing))
}

#' The core's means and spreads, with the `weights` and `divisor` that it used
#' @param input An input.
#' @param weights Numeric vector or `NULL`.
#' @param about Numeric vector: the centres to measure spreads from; `NULL` for the means.
#' @param denominator String.
#' @param engine List from `new_engine()`.
#' @noRd
summarize <- function(input, weights, about, denominator, engine) {
  if (!is.null(weights)) weights <- normalize_weights(weights)
  divisor <- variance_divisor(input$n, weights, denominator)
  summary <- cpp_summarize(input, weights, about, divisor, engine)
  c(summary, list(weights = weights, divisor = divisor))
}

#' Check a `center` or `scale.` that is not `TRUE` or `FALSE`
#' @param values Any object.
#' @param name String.
#' @param input An input, or a list with its `p` and `variable_names`.
#' @param nonzero `TRUE` or `FALSE`: is zero an error?
#' @noRd
per_variable <- function(values, name, input, nonzero = FALSE) {
  if (!is.numeric(values) || length(values) != input$p) {
    expected <- paste0("`TRUE`, `FALSE` or ", count_of(input$p, "number"), ", one per variable")
    abort_argument(name, expected, values)
  }
  given <- names(values)
  names <- input$variable_names
  if (!is.null(given) && !identical(given, names) && setequal(given, names)) {
    abort_prism(
      "argument", sprintf("`%s` names the variables in a different order from the data.", name),
      i = "Put it in the data's order."
    )
  }
  values <- as.double(values)
  bad <- which(!is.finite(values) | (nonzero & !is.finite(1 / values)))
  if (length(bad) > 0L) {
    abort_prism("argument", sprintf(
      "`%s` must be finite%s, but it is %s for variable %s.", name,
      if (nonzero) " and not zero" else "", values[[bad[[1L]]]], label_positions(bad[[1L]], names)
    ))
  }
  names(values) <- if (is.null(given)) names else given
  values
}

#' Require two observations where a variance about the mean divides by n - 1
#' @param transform List from `standardize()`.
#' @param denominator String.
#' @noRd
check_enough_observations <- function(transform, denominator) {
  input <- transform$input
  weights <- transform$weights
  count <- if (is.null(weights)) min(input$n, transform$moments$counted) else sum(weights > 0)
  if (count > 1L || denominator == "n" || !transform$mean_centred) return(invisible())
  noun <- side_noun(input, "observations")
  qualifier <- if (input$n > 1L) " with a positive weight" else ""
  abort_prism(
    "shape",
    sprintf("`%s` has only one %s%s, and a variance needs at least two.", input$argument,
            if (is.null(input$omitted)) noun else paste("complete", noun), qualifier)
  )
}

#' Stop if a variable that must be scaled is constant
#' @param transform List from `standardize()`.
#' @param advice String: what to do.
#' @param verb String: what can't be done.
#' @noRd
check_scalable <- function(transform, advice, verb = "scale") {
  smallest <- min(transform$spread)
  if (is.finite(1 / smallest)) return(invisible())
  input <- transform$input
  if (smallest > 0) abort_range(input, which(!is.finite(1 / transform$spread)), "small")
  abort_prism(
    "constant",
    sprintf("Can't %s constant %s.", verb,
            name_places(input, "variables", which(transform$spread == 0))),
    x = paste0(
      "The variance is zero",
      if (!is.null(input$omitted)) {
        sprintf(" once %ss with missing values are dropped", side_noun(input, "observations"))
      },
      if (any(transform$weights == 0)) " where the weights are positive",
      "."
    ),
    i = advice
  )
}

#' Stop for variances that a double can't hold
#' @param input An input.
#' @param variables Integer vector.
#' @param size String: `"large"` or `"small"`.
#' @noRd
abort_range <- function(input, variables, size) {
  abort_prism(
    "range",
    sprintf("The variance of `%s` is too %s for a double in %s.", input$argument, size,
            name_places(input, "variables", variables)),
    i = "Change the units, so that standard deviations lie between 1e-150 and 1e150."
  )
}
