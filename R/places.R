# Matching a fit's rows and variables to their places and names in the user's data.

#' The rows of the data that have no row in the scores
#' @param fit A fit.
#' @noRd
omitted_rows <- function(fit) if (!inherits(fit$na.action, "exclude")) as.vector(fit$na.action)

#' Where some of the rows or variables that were kept lie in the data
#' @param positions Integer vector.
#' @param left_out Integer vector or `NULL`: the positions in the data that were not kept.
#' @noRd
data_positions <- function(positions, left_out) {
  if (length(left_out) == 0L) return(positions)
  seq_len(max(positions, 0L) + length(left_out))[-left_out][positions]
}

#' Names, or positions in the data in place of those that are missing
#' @param names Character vector or `NULL`.
#' @inheritParams data_positions
#' @noRd
names_or_numbers <- function(names, positions, left_out = NULL) {
  if (is.null(names)) return(as.character(data_positions(positions, left_out)))
  names <- names[positions]
  blank <- which(is.na(names) | !nzchar(names))
  replace(names, blank, data_positions(positions[blank], left_out))
}

#' Some variables' names or numbers
#' @param fit A fit.
#' @param positions Integer vector: rows of the loadings.
#' @noRd
variable_labels <- function(fit, positions) {
  names_or_numbers(rownames(fit$rotation), positions, fit$dropped$position)
}

#' Values that the user gave per observation, in the order of the scores
#'
#' They are matched by name where both have names, otherwise by position, with or without the rows
#' that `na.action` left out.
#' @param values A vector or data frame.
#' @param name String.
#' @param scores Matrix or data frame with a row per observation.
#' @param omitted Integer vector from `omitted_rows()`, or `NULL`.
#' @noRd
per_observation <- function(values, name, scores, omitted) {
  framed <- is.data.frame(values)
  given <- if (framed) own_row_names(values) else names(values)
  wanted <- if (!is.null(given)) own_row_names(scores)
  rows <- if (!is.null(wanted) && !anyDuplicated(given)) match(wanted, given)
  if (is.null(rows) || anyNA(rows)) {
    if (NROW(values) == nrow(scores)) return(values)
    if (NROW(values) != nrow(scores) + length(omitted)) {
      abort_prism("argument", sprintf(
        "`%s` must have %s, one per observation, not %s.", name,
        count_of(nrow(scores), if (framed) "row" else "value"), format_count(NROW(values))
      ))
    }
    rows <- seq_len(NROW(values))[-omitted]
  }
  if (framed) values[rows, , drop = FALSE] else values[rows]
}

#' Row names, unless they are a data frame's automatic ones
#' @param table A matrix or data frame.
#' @noRd
own_row_names <- function(table) {
  if (!is.data.frame(table) || .row_names_info(table) > 0L) rownames(table)
}

#' Which observations of new data get scores, where `na.action` leaves some out
#' @param fit A fit.
#' @param newdata Any object.
#' @param observations String.
#' @param reading List: the user's arguments of `predict()`.
#' @noRd
scored_rows <- function(fit, newdata, observations, reading) {
  impute <- if (is.null(reading[["impute"]])) fit$impute else reading[["impute"]]
  !is.na(project(fit, newdata, observations, stats::na.pass, impute)$scores[, 1L])
}
