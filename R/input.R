# An input describes the user's data without copying it; the core reads it in place.
#
#   values        a matrix, a list of columns and matrices, or if `sparse` a compressed matrix
#   height        the length of a stored column
#   transposed    whether observations are stored as columns
#   n, p          how many observations and variables are in use
#   observations, variables             their stored positions; NULL for all
#   observation_names, variable_names   their names, or NULL
#   complete      whether it is known that no value is missing
#   fill          what stands in for missing values (see impute.R), or NULL
#   argument      what errors call the data
#   block         for a block of a source: the side that it `splits`, and its `offset` along it

#' Describe stored values
#' @param values A matrix, or a list of columns.
#' @param dim Integer vector: the stored rows and columns.
#' @param dimnames List of two character vectors or `NULL`s, or `NULL`.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`.
#' @noRd
new_input <- function(values, dim, dimnames, argument, transposed) {
  list(
    values = values, height = dim[[1L]], transposed = transposed,
    n = dim[[1L + transposed]], p = dim[[2L - transposed]], observations = NULL, variables = NULL,
    observation_names = dimnames[[1L + transposed]], variable_names = dimnames[[2L - transposed]],
    argument = argument, sparse = FALSE, complete = FALSE, fill = NULL
  )
}

#' Describe whatever the user passed as data
#' @param x Any object.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`: are the observations in columns?
#' @noRd
as_input <- function(x, argument = "x", transposed = FALSE) {
  if (is.object(x)) {
    if (inherits(x, "data.frame")) return(frame_input(x, argument, transposed))
    if (inherits(x, "prism_input")) return(unclass(x))
    if (inherits(x, "dist")) abort_distances(argument)
    if (isS4(x) && inherits(x, c("Matrix", "sparseVector"))) {
      return(matrix_package_input(x, argument, transposed))
    }
    source <- as_source(x, argument, transposed)
    if (!is.null(source)) return(read_whole(source))
    x <- plain_values(x)
  }
  if (is.null(x) || !is.atomic(x)) {
    abort_prism(
      "type",
      sprintf("`%s` must be a matrix, data frame or vector, not %s.", argument, describe(x)),
      i = if (is.list(x) && !is.object(x)) advice_on_list(x)
    )
  }
  dim <- dim(x)
  if (length(dim) > 2L) {
    abort_prism(
      "shape", sprintf("`%s` must have two dimensions, not %d.", argument, length(dim)),
      i = "Flatten it to one row per observation with `matrix(x, nrow(x))`."
    )
  }
  if (!is.numeric(x) && !is.logical(x)) abort_not_numbers(x, argument)
  if (length(dim) == 2L) {
    new_input(x, dim, dimnames(x), argument, transposed)
  } else {
    new_input(x, c(length(x), 1L), list(names(x), NULL), argument, transposed)
  }
}

#' A classed vector or matrix as something whose storage is its numbers
#' @param x An object with a class.
#' @noRd
plain_values <- function(x) {
  if (is.atomic(x) && !isS4(x)) {
    if (is.numeric(x) || is.logical(x)) column_numbers(x) else x
  } else if (length(dim(x)) == 2L) {
    as.matrix(x)
  } else {
    x
  }
}

#' Keep some of an input's observations or variables, in the order given
#' @param input An input.
#' @param observations,variables Integer vectors of positions among those in use, or `NULL` for all.
#' @noRd
subset_input <- function(input, observations = NULL, variables = NULL) {
  if (input$sparse) input$values <- subset_sparse(input, observations, variables)
  if (!is.null(observations)) {
    input[c("n", "observations", "observation_names")] <- list(
      length(observations), stored_positions(input$observations, observations),
      input$observation_names[observations]
    )
  }
  if (!is.null(variables)) {
    input[c("p", "variables", "variable_names", "fill")] <- list(
      length(variables), stored_positions(input$variables, variables),
      input$variable_names[variables], input$fill[variables]
    )
  }
  input
}

#' Where some of the positions in use are stored
#' @param in_use Integer vector, or `NULL` for all.
#' @param positions Integer vector.
#' @noRd
stored_positions <- function(in_use, positions) {
  if (is.null(in_use)) as.integer(positions) else in_use[positions]
}

#' An input's values as a matrix with observations in rows
#' @param input An input.
#' @noRd
input_matrix <- function(input) cpp_standardize(input, no_transform(), new_engine(1L))

#' The transform that leaves values as they are
#' @noRd
no_transform <- function() {
  list(center = NULL, center_remainder = NULL, scale = NULL, spread = NULL, weights = NULL)
}

#' An input whose observations are numbered if they have no names, as a formula's results are
#' @param input An input.
#' @noRd
with_observation_names <- function(input) {
  if (is.null(input$observation_names)) input$observation_names <- as.character(seq_len(input$n))
  input
}

#' "row" or "column", as the user's data is laid out
#' @param input An input.
#' @param side String: `"observations"` or `"variables"`.
#' @noRd
side_noun <- function(input, side) {
  if ((side == "observations") != input$transposed) "row" else "column"
}

#' Name some observations or variables, as in "columns `a` and 3"
#' @param input An input.
#' @param side String: `"observations"` or `"variables"`.
#' @param positions Integer vector of positions among those in use.
#' @noRd
name_places <- function(input, side, positions) {
  names <- if (side == "observations") input$observation_names else input$variable_names
  offset <- if (identical(input$block$splits, side)) input$block$offset else 0
  numbers <- sprintf("%.0f", stored_positions(input[[side]], positions) + offset)
  labels <- label_positions(positions, names, numbers)
  paste(plural(side_noun(input, side), length(positions)), enumerate(labels))
}

#' Require at least one observation and one variable
#' @param input An input.
#' @noRd
check_not_empty <- function(input) {
  if ((is.na(input$n) || input$n > 0L) && input$p > 0L) return(invisible())
  side <- if (input$p == 0L) "variables" else "observations"
  abort_prism("shape", sprintf("`%s` has no %ss.", input$argument, side_noun(input, side)))
}
