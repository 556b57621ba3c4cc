# Checks of simple arguments. They run on every call, so the passing path is kept short.

#' Stop because an argument has the wrong value
#' @param name String.
#' @param expected String: what it must be.
#' @param value Any object: what it is.
#' @param ... Strings: further bullets.
#' @noRd
abort_argument <- function(name, expected, value, ...) {
  abort_prism("argument", sprintf("`%s` must be %s, not %s.", name, expected, describe(value)), ...)
}

#' Test for `TRUE` or `FALSE`
#' @param value Any object.
#' @noRd
is_flag <- function(value) is.logical(value) && length(value) == 1L && !is.na(value)

#' Test for one finite number
#' @param value Any object.
#' @noRd
is_number <- function(value) is.numeric(value) && length(value) == 1L && is.finite(value)

#' Require `TRUE` or `FALSE`
#' @param value Any object.
#' @param name String.
#' @noRd
check_flag <- function(value, name) {
  if (!is_flag(value)) abort_argument(name, "`TRUE` or `FALSE`", value)
}

#' Require a whole number in a range
#' @param value Any object.
#' @param name String.
#' @param least,most Numbers.
#' @param ... Strings: further bullets for the error.
#' @noRd
check_count <- function(value, name, least = 1L, most = Inf, ...) {
  if (!is_number(value) || value < least || value > most || value != trunc(value)) {
    range <- if (most < Inf) sprintf("from %d to %d", least, most) else paste("of at least", least)
    abort_argument(name, paste("a whole number", range), value, ...)
  }
}

#' Pick one of some choices, as `match.arg()` does
#' @param value Any object.
#' @param choices Character vector; the first is the default.
#' @param name String.
#' @noRd
match_choice <- function(value, choices, name) {
  if (identical(value, choices)) return(choices[[1L]])
  position <- if (is.character(value) && length(value) == 1L) pmatch(value, choices) else NA
  if (is.na(position)) {
    abort_argument(name, enumerate(dQuote(choices, FALSE), "or", length(choices)), value)
  }
  choices[[position]]
}

#' Check `observations`, and spell it out
#' @param observations Any object.
#' @noRd
match_observations <- function(observations) {
  match_choice(observations, c("rows", "columns"), "observations")
}

#' Check `observations`, and test whether they are in columns
#' @inheritParams match_observations
#' @noRd
in_columns <- function(observations) match_observations(observations) == "columns"

#' Refuse whatever reached the caller's dots, and suggest the argument that was meant
#' @param ... The caller's dots, which are not evaluated.
#' @noRd
reject_dots <- function(...) {
  named <- ...names()
  named <- named[!is.na(named) & nzchar(named)]
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  if (length(named) == 0L) {
    abort_prism(
      "argument", sprintf("Found %s too many.", count_of(...length(), "unnamed argument")),
      i = "Give arguments their full names."
    )
  }
  distance <- utils::adist(named[[1L]], known, ignore.case = TRUE)[1L, ]
  distance[startsWith(known, named[[1L]])] <- 0
  abort_prism(
    "argument",
    sprintf("Unknown %s: %s.", plural("argument", length(named)), enumerate(backticks(named))),
    i = if (min(distance) <= min(2L, nchar(named[[1L]]) / 2)) {
      sprintf("Did you mean `%s`?", known[[which.min(distance)]])
    } else {
      sprintf("The arguments are %s.", enumerate(backticks(known), most = length(known)))
    }
  )
}

#' Require a fit from `pca()`
#' @param fit Any object.
#' @noRd
check_fit <- function(fit) {
  if (!inherits(fit, "prism_pca")) abort_argument("fit", "a fit from `pca()`", fit)
}
