# Errors for data that is not numbers.

#' Say what a vector holds in place of numbers
#' @param values A vector, matrix or list.
#' @noRd
describe_contents <- function(values) {
  if (is.character(values) || is.factor(values)) {
    describe_text(values)
  } else if (is.complex(values)) {
    "holds complex numbers, which are not supported"
  } else if (inherits(values, c("Date", "POSIXt"))) {
    "holds dates"
  } else if (length(dim(values)) > 2L) {
    "has more than two dimensions"
  } else if (is.list(values)) {
    "is a list"
  } else {
    paste("has class", backticks(if (is.object(values)) class(values)[[1L]] else typeof(values)))
  }
}

#' Describe text by its first value that R can't read as a number
#' @param values A character vector or matrix, or a factor.
#' @noRd
describe_text <- function(values) {
  kind <- if (is.factor(values)) "is a factor" else "is text"
  text <- as.character(values)
  filled <- which(grepl("[^[:space:]]", text, useBytes = TRUE))
  if (length(filled) == 0L) return("is wholly empty")
  readable <- !is.na(suppressWarnings(as.double(encodeString(text[filled]))))
  first <- filled[[which.min(readable)]]
  place <- paste("row", (first - 1L) %% NROW(values) + 1L)
  if (is.matrix(values)) {
    column <- label_positions((first - 1L) %/% nrow(values) + 1L, colnames(values))
    place <- paste0(place, ", column ", column)
  }
  example <- shorten(encodeString(text[[first]], quote = "\""))
  if (all(readable)) kind <- paste(kind, "that spells numbers")
  sprintf("%s, such as %s in %s", kind, example, place)
}

#' Stop for a vector or matrix that is not numbers
#' @param x An atomic vector or matrix.
#' @param argument String.
#' @noRd
abort_not_numbers <- function(x, argument) {
  abort_prism(
    "type", sprintf("`%s` must hold real numbers, but it %s.", argument, describe_contents(x)),
    i = "Convert it to numbers, leaving out any columns that are not measurements."
  )
}

#' Stop for a `dist` object, whose distances would be mistaken for variables
#' @param argument String.
#' @noRd
abort_distances <- function(argument) {
  abort_prism(
    "type", sprintf("Can't use `%s`, which holds the distances between observations.", argument),
    i = "Start from the observations, or turn distances into coordinates with `cmdscale()`.",
    i = "To treat the distances as a table of numbers, use `as.matrix()`."
  )
}

#' What to do about a plain list in place of data
#' @param x A list.
#' @noRd
advice_on_list <- function(x) {
  if (any(vapply(x, inherits, NA, "prism_moments"))) {
    "Merge a list of moments with `do.call(c, x)`."
  } else if ("crossproduct" %in% names(x)) {
    "`c(NULL, m)` takes moments apart. Start a running total from `moments()`, not from `NULL`."
  } else {
    "Use `as.data.frame()` on a list of columns."
  }
}

#' Stop for columns of a data frame that are not numbers
#' @param columns List: all the columns.
#' @param positions Integer vector: the offending ones.
#' @param argument String.
#' @param picker String: code that picks the numeric columns, with `%s` for the data.
#' @param contents Character vector: what each offending column holds, or `NULL` to look.
#' @noRd
abort_non_numeric_columns <- function(columns, positions, argument,
                                      picker = "Filter(is.numeric, %s)", contents = NULL) {
  labels <- label_positions(positions, names(columns))
  shown <- seq_len(min(length(positions), 5L))
  if (is.null(contents)) contents <- vapply(columns[positions[shown]], describe_contents, "")
  details <- paste0("Column ", labels[shown], " ", contents[shown], ".")
  abort_prism(
    "type",
    sprintf(
      "Can't use non-numeric %s of `%s`: %s.", plural("column", length(positions)),
      if (argument == "formula") "data" else argument, enumerate(labels)
    ),
    stats::setNames(details, rep("x", length(shown))),
    i = if (argument == "formula") {
      "Leave such columns out of the formula, as in `~ . - name`, or convert them to numbers."
    } else {
      sprintf("Leave such columns out with `%s`, or convert them to numbers.",
              sprintf(picker, argument))
    }
  )
}
