# Messages are plain strings, never templates, so braces in users' names stay text.

#' Stop with a classed error
#' @param kind String: the subclass, after `prismpca_error_`.
#' @param ... Strings: what is wrong, then bullets named `x` or `i`.
#' @param parent A condition that caused this one, or `NULL`.
#' @noRd
abort_prism <- function(kind, ..., parent = NULL) {
  rlang::abort(
    c(...),
    class = c(paste0("prismpca_error_", kind), "prismpca_error"),
    call = entry_frame(), parent = parent
  )
}

#' Warn with a class
#' @param kind String: the subclass, after `prismpca_warning_`.
#' @param ... Strings: what happened, then bullets named `x` or `i`.
#' @noRd
warn_prism <- function(kind, ...) {
  rlang::warn(c(...), class = c(paste0("prismpca_warning_", kind), "prismpca_warning"))
}

#' Send a message with a class
#' @param kind String: the subclass, after `prismpca_message_`.
#' @param ... Strings: what happened, then bullets named `x` or `i`.
#' @noRd
inform_prism <- function(kind, ...) {
  rlang::inform(c(...), class = c(paste0("prismpca_message_", kind), "prismpca_message"))
}

#' The frame of the package function that the user called
#' @noRd
entry_frame <- function() {
  parents <- sys.parents()
  package <- environment(entry_frame)
  frame <- entry <- sys.nframe()
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), package)) entry <- frame
    # Code run from C++ has no caller, so the search goes on from the frame below it.
    from_native <- parents[frame] == 0L && entry == frame && frame > 1L &&
      startsWith(deparse(sys.call(frame - 1L)[[1L]])[1L], "cpp_")
    frame <- if (from_native) frame - 1L else min(parents[frame], frame - 1L)
  }
  sys.frame(entry)
}

#' Report a failed allocation in the core
#' @noRd
abort_allocation <- function() {
  abort_prism(
    "memory", "The system could not provide the memory for this job.",
    i = "Free some memory, or ask for fewer components with `k`."
  )
}

#' Report a failed solver in the core
#' @param message String.
#' @noRd
abort_solver <- function(message) {
  abort_prism("solver", message, i = "Try another `method`.")
}
