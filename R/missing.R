# Missing and infinite values. The core notices them as it reads, so clean data pays for none of
# this.

#' Check `na.action` and return it as a function
#' @param action A function, the name of one, or `NULL` for `na.fail`.
#' @noRd
as_na_action <- function(action) {
  if (is.function(action)) return(action)
  if (is.null(action)) return(na.fail)
  found <- if (is.character(action) && length(action) == 1L && !is.na(action) && nzchar(action)) {
    get0(action, asNamespace("stats"), mode = "function")
  }
  if (is.null(found)) abort_argument("na.action", "a function such as `na.omit`", action)
  found
}

#' Find an input's missing values; an infinite one is an error
#' @param input An input.
#' @param engine List from `new_engine()`.
#' @noRd
survey_gaps <- function(input, engine) {
  gaps <- cpp_survey(input, engine)
  if (length(gaps$first_infinite) > 0L) {
    abort_prism(
      "infinite",
      sprintf("`%s` has an infinite value in %s.", input$argument,
              name_cell(input, gaps$first_infinite)),
      i = "Replace `Inf` and `-Inf` with numbers or with `NA`. They often come from `log(0)`."
    )
  }
  gaps
}

#' Name a cell, as in "row 2, column `a`"
#' @param input An input.
#' @param cell Integer vector: an observation and a variable.
#' @noRd
name_cell <- function(input, cell) {
  places <- c(
    name_places(input, "observations", cell[[1L]]), name_places(input, "variables", cell[[2L]])
  )
  paste(if (input$transposed) rev(places) else places, collapse = ", ")
}

#' Stop if a variable has no values at all, which no `na.action` can mend
#' @param input An input.
#' @param gaps List from `survey_gaps()`.
#' @noRd
check_no_empty_variables <- function(input, gaps) {
  empty <- which(gaps$by_variable == input$n)
  if (length(empty) == 0L) return(invisible())
  abort_prism(
    "missing",
    sprintf("`%s` is wholly empty (all `NA`) in %s.", input$argument,
            name_places(input, "variables", empty)),
    i = sprintf("Remove empty %ss; spreadsheets often add them.", side_noun(input, "variables"))
  )
}

#' Stop for missing values, with the first place and the choices
#' @param input An input.
#' @param gaps List from `survey_gaps()`.
#' @param imputable `TRUE` or `FALSE`: does the caller take `impute`?
#' @noRd
abort_missing <- function(input, gaps, imputable) {
  whole_rows <- input$p > 1L && !identical(input$block$splits, "variables")
  empty <- if (whole_rows) which(gaps$by_observation == input$p)
  abort_prism(
    "missing",
    sprintf(
      "`%s` has %s (`NA` or `NaN`), the first in %s.", input$argument,
      paste0(if (!is.null(input$block)) "at least ",
             count_of(sum(as.double(gaps$by_variable)), "missing value")),
      name_cell(input, gaps$first_missing)
    ),
    x = if (length(empty) > 0L) {
      sprintf("It is wholly empty in %s.", name_places(input, "observations", empty))
    },
    x = if (!is.null(input$block) && input$n > 1L && any(gaps$by_variable == input$n)) {
      sprintf("In the %s read, it is wholly empty in %s.",
              count_of(input$n, side_noun(input, "observations")),
              name_places(input, "variables", which(gaps$by_variable == input$n)))
    },
    i = sprintf(
      "Use `na.action = na.omit` or `na.exclude` to leave out incomplete %ss.",
      side_noun(input, "observations")
    ),
    i = if (imputable) "Or fill the gaps with `impute = \"mean\"` or `impute = \"lowrank\"`."
  )
}

#' Apply `na.action` to an input that has missing values
#' @param input An input.
#' @param gaps List from `survey_gaps()`.
#' @param action Function.
#' @param imputable `TRUE` or `FALSE`: does the caller take `impute`?
#' @return An input whose `omitted` is what `action` left in the attribute `na.action`.
#' @noRd
apply_na_action <- function(input, gaps, action, imputable) {
  if (refuses_missing(action)) abort_missing(input, gaps, imputable)
  if (drops_observations(action)) return(omit_observations(input, gaps$by_observation > 0L, action))
  check_result_size(input$n, input$p, "Use `na.omit` or `na.exclude`, which need no dense copy.")
  treated <- action(as.data.frame(input_matrix(input)))
  result <- as_input(treated, input$argument)
  result$omitted <- attr(treated, "na.action")
  if (result$p != input$p || result$n != input$n - length(result$omitted)) {
    abort_prism("argument", "`na.action` must keep every column, and record the rows it drops.")
  }
  result["variable_names"] <- list(input$variable_names)
  result
}

#' Test for `na.fail` or `na.pass`, under which a missing value is an error
#' @param action Function.
#' @noRd
refuses_missing <- function(action) identical(action, na.fail) || identical(action, stats::na.pass)

#' Test for `na.omit` or `na.exclude`
#' @param action Function.
#' @noRd
drops_observations <- function(action) {
  identical(action, stats::na.omit) || identical(action, stats::na.exclude)
}

#' Leave out some observations, and record them as `action` would
#' @param input An input.
#' @param unwanted Logical vector.
#' @param action `na.omit` or `na.exclude`, which would copy the data if it were called.
#' @noRd
omit_observations <- function(input, unwanted, action) {
  omitted <- omitted_record(which(unwanted), input$observation_names, action)
  input <- subset_input(input, observations = which(!unwanted))
  input$omitted <- omitted
  input
}

#' The `na.action` attribute that `action` would leave
#' @param positions Integer vector: the observations left out.
#' @param names Character vector of all observations' names, or `NULL`.
#' @param action `na.omit` or `na.exclude`.
#' @noRd
omitted_record <- function(positions, names, action) {
  if (max(positions) <= .Machine$integer.max) positions <- as.integer(positions)
  class <- if (identical(action, stats::na.omit)) "omit" else "exclude"
  structure(positions, names = names[positions], class = class)
}

#' Deal with the missing values of data that is to be fitted
#' @param input An input.
#' @param action Function.
#' @param impute String, or `NULL` if the caller does not take it.
#' @param engine List from `new_engine()`.
#' @noRd
treat_missing <- function(input, action, impute, engine) {
  if (imputes(impute)) {
    kept <- without_empty_observations(input, action, engine)
    if (kept$n > 0L) return(kept)
  }
  gaps <- survey_gaps(input, engine)
  check_no_empty_variables(input, gaps)
  kept <- apply_na_action(input, gaps, action, !is.null(impute))
  if (kept$n > 0L) return(kept)
  abort_none_left(input, which.max(gaps$by_variable))
}

#' Stop because every observation was left out
#' @param input An input.
#' @param worst Whole number: the variable with the most missing values, if that is known.
#' @noRd
abort_none_left <- function(input, worst = NULL) {
  abort_prism(
    "missing",
    sprintf("Every %s of `%s` has a missing value, so none is left.",
            side_noun(input, "observations"), input$argument),
    i = if (!is.null(worst)) sprintf("The most are in %s.", name_places(input, "variables", worst))
  )
}

#' Stop for variables that have no finite mean and variance, with the reason
#' @param input An input.
#' @param variables Integer vector.
#' @param engine List from `new_engine()`.
#' @noRd
abort_unmeasurable <- function(input, variables, engine) {
  gaps <- survey_gaps(input, engine)
  check_no_empty_variables(input, gaps)
  if (all(gaps$by_variable[variables] == 0L)) abort_range(input, variables, "large")
  abort_prism("missing", sprintf(
    "`%s` has no usable value with a positive weight in %s.", input$argument,
    name_places(input, "variables", variables)
  ))
}
