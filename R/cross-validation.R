# Choosing the number of components in a regression.

#' Cross-validate a regression on principal components
#' @param model A model.
#' @param scale `TRUE`, `FALSE`, or a numeric vector with a value per predictor.
#' @param folds,max_k Any objects: the user's arguments.
#' @param engine List from `new_engine()`.
#' @return List: the `errors` for each `k`, and each row's fold in `folds`.
#' @noRd
cross_validate <- function(model, scale, folds, max_k, engine) {
  if (!is.null(max_k)) check_count(max_k, "max_k")
  folds <- assign_folds(folds, model)
  sizes <- tabulate(folds)
  p <- length(model$unit) - 1L
  most <- min(p, model$count - max(sizes) - model$intercept, max_k)
  if (most < 1L) {
    abort_prism(
      "shape",
      sprintf("Can't cross-validate: a fold leaves only %s to fit to.",
              count_of(model$count - max(sizes), "row")),
      i = "Give `k`, or use more folds."
    )
  }
  shorter <- min(model$count, p)
  # The condensed table, a fold's loadings and scores, and the solver's square matrices.
  condensed <- min(model$count, 3 * length(sizes) * shorter) * shorter
  check_memory(
    condensed + as.double(most) * (p + max(sizes)) + 4 * min(shorter, 3 * most + 500) * shorter,
    sprintf("Cross-validating %s", count_of(most, "component")), "Give `k`, or a smaller `max_k`."
  )

  table <- validation_table(model, order(folds, na.last = NA, method = "radix"))
  units <- if (isTRUE(scale)) double() else model$transform$spread[-1L]
  if (is.double(scale)) units <- units / abs(scale)
  result <- cpp_cross_validate(table$input, table, sizes, units / max(units, 0), most, engine)
  squares <- result$squares[seq_len(max(result$rank, 1L) + 1L), , drop = FALSE]
  if (!is.null(table$weights)) sizes <- rowsum(table$weights, rep(seq_along(sizes), sizes))[, 1L]
  list(errors = error_table(squares, sizes, model$unit[[1L]]), folds = folds)
}

#' The transform that gives the core its table: ones, the response and the predictors
#' @param model A model.
#' @param rows Integer vector: the rows to use, in order.
#' @noRd
validation_table <- function(model, rows) {
  whole <- model$transform
  level <- rep(as.double(model$intercept), whole$input$height)
  list(
    input = subset_input(with_first_column(whole$input, level, ""), observations = rows),
    center = if (model$intercept) c(0, whole$center),
    center_remainder = if (model$intercept) c(0, whole$center_remainder),
    scale = c(1, model$unit), spread = c(1, whole$spread), weights = whole$weights[rows]
  )
}

#' Each `k`'s root mean squared error, and its standard error over the folds
#' @param squares Numeric matrix: sums of squared errors, with a row per `k` from 0 and a column per
#'   fold.
#' @param sizes Numeric vector: each fold's total weight.
#' @param unit Number: what the response was divided by.
#' @noRd
error_table <- function(squares, sizes, unit) {
  mse <- rowSums(squares) / sum(sizes)
  deviations <- squares / rep(sizes, each = nrow(squares)) - mse
  se <- sqrt(drop(deviations^2 %*% sizes) / sum(sizes) / (length(sizes) - 1L))
  rmse <- sqrt(mse)
  # d sqrt(m) = dm / (2 sqrt(m)).
  se <- se / (2 * pmax.int(rmse, .Machine$double.xmin))
  list2DF(list(k = seq_along(mse) - 1L, rmse = unit * rmse, se = unit * se))
}

#' The number of components that a rule picks
#' @param errors Data frame from `error_table()`.
#' @param rule String.
#' @noRd
chosen_k <- function(errors, rule) {
  rmse <- errors$rmse[-1L]
  best <- which.min(rmse)
  # Errors that differ only by rounding are tied, and ties go to the fewest components.
  slack <- 1e-12 * errors$rmse[[1L]] + if (rule == "one_se") errors$se[[best + 1L]] else 0
  match(TRUE, rmse <= rmse[[best]] + slack)
}

#' The value of `folds`, whose names are looked up in the data and then where it was written
#' @param folds A quosure.
#' @param data Any object: the user's argument.
#' @noRd
folds_in_data <- function(folds, data) {
  code <- rlang::quo_get_expr(folds)
  if (!is.language(code)) return(code)
  stored <- if (is.list(data) || is.environment(data)) names(data) else colnames(data)
  used <- intersect(all.vars(code), stored)
  if (is.name(code) && length(used) > 0L && is_number(get0(used, rlang::quo_get_env(folds)))) {
    abort_prism(
      "argument", sprintf("In `folds = %s`, that is both a column of `data` and a number.", used),
      i = "Give the number itself, or the column with `$`."
    )
  }
  columns <- if (length(used) > 0L) formula_values(used, formula_data(data, "data"), emptyenv())
  evaluate_formula(eval(code, columns, rlang::quo_get_env(folds)), "`folds`", "argument")
}

#' Each row's fold, numbered from 1; `NA` for a row of zero weight
#' @param folds Any object.
#' @param model A model.
#' @noRd
assign_folds <- function(folds, model) {
  n <- length(model$rows)
  weights <- model$transform$weights
  counted <- if (is.null(weights)) seq_len(n) else which(weights > 0)
  assigned <- rep(NA_integer_, n)
  if (is.null(folds) || (is.atomic(folds) && length(folds) == 1L)) {
    if (is.null(folds)) folds <- min(10L, model$count)
    check_count(folds, "folds", min(2L, model$count), model$count)
    assigned[counted] <- rep_len(seq_len(folds), model$count)[sample.int(model$count)]
    return(assigned)
  }
  labels <- if (is.list(folds)) segment_labels(folds, n) else fold_labels(folds, model)
  labels <- labels[counted]
  if (anyNA(labels)) {
    row <- name_places(model$transform$input, "observations", counted[[which.max(is.na(labels))]])
    abort_prism("argument", sprintf("`folds` is missing for %s.", row))
  }
  distinct <- sort(unique(labels), method = "radix")
  if (length(distinct) < 2L) {
    abort_prism("argument", "`folds` must put the rows that are used in at least two folds.")
  }
  replace(assigned, counted, match(labels, distinct))
}

#' The labels of the rows in use, given one for each of them or for each row of the data
#' @inheritParams assign_folds
#' @noRd
fold_labels <- function(folds, model) {
  labelled <- is.numeric(folds) || is.logical(folds) || is.character(folds) || is.factor(folds)
  if (labelled && length(folds) == model$height) return(folds[model$rows])
  if (labelled && length(folds) == length(model$rows)) return(folds)
  abort_argument(
    "folds",
    sprintf("a number, a list of positions, or %s, one per row", count_of(model$height, "label")),
    folds
  )
}

#' A label per row, from each fold's positions
#' @param segments List.
#' @param n Whole number: the rows in use.
#' @noRd
segment_labels <- function(segments, n) {
  positions <- unlist(segments, use.names = FALSE)
  if (!is.numeric(positions) || length(positions) != n || !setequal(positions, seq_len(n))) {
    abort_prism(
      "argument",
      sprintf("A list of `folds` must hold each position from 1 to %s once.", format_count(n)),
      i = "Positions count the rows that are left after `subset` and `na.action`."
    )
  }
  rep(seq_along(segments), lengths(segments))[order(positions)]
}
