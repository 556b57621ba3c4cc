# Evaluating a formula's code on the numbers that its variables stand for.

#' Evaluate part of a formula, and class any error
#' @param code An expression, evaluated here.
#' @param what,kind Strings: what the error calls the code, and its subclass.
#' @noRd
evaluate_formula <- function(code, what = "the formula", kind = "formula") {
  result <- tryCatch(list(code), error = identity)
  if (inherits(result, "prismpca_error")) stop(result)
  if (inherits(result, "error")) {
    abort_prism(kind, sprintf("Can't evaluate %s in the data.", what), parent = result)
  }
  result[[1L]]
}

#' The model frame of some terms, with every row
#' @param terms Terms.
#' @param data A data frame, list, environment or `NULL`.
#' @noRd
model_frame <- function(terms, data) {
  evaluate_formula(
    stats::model.frame(terms, with_plain_numbers(terms, data, environment(terms)), na.action = NULL)
  )
}

#' The value of some code in the data
#' @param code An expression.
#' @param data A data frame, list, environment or `NULL`.
#' @param home Environment: the formula's.
#' @noRd
evaluate_in <- function(code, data, home) {
  evaluate_formula(eval(code, with_plain_numbers(code, data, home), home))
}

#' The values of some variables of a formula; `NULL` for those that don't exist
#' @param names Character vector.
#' @inheritParams evaluate_in
#' @noRd
formula_values <- function(names, data, home) {
  if (is.environment(data)) home <- data
  stored <- if (is.list(data)) match(names, names(data)) else rep(NA, length(names))
  Map(function(name, j) if (is.na(j)) get0(name, home) else .subset2(data, j), names, stored)
}

#' The data, with doubles for the variables whose own arithmetic would go wrong
#'
#' SPSS's missing codes would count as numbers, and `integer64` rounds what it meets to integers.
#' Integers that a double can't hold are left as they are.
#' @inheritParams evaluate_in
#' @noRd
with_plain_numbers <- function(code, data, home) {
  coded <- Filter(
    function(value) inherits(value, c("haven_labelled_spss", "integer64")) && is.null(dim(value)),
    formula_values(all.vars(code), data, home)
  )
  if (length(coded) == 0L) return(data)
  plain <- lapply(coded, function(value) as.vector(input_matrix(as_input(value))))
  plain <- Filter(function(numbers) !any(abs(numbers) >= 2^53, na.rm = TRUE), plain)
  if (is.environment(data)) return(list2env(plain, parent = data))
  data <- if (is.data.frame(data)) frame_columns(data, seq_along(data)) else as.list(data)
  replace(data, names(plain), plain)
}

#' New data whose matrices have their fitted columns, in order
#'
#' `scale()` and the like would otherwise apply what they stored by position.
#' @param newdata A data frame, list or environment.
#' @param inner Named list of character vectors, or `NULL`.
#' @noRd
in_fitted_order <- function(newdata, inner) {
  for (name in names(inner)) {
    values <- formula_values(name, newdata, emptyenv())[[1L]]
    found <- colnames(values)
    if (identical(found, inner[[name]])) next
    check_present(paste0(name, inner[[name]]), if (!is.null(found)) paste0(name, found))
    check_unambiguous(inner[[name]], found, "newdata", "newdata")
    if (is.environment(newdata)) newdata <- new.env(parent = newdata)
    newdata[[name]] <- values[, match(inner[[name]], found), drop = FALSE]
  }
  newdata
}

#' New data with base matrices in place of the Matrix package's, which no model frame can hold
#' @param newdata A data frame, list or environment.
#' @param names Character vector: the variables that are needed.
#' @noRd
with_dense_matrices <- function(newdata, names) {
  if (is.environment(newdata)) newdata <- list2env(mget(names, newdata), parent = newdata)
  values <- if (is.environment(newdata)) mget(names, newdata) else .subset(newdata, names)
  for (name in names[vapply(values, isS4, NA)]) {
    if (!inherits(values[[name]], "Matrix")) next
    input <- as_input(values[[name]], name)
    check_result_size(input$n, input$p, sprintf(
      "The formula needs %s to be dense, so use fewer rows at a time.", backticks(name)
    ))
    newdata[[name]] <- input_matrix(input)
  }
  newdata
}
