# The Matrix package's classes. General compressed matrices of doubles are read from their slots;
# the other sparse classes are converted to one, which keeps them sparse.

#' Describe a matrix from the Matrix package
#' @param x An object of class `Matrix` or `sparseVector`.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`.
#' @noRd
matrix_package_input <- function(x, argument, transposed) {
  compressed <- class(x)[[1L]] %in% c("dgCMatrix", "dgRMatrix")
  # The core trusts the slots, so an object whose slots were set by hand must not reach it. Matrix's
  # own check takes longer than a small fit, so it is spared what is plainly sound.
  if (!compressed || !cpp_is_sound_sparse(x)) check_valid_object(x, argument)
  if (!compressed) {
    if (inherits(x, "zsparseVector")) abort_not_numbers(1i, argument)
    if (inherits(x, "dgeMatrix")) return(new_input(x@x, dim(x), dimnames(x), argument, transposed))
    if (inherits(x, "denseMatrix")) return(as_input(as.matrix(x), argument, transposed))
    for (class in c("CsparseMatrix", "generalMatrix", "dMatrix")) x <- methods::as(x, class)
  }
  input <- new_input(without_spare_room(x), dim(x), dimnames(x), argument, transposed)
  input$sparse <- TRUE
  input
}

#' Require an S4 object to be valid
#' @inheritParams matrix_package_input
#' @noRd
check_valid_object <- function(x, argument) {
  problem <- tryCatch(methods::validObject(x, test = TRUE, complete = TRUE),
                      error = conditionMessage)
  if (!is.character(problem)) return(invisible())
  abort_prism(
    "type", sprintf("`%s` is not a valid %s.", argument, backticks(class(x)[[1L]])),
    x = problem[[1L]]
  )
}

#' A compressed matrix whose slots end with its last value
#'
#' Matrix allows longer slots, and does not check the indices in the surplus.
#' @param x A `dgCMatrix` or `dgRMatrix`.
#' @noRd
without_spare_room <- function(x) {
  size <- x@p[[length(x@p)]]
  for (name in c(if (inherits(x, "dgRMatrix")) "j" else "i", "x")) {
    values <- methods::slot(x, name)
    if (length(values) > size) methods::slot(x, name, check = FALSE) <- values[seq_len(size)]
  }
  x
}

#' Some observations and variables of a sparse input, as a new sparse matrix
#' @param input An input.
#' @param observations,variables Integer vectors, or `NULL` for all.
#' @noRd
subset_sparse <- function(input, observations, variables) {
  values <- methods::as(input$values, "CsparseMatrix")
  rows <- if (input$transposed) variables else observations
  columns <- if (input$transposed) observations else variables
  if (!is.null(columns)) values <- sparse_columns(values, columns)
  if (!is.null(rows)) values <- sparse_rows(values, rows)
  values
}

#' Some columns of a sparse matrix, sharing its values if only empty columns go
#' @param x A `dgCMatrix`.
#' @param columns Integer vector.
#' @noRd
sparse_columns <- function(x, columns) {
  sizes <- diff(x@p)[columns]
  if (is.unsorted(columns, strictly = TRUE) || sum(sizes) < length(x@x)) {
    return(x[, columns, drop = FALSE])
  }
  with_slots(x, p = c(0L, cumsum(sizes)), Dim = c(nrow(x), length(columns)))
}

#' Some rows of a sparse matrix, sharing its values if only empty rows go
#' @param x A `dgCMatrix`.
#' @param rows Integer vector.
#' @noRd
sparse_rows <- function(x, rows) {
  renumbered <- if (!is.unsorted(rows, strictly = TRUE)) {
    cpp_renumber(x@i, match(seq_len(nrow(x)), rows) - 1L)
  }
  if (is.null(renumbered)) return(x[rows, , drop = FALSE])
  with_slots(x, i = renumbered, Dim = c(length(rows), ncol(x)))
}

#' A sparse matrix with some slots replaced, and no names, which the input holds
#' @param x A `dgCMatrix`.
#' @param ... Named vectors.
#' @noRd
with_slots <- function(x, ...) {
  slots <- list(..., Dimnames = list(NULL, NULL))
  for (name in names(slots)) methods::slot(x, name, check = FALSE) <- slots[[name]]
  x
}
