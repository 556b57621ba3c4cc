# Steps that the estimates share, on data that is already standardised.

#' The core's `sdev`, `rotation` and any `scores`, with each variable's `variances` after scaling
#' @param transform List from `standardize()`.
#' @param size List: `k` for the leading values only, `rank` for the whole spectrum, or neither.
#' @param engine List from `new_engine()`.
#' @param scores `TRUE` or `FALSE`.
#' @noRd
find_components <- function(transform, size, engine, scores = FALSE) {
  transform <- add_variances(transform)
  input <- transform$input
  wanted <- wanted_components(list(size = size, method = "auto"), min(input$n, input$p))
  core <- if (inherits(input, "moments_source")) {
    decompose_moments(transform, wanted, engine)
  } else {
    cpp_pca(input, transform, wanted, "auto", scores, engine)
  }
  c(core, list(variances = transform$variances))
}

#' A sentence that names the constant variables; `NULL` if there are none
#' @param transform List from `standardize()`.
#' @noRd
describe_constants <- function(transform) {
  constant <- which(transform$spread == 0)
  if (length(constant) == 0L) return(NULL)
  sprintf("`x` is constant in %s.", name_places(transform$input, "variables", constant))
}
