# Checks of arguments that arrive through dots and are passed on.

#' Require dots to be arguments that say how to read `newdata`
#' @param new `TRUE` or `FALSE`: is there any `newdata`?
#' @param ... The caller's dots.
#' @noRd
check_reading_arguments <- function(new, ...) {
  reading <- setdiff(names(formals(project)), c("fit", "newdata", "residuals"))
  check_argument_names(list(...), c(names(formals(sys.function(sys.parent()))), reading))
  if (!new) {
    abort_prism("argument", sprintf("`%s` applies only to `newdata`.", ...names()[[1L]]))
  }
}

#' Refuse arguments that are unnamed or not among those known, as `reject_dots()` does
#' @param arguments List.
#' @param known Character vector.
#' @noRd
check_argument_names <- function(arguments, known) {
  unknown <- arguments[!rlang::names2(arguments) %in% known]
  if (length(unknown) == 0L) return(invisible())
  known <- setdiff(known, "...")
  # reject_dots() suggests the formals of its caller, so give it one that has these.
  refuse <- function(...) reject_dots(...)
  formals(refuse) <- c(formals(refuse), rlang::rep_named(known, list(NULL)))
  do.call(refuse, unknown, quote = TRUE)
}
