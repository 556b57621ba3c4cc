# Warnings and messages. Like errors, they are classed, and their text is never a template.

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
