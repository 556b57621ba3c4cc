# Matching new data to a fit's variables.

#' New data as an input with the fit's variables, in its order
#' @param fit A fit.
#' @param newdata Any object.
#' @param transposed `TRUE` or `FALSE`: are the observations in columns?
#' @noRd
newdata_input <- function(fit, newdata, transposed) {
  names <- rownames(fit$rotation)
  p <- nrow(fit$rotation)
  if (!is.null(fit$design)) {
    input <- apply_design(fit$design, newdata)
  } else if (is.data.frame(newdata) && !transposed && !is.null(names)) {
    input <- frame_input(needed_columns(newdata, names), "newdata")
  } else {
    # A vector is one observation, unless the fit has one variable.
    lone <- is.null(dim(newdata)) && is.atomic(newdata)
    input <- as_input(newdata, "newdata", if (lone) p > 1L else transposed)
  }
  match_variables(input, names, p, fit$dropped$position)
}

#' Pick a fit's variables out of an input
#' @param input An input.
#' @param names Character vector or `NULL`: the fit's variables.
#' @param p Whole number: how many there are.
#' @param dropped Integer vector or `NULL`: where the fitted data had constant variables.
#' @noRd
match_variables <- function(input, names, p, dropped) {
  found <- input$variable_names
  if (length(dropped) > 0L && input$p == p + length(dropped) &&
        (is.null(names) || identical(found[-dropped], names))) {
    return(subset_input(input, variables = seq_len(input$p)[-dropped]))
  }
  if (is.null(names) || (is.null(found) && p == 1L)) {
    check_variable_count(input, p)
    return(input)
  }
  if (identical(found, names)) return(input)
  check_present(names, found)
  check_unambiguous(names, found, "newdata", "newdata")
  subset_input(input, variables = match(names, found))
}

#' A data frame without the columns that a fit has no use for, such as labels
#' @param frame A data frame.
#' @param names Character vector: the fit's variables.
#' @noRd
needed_columns <- function(frame, names) {
  needed <- names(frame) %in% names
  if (all(needed)) return(frame)
  holds_needed <- function(j) {
    length(dim(.subset2(frame, j))) == 2L && any(expanded_names(.subset(frame, j), ".") %in% names)
  }
  needed[!needed] <- vapply(which(!needed), holds_needed, logical(1L))
  frame_columns(frame, which(needed))
}

#' Require the fit's number of variables, where there are no names to go by
#' @param input An input.
#' @param p Whole number.
#' @noRd
check_variable_count <- function(input, p) {
  if (input$p == p) return(invisible())
  abort_prism("newdata", sprintf(
    "`newdata` must have %s, like the fitted data, not %s.",
    count_of(p, side_noun(input, "variables")), format_count(input$p)
  ))
}

#' Require new data to have some variables
#' @param needed Character vector.
#' @param found Character vector or `NULL`.
#' @noRd
check_present <- function(needed, found) {
  absent <- setdiff(needed, found)
  if (length(absent) == 0L) return(invisible())
  abort_prism(
    "newdata",
    sprintf("`newdata` is missing the %s %s.", plural("variable", length(absent)),
            enumerate(backticks(absent))),
    i = if (is.null(found)) "Variables are matched by name, and it has no names."
  )
}

#' Require that names pick out one variable each
#' @param needed,found Character vectors.
#' @param argument String: where `found` comes from.
#' @param kind String: the error's subclass.
#' @noRd
check_unambiguous <- function(needed, found, argument, kind) {
  if (!anyDuplicated(needed) && !anyDuplicated(found)) return(invisible())
  repeated <- union(needed[duplicated(needed)], intersect(found[duplicated(found)], needed))
  if (length(repeated) == 0L) return(invisible())
  abort_prism(
    kind,
    sprintf("Can't match the variables of `%s` by name, because of the repeated %s %s.", argument,
            plural("name", length(repeated)), enumerate(backticks(repeated))),
    i = paste0(
      "Make the names unique",
      if (kind == "newdata") ", or give the variables in the order that they were fitted in", "."
    )
  )
}
