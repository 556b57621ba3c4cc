# Formulas. A design records how to get the variables from a data frame:
#   columns  the columns that it needs
#   terms    how to compute the variables from them; NULL if they are the columns themselves
#   inner    the column names of those that are matrices

#' @rdname pca
#' @export
pca.formula <- function(formula, data = NULL, subset, weights, na.action, ...) {
  if (!inherits(formula, "formula")) abort_argument("formula", "a formula", formula)
  if (length(formula) != 2L) {
    abort_prism("formula", "`formula` can't have a response.", i = "Write it as `~ a + b`.")
  }
  call <- match.call()
  variables <- if (is.null(call$subset) && is.null(call$weights)) source_variables(formula, data)
  if (is.null(variables)) {
    data <- formula_data(data, "data")
    variables <- formula_variables(formula, data, plain_columns(formula[[2L]], data))
  }
  chosen <- formula_rows(variables$input, call, data, environment(formula))
  input <- chosen$input
  if (missing(na.action)) na.action <- getOption("na.action")
  if (!is.object(input)) class(input) <- "prism_input"
  fit <- pca.default(input, ..., weights = chosen$weights, na.action = na.action)
  if (fit$observations != "rows") {
    abort_prism("argument", "A formula names columns, so `observations` must be \"rows\".")
  }
  fit$call <- without_data(call)
  fit$design <- variables$design
  fit
}

#' Evaluate the right-hand side of a formula
#' @param formula A formula, or its terms.
#' @param data A data frame, list, environment or `NULL`.
#' @param columns Character vector or `NULL`, from `plain_columns()`.
#' @return List: the `input`, and the `design` that makes it.
#' @noRd
formula_variables <- function(formula, data, columns) {
  if (is.null(columns)) {
    frame <- model_frame(evaluate_formula(used_terms(formula, data)), data)
    design <- detached_design(attr(frame, "terms"), data, nrow(frame))
  } else {
    design <- list(columns = columns, terms = NULL)
    frame <- frame_columns(data, match(columns, names(data)))
  }
  list(input = with_observation_names(design_input(frame, design$terms)), design = design)
}

#' As `formula_variables()`, for a source of which a formula only picks columns; otherwise `NULL`
#' @param formula A formula.
#' @param data Any object.
#' @noRd
source_variables <- function(formula, data) {
  source <- as_source(data, "data", FALSE)
  names <- source$variable_names
  if (is.null(names)) return(NULL)
  header <- list2DF(stats::setNames(rep(list(double()), length(names)), names))
  columns <- plain_columns(formula[[2L]], header)
  absent <- setdiff(all.vars(formula), c(".", names))
  if (length(absent) > 0L && !inherits(source, "matrix_source")) {
    abort_prism("formula", sprintf("`data` has no column %s.", enumerate(backticks(absent), "or")))
  }
  if (is.null(columns)) return(NULL)
  list(
    input = subset_input(source, variables = match(columns, names)),
    design = list(columns = columns, terms = NULL)
  )
}

#' Apply a call's `subset`, and find its `weights`
#' @param input An input.
#' @param call The user's call, with its arguments matched.
#' @param data A data frame, list, environment or `NULL`.
#' @param home Environment: the formula's.
#' @return List: the `input` and `weights` of the rows that are chosen.
#' @noRd
formula_rows <- function(input, call, data, home) {
  in_data <- function(code) if (!is.null(code)) evaluate_in(code, data, home)
  weights <- in_data(call$weights)
  subset <- in_data(call$subset)
  if (!is.null(subset)) {
    rows <- subset_rows(subset, input)
    if (length(weights) == input$n) weights <- weights[rows]
    input <- subset_input(input, observations = rows)
  }
  list(input = input, weights = weights)
}

#' Data in a form that a formula can be evaluated in
#' @param data Any object.
#' @param argument String.
#' @noRd
formula_data <- function(data, argument) {
  if (inherits(data, c("ArrowObject", "arrow_dplyr_query", "tbl_lazy"))) {
    abort_prism(
      "formula", sprintf("Can't evaluate this formula in `%s`, which is not in memory.", argument),
      i = "`pca()` can pick its columns by formula. Use `mutate()` and `filter()` for the rest.",
      i = "Or use `dplyr::collect()` if the rows fit."
    )
  }
  if (is.null(data) || is.list(data) || is.environment(data)) return(data)
  if (length(dim(data)) != 2L) abort_argument(argument, "a data frame, list or matrix", data)
  as.data.frame(input_matrix(as_input(data, argument)), optional = !is.null(colnames(data)))
}

#' The columns of a formula that only adds and removes columns of `data`, otherwise `NULL`
#'
#' `terms()` takes time and memory in the square of the number of columns, which this avoids.
#' @param expression The right-hand side of a formula.
#' @param data A data frame, or anything else.
#' @param response Character vector: the columns that `.` does not stand for.
#' @noRd
plain_columns <- function(expression, data, response = character()) {
  if (!is.data.frame(data)) return(NULL)
  names <- character()
  added <- logical()
  # `a + b - c` nests to the left, so this meets the terms from last to first.
  repeat {
    nested <- is.call(expression) && length(expression) == 3L &&
      (identical(expression[[1L]], quote(`+`)) || identical(expression[[1L]], quote(`-`)))
    term <- if (nested) expression[[3L]] else expression
    if (!is.name(term)) return(NULL)
    names[[length(names) + 1L]] <- as.character(term)
    added[[length(names)]] <- !nested || identical(expression[[1L]], quote(`+`))
    if (!nested) break
    expression <- expression[[2L]]
  }
  if (!all(names %in% c(".", names(data)))) return(NULL)
  expanded <- as.list(names)
  expanded[names == "."] <- list(names(data)[!names(data) %in% response])
  added <- rep(rev(added), rev(lengths(expanded)))
  names <- unlist(rev(expanded))
  removals <- rev(which(!added))
  last_removal <- removals[match(names, names[removals])]
  columns <- unique(names[added & (is.na(last_removal) | seq_along(names) > last_removal)])
  check_unambiguous(columns, names(data), "data", "formula")
  columns
}

#' A formula's terms, without the variables that it only removes
#' @param formula A formula.
#' @param data A data frame, list, environment or `NULL`.
#' @noRd
used_terms <- function(formula, data) {
  terms <- stats::terms(formula, data = data)
  factors <- attr(terms, "factors")
  if (length(factors) == 0L) abort_prism("shape", "`formula` has no columns.")
  variables <- as.list(attr(terms, "variables"))[-1L]
  join <- function(parts, operator) Reduce(function(a, b) call(operator, a, b), parts)
  products <- lapply(seq_len(ncol(factors)), function(j) join(variables[factors[, j] > 0L], ":"))
  used <- call("~", call("-", join(products, "+"), 1))
  stats::terms(stats::as.formula(used, env = environment(formula)))
}

#' Some columns of any kind of data frame, uncopied
#' @param frame A data frame.
#' @param positions Integer vector.
#' @noRd
frame_columns <- function(frame, positions) {
  structure(.subset(frame, positions), row.names = .row_names_info(frame, 0L), class = "data.frame")
}

#' The input that a model frame stands for
#' @param frame A data frame of a design's variables.
#' @param terms The design's terms, or `NULL`.
#' @noRd
design_input <- function(frame, terms) {
  input <- frame_input(frame, "formula", separator = "")
  if (any(attr(terms, "order") > 1L)) {
    # model.matrix() would turn logical columns into factors, and read the bits of integer64.
    frame[] <- lapply(input$values, function(column) drop(input_matrix(as_input(column))))
    input <- as_input(stats::model.matrix(terms, frame))
  }
  input$argument <- "data"
  input
}

#' The rows that `subset` picks; as in `subset()`, `NA` picks none
#' @param subset Any object.
#' @param input An input.
#' @noRd
subset_rows <- function(subset, input) {
  rows <- if (is.character(subset)) {
    match(subset, input$observation_names)
  } else if (is.logical(subset) && length(subset) %in% c(1L, input$n)) {
    which(rep_len(subset, input$n))
  } else if (is.numeric(subset)) {
    evaluate_formula(seq_len(input$n)[subset])
  }
  if (is.null(rows) || anyNA(rows)) {
    abort_argument("subset", paste("a choice among the", count_of(input$n, "row")), subset)
  }
  if (length(rows) == 0L) abort_prism("shape", "`subset` leaves no rows.")
  if (is_number(subset) && subset > 0) {
    abort_prism(
      "shape", "`subset` leaves only one row.",
      i = sprintf("After a formula and data, give `k` by name: `k = %s`.", subset)
    )
  }
  rows
}

#' Apply a fit's formula to new data
#' @param design List: a fit's design.
#' @param newdata Any object.
#' @noRd
apply_design <- function(design, newdata) {
  newdata <- formula_data(newdata, "newdata")
  check_present(design$columns, names(newdata))
  check_unambiguous(design$columns, names(newdata), "newdata", "newdata")
  newdata <- with_dense_matrices(newdata, design$columns)
  frame <- if (!is.null(design$terms)) {
    model_frame(design$terms, in_fitted_order(newdata, design$inner))
  } else if (is.data.frame(newdata)) {
    frame_columns(newdata, match(design$columns, names(newdata)))
  } else {
    columns <- as.list(newdata)[design$columns]
    structure(columns, row.names = .set_row_names(NROW(columns[[1L]])), class = "data.frame")
  }
  input <- design_input(frame, design$terms)
  input$argument <- "newdata"
  input
}
