# Pieces of messages and printed output.

#' Cut long text short
#' @param text Character vector.
#' @param width Whole number: the most characters to keep.
#' @noRd
shorten <- function(text, width = 60L) {
  long <- which(nchar(text, allowNA = TRUE) > width)
  text[long] <- paste0(substr(text[long], 1L, width - 3L), "...")
  text
}

#' Put names in backticks
#' @param names Character vector.
#' @noRd
backticks <- function(names) paste0("`", shorten(encodeString(names)), "`")

#' A path in quotes, whole
#' @param path String.
#' @noRd
quote_path <- function(path) encodeString(path, quote = "\"")

#' Rows or columns by name, or by number where they have none
#' @param positions Integer vector.
#' @param names Character vector of all names, or `NULL`.
#' @param numbers Integer vector: the number to show for each of `positions`.
#' @noRd
label_positions <- function(positions, names, numbers = positions) {
  labels <- as.character(numbers)
  names <- names[positions]
  named <- which(!is.na(names) & nzchar(names) & names != labels)
  labels[named] <- backticks(names[named])
  labels
}

#' Join items as "a, b and c", showing only the first few
#' @param items Character vector.
#' @param last String: the word before the last item.
#' @param most Whole number.
#' @noRd
enumerate <- function(items, last = "and", most = 5L) {
  if (length(items) > most + 1L) {
    items <- c(items[seq_len(most)], paste(format_count(length(items) - most), "more"))
  }
  n <- length(items)
  if (n < 2L) items else paste(paste(items[-n], collapse = ", "), last, items[n])
}

#' A whole number with thousands marks
#' @param n Number.
#' @noRd
format_count <- function(n) {
  formatC(n, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}

#' A noun in the number that fits
#' @param noun String.
#' @param n Number.
#' @noRd
plural <- function(noun, n) if (n == 1) noun else paste0(noun, "s")

#' "1 row" or "2 rows"
#' @param n Number.
#' @param noun String.
#' @noRd
count_of <- function(n, noun) paste(format_count(n), plural(noun, n))

#' Say what a value is
#' @param x Any object.
#' @noRd
describe <- function(x) {
  if (is.null(x)) {
    "`NULL`"
  } else if (is.object(x) || !(is.atomic(x) || is.list(x))) {
    paste("an object of class", backticks(class(x)[1L]))
  } else if (is.list(x)) {
    "a list"
  } else if (length(x) == 1L) {
    backticks(deparse(as.vector(x), control = NULL)[1L])
  } else {
    shape <- if (is.matrix(x)) "matrix" else "vector"
    paste("a", mode(x), shape, "of", count_of(length(x), "value"))
  }
}
