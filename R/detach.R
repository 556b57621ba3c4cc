# A fit is saved and sent to workers, so its call and formula must not carry the data with them.

#' A call with inlined objects, as from `do.call()`, replaced by a placeholder
#' @param call A call.
#' @param name Symbol: the function that was called.
#' @noRd
without_data <- function(call, name = quote(pca)) {
  call[[1L]] <- name
  strip_values(call)
}

#' Code with its attributes and all but its short constants removed
#' @param code Any object.
#' @noRd
strip_values <- function(code) {
  if (!is.call(code)) {
    short <- is.null(code) || (is.atomic(code) && length(code) == 1L && is.null(attributes(code)))
    return(if (short) code else quote(`<value>`))
  }
  if (is.object(code)) code <- as.call(as.list(unclass(code)))
  # A function's fourth part is its source file, and a formula's parts are the user's own names.
  if (identical(code[[1L]], quote(`function`))) return(code[1:3])
  if (identical(code[[1L]], quote(`~`))) return(code)
  for (i in seq_along(code)) {
    if (!is.name(code[[i]])) code[i] <- list(strip_values(code[[i]]))
  }
  code
}

#' A design whose terms keep only the functions and constants that they use
#' @param terms Terms from a model frame.
#' @param data A data frame, list, environment or `NULL`.
#' @param n Whole number: the rows of the model frame.
#' @noRd
detached_design <- function(terms, data, n) {
  code <- attr(terms, "predvars")
  home <- environment(terms)
  is_data <- function(value) {
    !is.function(value) && (NROW(value) == n || (is.list(value) && n %in% vapply(value, NROW, 0)))
  }
  variables <- all.vars(code)
  outside <- setdiff(variables, names(data))
  constants <- outside[!vapply(outside, function(name) is_data(get0(name, home)), logical(1L))]
  columns <- setdiff(variables, constants)
  kept <- local_copies(setdiff(all.names(code), columns), home, is_data)
  # A global constant is copied too, so that changing it later does not change predictions.
  for (name in setdiff(constants, names(kept))) {
    value <- get0(name, home)
    if (is.atomic(value) && !is.null(value)) assign(name, value, kept)
  }
  environment(terms) <- kept
  inner <- lapply(formula_values(columns, data, home), function(value) {
    if (is.matrix(value)) colnames(value)
  })
  list(columns = columns, terms = terms, inner = inner[lengths(inner) > 0L])
}

#' An environment with what `names` mean in the function frames around `home`, data aside
#' @param names Character vector.
#' @param home Environment.
#' @param is_data Function: whether a value is data.
#' @param open Character vector: functions that are already being copied.
#' @noRd
local_copies <- function(names, home, is_data, open = character()) {
  top <- topenv(home)
  copies <- new.env(parent = top)
  for (name in names) {
    owner <- home
    while (!identical(owner, top) && !identical(owner, emptyenv()) &&
             !exists(name, owner, inherits = FALSE)) {
      owner <- parent.env(owner)
    }
    value <- if (!identical(owner, top)) tryCatch(owner[[name]], error = function(error) NULL)
    if (is.null(value) || is_data(value)) next
    if (is.function(value) && !is.primitive(value)) {
      if (name %in% open) next
      value <- detached_function(value, name, is_data, open)
    }
    assign(name, value, copies)
  }
  copies
}

#' A copy of a function that no longer holds the frame it was defined in
#' @param fun Function.
#' @param name String: what it is called, for recursion.
#' @inheritParams local_copies
#' @noRd
detached_function <- function(fun, name, is_data, open) {
  home <- environment(fun)
  if (identical(home, topenv(home))) return(fun)
  fun <- utils::removeSource(fun)
  used <- unlist(lapply(c(formals(fun), body(fun)), all.names))
  copies <- local_copies(setdiff(used, names(formals(fun))), home, is_data, c(open, name))
  environment(fun) <- copies
  if (!exists(name, copies, inherits = FALSE)) assign(name, fun, copies)
  fun
}
