#' The dimension that preserves distances
#'
#' The Johnson-Lindenstrauss lemma says that any `n` points can be mapped linearly to
#' `4 * log(n) / (eps^2 / 2 - eps^3 / 3)` dimensions with every squared distance kept within a
#' factor of `1 - eps` to `1 + eps`, however many variables they have.
#'
#' At this dimension, a Gaussian map takes a given pair outside those limits with a probability
#' below `2 / n^2`. Most maps keep every pair within them, but a few do not.
#'
#' @param n Whole numbers: how many observations.
#' @param eps Numbers above 0 and below 1: the distortion allowed. It has one value or as many as
#'   `n`, unless `n` has one.
#' @return A numeric vector: the bound, rounded up, and at least 1.
#' @references Dasgupta and Gupta (2003), An elementary proof of a theorem of Johnson and
#'   Lindenstrauss.
#' @seealso [random_projection()]
#' @examples
#' jl_dimension(1e6, eps = c(0.1, 0.2, 0.5))
#' @export
jl_dimension <- function(n, eps = 0.1) {
  if (missing(n)) abort_prism("argument", "Supply the number of observations, `n`.")
  if (!is.numeric(n) || length(n) == 0L) abort_argument("n", "a number of observations", n)
  if (!is.numeric(eps) || length(eps) == 0L) check_eps(eps)
  for (count in n) check_count(count, "n")
  for (allowed in eps) check_eps(allowed)
  if (length(n) > 1L && length(eps) > 1L && length(n) != length(eps)) {
    abort_prism("argument", sprintf(
      "`n` has %s and `eps` has %d; they must have as many, or one.", count_of(length(n), "value"),
      length(eps)
    ))
  }
  jl_bound(n, eps)
}

#' Require a distortion between 0 and 1
#' @param eps Any object.
#' @noRd
check_eps <- function(eps) {
  if (!is_number(eps) || eps <= 0 || eps >= 1) {
    abort_argument("eps", "a number above 0 and below 1, such as 0.1", eps)
  }
}

#' The least `eps`, to three decimals, for which `k` dimensions are enough; `NA` if there is none
#' @param n,k Whole numbers.
#' @noRd
jl_distortion <- function(n, k) {
  eps <- seq_len(999L) / 1000
  eps[match(TRUE, jl_bound(n, eps) <= k)]
}

#' The lemma's dimension
#' @inheritParams jl_dimension
#' @noRd
jl_bound <- function(n, eps) pmax(ceiling(4 * log(n) / (eps^2 / 2 - eps^3 / 3)), 1)
