# Formulas with a response. A model is what one stands for in the data:
#   transform      from standardize(): the response less any offset, then the predictors
#   intercept      whether there is one, and so whether the variables are centred
#   formula, response   the formula as a bare call, and what the response is called
#   offset         a value per row in use, or NULL
#   design, offset_design   how to get the predictors and the offset from new data
#   height, rows   how many rows the data has, and the positions of those in use
#   count          how many of them have a positive weight
#   unit           each variable's spread, or 1 where that is zero

#' The model that a formula stands for
#' @param formula,data,na.action,threads Any objects: the user's arguments.
#' @param call The user's call, with its arguments matched.
#' @noRd
regression_model <- function(formula, data, call, na.action, threads) {
  check_regression_formula(formula, data)
  data <- formula_data(data, "data")
  model <- predictor_model(formula, data)
  model$height <- model$input$n
  if (is.null(model$formula)) model$formula <- strip_values(formula)
  model$response <- deparse1(formula[[2L]])
  if (model$response %in% model$input$variable_names) {
    abort_prism("formula", sprintf("The response %s can't be a predictor too.",
                                   backticks(model$response)))
  }
  values <- evaluate_in(formula[[2L]], data, environment(formula))
  target <- model_column(values, paste("The response", backticks(model$response)), model$height)
  if (!is.null(model$offset)) target <- target - model$offset
  name <- if (is.null(model$offset)) model$response else paste(model$response, "- offset")

  chosen <- formula_rows(model$input, call, data, environment(formula))
  model$input <- NULL
  rows <- stored_positions(chosen$input$observations, seq_len(chosen$input$n))
  action <- as_na_action(na.action)
  weights <- chosen$weights
  # As in lm(), a row whose weight is missing is incomplete.
  if (drops_observations(action) && is.numeric(weights) && length(weights) == length(rows)) {
    target[rows[is.na(weights)]] <- NA
    weights[is.na(weights)] <- 1
  }
  input <- with_first_column(chosen$input, target, name)
  settings <- list(denominator = "n-1", weights = weights, na.action = action)
  engine <- new_engine(threads, 32 * input$n * input$p)
  transform <- standardize(input, model$intercept, FALSE, settings, engine)
  check_enough_observations(transform, "n-1")
  if (!is.null(transform$input$omitted)) rows <- rows[-transform$input$omitted]
  model$offset <- model$offset[rows]
  c(model, list(
    transform = transform, rows = rows, unit = usable_spread(transform),
    count = if (is.null(transform$weights)) length(rows) else sum(transform$weights > 0)
  ))
}

#' Require a formula with a response
#' @param formula,data Any objects.
#' @noRd
check_regression_formula <- function(formula, data) {
  if (missing(formula)) abort_prism("argument", "Supply a `formula`, such as `y ~ a + b`.")
  if (!inherits(formula, "formula")) {
    abort_argument("formula", "a formula", formula, i = if (inherits(data, "formula")) {
      "To give a formula after the data, name it: `formula = y ~ a + b`."
    })
  }
  if (length(formula) != 3L) {
    abort_prism("formula", "`formula` needs a response.", i = "Write it as `y ~ a + b`.")
  }
}

#' The parts of a model that come from the right-hand side, with the predictors as `input`
#' @param formula A formula with a response.
#' @param data A data frame, list, environment or `NULL`.
#' @noRd
predictor_model <- function(formula, data) {
  response <- all.vars(formula[[2L]])
  check_unambiguous(response, names(data), "data", "formula")
  bare <- without_origin_term(formula[[3L]])
  intercept <- identical(bare, formula[[3L]])
  if (is.name(bare)) {
    name <- as.character(bare)
    term <- if (name %in% names(data)) data[[name]] else get0(name, environment(formula))
    if (isS4(term)) {
      input <- matrix_term_input(term, name, "data")
      return(list(input = input, design = list(columns = name), intercept = intercept))
    }
  }
  columns <- plain_columns(bare, data, response)
  if (is.null(columns)) {
    terms <- evaluate_formula(stats::terms(formula, data = data))
    model <- c(formula_variables(terms, data, NULL), intercept = attr(terms, "intercept") == 1L)
    model$formula <- strip_values(terms)
    return(c(model, offset_model(terms, data, model$input$n)))
  }
  if (length(columns) == 0L) abort_prism("shape", "`formula` has no columns.")
  c(formula_variables(formula, data, columns), intercept = intercept)
}

#' The input for a formula whose only term is from the Matrix package, which no model frame can hold
#' @param term An S4 object.
#' @param name String: the term's.
#' @param argument String.
#' @noRd
matrix_term_input <- function(term, name, argument) {
  input <- as_input(term, name)
  input$variable_names <- expanded_names(stats::setNames(list(term), name), "")
  input$argument <- argument
  with_observation_names(input)
}

#' `a`, given `a - 1`, `a + 0`, `0 + a` or `-1 + a`; anything else as it is
#'
#' This keeps a wide `y ~ . - 1` away from `terms()`, which reads every other form.
#' @param expression The right-hand side of a formula.
#' @noRd
without_origin_term <- function(expression) {
  if (!is.call(expression) || length(expression) != 3L) return(expression)
  left <- expression[[2L]]
  right <- expression[[3L]]
  if (identical(expression[[1L]], quote(`-`)) && identical(right, 1)) return(left)
  if (!identical(expression[[1L]], quote(`+`))) return(expression)
  if (identical(right, 0)) return(left)
  if (identical(left, 0) || identical(left, quote(-1))) right else expression
}

#' The sum of a formula's offsets and its design, or `NULL` if it has none
#' @param terms Terms.
#' @param data A data frame, list, environment or `NULL`.
#' @param height Whole number: the rows of the predictors.
#' @noRd
offset_model <- function(terms, data, height) {
  calls <- as.list(attr(terms, "variables"))[attr(terms, "offset") + 1L]
  if (length(calls) == 0L) return(NULL)
  # One variable for each, so that each is checked before they are summed.
  parts <- lapply(calls, function(code) call("I", code[[2L]]))
  formula <- call("~", Reduce(function(a, b) call("+", a, b), parts))
  variables <- formula_variables(stats::as.formula(formula, env = environment(terms)), data, NULL)
  if (variables$input$p != length(calls)) {
    abort_prism("formula", "Each `offset()` must be a single column.")
  }
  list(offset = offset_values(variables$input, height), offset_design = variables$design)
}

#' The sum of an input's columns, as an offset
#' @param input An input.
#' @param height Whole number: the rows of the predictors.
#' @noRd
offset_values <- function(input, height) {
  model_column(rowSums(input_matrix(input)), "The offset", height)
}

#' Check a response or offset, and return its numbers
#' @param values Any object.
#' @param what String: what errors call it.
#' @param height Whole number: the rows of the predictors.
#' @noRd
model_column <- function(values, what, height) {
  if (!is.atomic(values) || !(is.numeric(values) || is.logical(values))) {
    abort_prism("type", sprintf("%s must hold real numbers, but it %s.", what,
                                describe_contents(values)))
  }
  if (length(values) != NROW(values)) {
    abort_prism("formula", sprintf("%s must be a single column.", what),
                i = "Fit each response on its own.")
  }
  if (length(values) != height) {
    abort_prism("shape", sprintf("%s has %s, but the predictors have %s.", what,
                                 count_of(length(values), "value"), count_of(height, "row")))
  }
  if (is.object(values)) values <- input_matrix(as_input(column_numbers(values)))
  as.vector(values, "double")
}

#' An input with one more variable, before the others
#' @param input An input that uses all its variables, with observations in rows.
#' @param column Numeric vector with a value per stored row.
#' @param name String.
#' @noRd
with_first_column <- function(input, column, name) {
  input$values <- if (input$sparse) {
    # A sparse input holds only the rows that are in use.
    rows <- stored_positions(input$observations, seq_len(input$n))
    methods::cbind2(column[rows], methods::as(input$values, "CsparseMatrix"))
  } else {
    c(list(column), if (is.list(input$values)) input$values else list(input$values))
  }
  input$variable_names <- c(name, input$variable_names)
  input$p <- input$p + 1L
  input
}

#' Spreads that can be divided by: 1 in place of a constant's zero
#' @param transform List from `standardize()`.
#' @noRd
usable_spread <- function(transform) {
  unit <- replace(transform$spread, transform$spread == 0, 1)
  if (!is.finite(1 / min(unit))) abort_range(transform$input, which.min(unit), "small")
  unit
}

#' Some of a model's variables, centred and divided by `unit`
#' @param model A model.
#' @param variables Integer vector; the response is 1.
#' @noRd
unit_transform <- function(model, variables) {
  whole <- model$transform
  list(
    input = subset_input(whole$input, variables = variables),
    center = if (model$intercept) whole$center[variables],
    center_remainder = whole$center_remainder[variables], scale = model$unit[variables],
    spread = whole$spread[variables], weights = whole$weights
  )
}
