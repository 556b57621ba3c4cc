#' How variables and components relate
#'
#' Needs only the fit, and is right when the fit is truncated or unscaled.
#'
#' @inheritParams distances
#' @return A data frame with a row per variable and component:
#' \describe{
#'   \item{`variable`, `component`}{The variable's name (or number, as text), and the component's
#'     number.}
#'   \item{`loading`}{The entry of `fit$rotation`.}
#'   \item{`correlation`}{Between the variable and the component's scores; `NA` for a constant
#'     variable. If the data was not centred on its means, it is the cosine about the centre used.}
#'   \item{`cos2`}{The squared correlation: the share of the variable's variance that the component
#'     explains. It sums to 1 over all components, kept or not.}
#'   \item{`contribution`}{The percentage of the component that is due to the variable, which sums
#'     to 100 over the variables. It is `NA` for a component with no variance.}
#' }
#' @seealso [distances()], and `type = "loadings"` in [plot.prism_pca()]
#' @examples
#' contributions(pca(USArrests, scale. = TRUE), k = 2)
#' @export
contributions <- function(fit, k = NULL) {
  check_fit(fit)
  components <- seq_len(leading_count(fit, k))
  p <- nrow(fit$rotation)
  check_result_size(as.double(p) * length(components), 6L)
  repeated <- function(values) rep.int(values, length(components))
  # R turns numbers into text only when they are looked at, unless that text is repeated.
  variable <- if (is.null(rownames(fit$rotation))) {
    variable_labels(fit, repeated(seq_len(p)))
  } else {
    repeated(variable_labels(fit, seq_len(p)))
  }
  list2DF(c(
    list(variable = variable, component = repeat_each(components, p)),
    variable_measures(fit, components, NULL)
  ))
}

#' Matrices of `loading`, `correlation`, `cos2` and `contribution`, with a row per variable
#' @param fit A fit.
#' @param components Integer vector.
#' @param shape Integer vector: their dimensions; `NULL` for plain vectors, which saves copying.
#' @noRd
variable_measures <- function(fit, components, shape = c(nrow(fit$rotation), length(components))) {
  spread <- sqrt(fit$variable_variance)
  # A negative divisor turned the variable round.
  if (!isFALSE(fit$scale)) spread <- spread * sign(fit$scale)
  cpp_variable_measures(fit$rotation, components, resolved_sdev(fit), spread, shape)
}

#' `rep(values, each = times)`, several times sooner
#' @param values A vector.
#' @param times Whole number.
#' @noRd
repeat_each <- function(values, times) rep.int(values, rep.int(times, length(values)))
