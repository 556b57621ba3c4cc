# Data frames: their columns are read where they are.

#' Describe a data frame
#' @param frame A data frame.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`.
#' @param separator String: what joins a matrix column's name to the names of its own columns.
#' @noRd
frame_input <- function(frame, argument, transposed = FALSE, separator = ".") {
  signed_height <- .row_names_info(frame)
  height <- abs(signed_height)
  row_names <- if (signed_height > 0L) as.character(attr(frame, "row.names"))
  columns <- unclass(frame)
  names <- names(columns)
  width <- length(columns)
  irregular <- cpp_irregular_columns(columns, height)
  if (length(irregular) > 0L) {
    columns[irregular] <- numeric_columns(columns, irregular, height, argument)
    width <- width + sum(vapply(columns[irregular], NCOL, integer(1L)) - 1L)
    if (!is.null(names)) names <- expanded_names(columns, separator)
  }
  new_input(columns, c(height, width), list(row_names, names), argument, transposed)
}

#' Some columns of a data frame as numbers, or an error that names those that are not
#' @param columns List: all the columns.
#' @param positions Integer vector.
#' @param height Whole number: the rows of the frame.
#' @param argument String.
#' @noRd
numeric_columns <- function(columns, positions, height, argument) {
  chosen <- lapply(columns[positions], function(column) {
    if (is.data.frame(column)) as.matrix(column) else column
  })
  numeric <- vapply(chosen, function(column) {
    is.atomic(column) && (is.numeric(column) || is.logical(column)) && length(dim(column)) <= 2L
  }, logical(1L))
  if (!all(numeric)) abort_non_numeric_columns(columns, positions[!numeric], argument)
  ragged <- positions[vapply(chosen, NROW, numeric(1L)) != height]
  if (length(ragged) > 0L) {
    abort_prism("shape", sprintf(
      "`%s` has %s, but the length of column %s differs.", argument, count_of(height, "row"),
      label_positions(ragged[[1L]], names(columns))
    ))
  }
  lapply(chosen, column_numbers)
}

#' A numeric vector or matrix as one whose storage is its numbers
#' @param column A numeric or logical vector or matrix, of any class.
#' @noRd
column_numbers <- function(column) {
  stored_as_is <- c(
    "integer64", "AsIs", "ts", "mts", "table", "xtabs", "matrix", "array", "poly", "numeric",
    "haven_labelled", "vctrs_vctr", "double", "integer"
  )
  if (all(oldClass(column) %in% stored_as_is) || inherits(column, "integer64")) return(column)
  # SPSS's missing codes are read from the attributes, so that they count without haven loaded.
  spss <- inherits(column, "haven_labelled_spss")
  numbers <- if (spss) as.double(unclass(column)) else as.double(column)
  missing <- is.na(column)
  if (spss) {
    range <- attr(column, "na_range")
    missing <- missing | numbers %in% attr(column, "na_values")
    if (!is.null(range)) missing <- missing | (numbers >= range[[1L]] & numbers <= range[[2L]])
  }
  numbers[which(missing)] <- NA
  if (is.matrix(column)) {
    array(numbers, dim(column), dimnames(column))
  } else {
    stats::setNames(numbers, names(column))
  }
}

#' A name for every column, counting those inside matrix columns
#' @param columns Named list of vectors and matrices.
#' @param separator String.
#' @noRd
expanded_names <- function(columns, separator) {
  expanded <- Map(function(column, name) {
    if (NCOL(column) == 1L) return(name)
    inner <- if (is.null(colnames(column))) seq_len(ncol(column)) else colnames(column)
    paste(name, inner, sep = separator, recycle0 = TRUE)
  }, columns, names(columns))
  unlist(expanded, use.names = FALSE)
}
