# Missing and infinite values. The core notices them as it reads, so clean data pays for none of this.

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
#' @noRd
abort_missing <- function(input, gaps) {
  empty <- if (input$p > 1L) which(gaps$by_observation == input$p)
  abort_prism(
    "missing",
    sprintf(
      "`%s` has %s (`NA` or `NaN`), the first in %s.", input$argument,
      count_of(sum(as.double(gaps$by_variable)), "missing value"),
      name_cell(input, gaps$first_missing)
    ),
    x = if (length(empty) > 0L) {
      sprintf("It is wholly empty in %s.", name_places(input, "observations", empty))
    },
    i = sprintf(
      "Use `na.action = na.omit` or `na.exclude` to leave out incomplete %ss.",
      side_noun(input, "observations")
    )
  )
}

#' Apply `na.action` to an input that has missing values
#' @param input An input.
#' @param gaps List from `survey_gaps()`.
#' @param action Function.
#' @return An input whose `omitted` is what `action` left in the attribute `na.action`.
#' @noRd
apply_na_action <- function(input, gaps, action) {
  if (identical(action, na.fail) || identical(action, stats::na.pass)) abort_missing(input, gaps)
  if (identical(action, stats::na.omit) || identical(action, stats::na.exclude)) {
    # These only drop rows, so they can work on a stand-in and the data need not be copied.
    stand_in <- ifelse(gaps$by_observation > 0L, NA, TRUE)
    names(stand_in) <- input$observation_names
    omitted <- attr(action(stand_in), "na.action")
    result <- subset_input(input, observations = which(gaps$by_observation == 0L))
  } else {
    treated <- action(as.data.frame(input_matrix(input)))
    omitted <- attr(treated, "na.action")
    result <- as_input(treated, input$argument)
    if (result$p != input$p || result$n != input$n - length(omitted)) {
      abort_prism("argument", "`na.action` must keep every column, and record the rows it drops.")
    }
    result["variable_names"] <- list(input$variable_names)
  }
  result$omitted <- omitted
  result
}

#' An input's values as a matrix with observations in rows
#' @param input An input.
#' @noRd
input_matrix <- function(input) {
  none <- list(center = NULL, center_remainder = NULL, scale = NULL, weights = NULL)
  cpp_standardize(input, none, new_engine(1L))
}
