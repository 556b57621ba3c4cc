#' A covariance matrix that holds up with many variables
#'
#' The sample covariance's large eigenvalues are too large and its small ones too small; with more
#' variables than observations it is singular. These estimates keep its eigenvectors and pull its
#' eigenvalues together, by amounts chosen from the data.
#'
#' @section Methods:
#' * `"nonlinear"` moves each eigenvalue by its own amount: the analytical formula of Ledoit and
#'   Wolf (2020), on the covariance with divisor \eqn{m = n - 1}, with an Epanechnikov kernel of
#'   relative bandwidth \eqn{m^{-1/3}}. For \eqn{p > 4m}, where that would be wider than the
#'   noise's bulk, the bandwidth is multiplied by \eqn{2 \sqrt{m / p}}. The result is positive
#'   definite for any \eqn{p}. The formula needs 13 observations, and no exact dependence among them
#'   or among the variables; otherwise `"oas"` is used, with a warning. So it is for \eqn{p > m}
#'   if observations nearly repeat, so that the formula loses a fifth of the total variance. With
#'   \eqn{p} near \eqn{m} the formula's smallest eigenvalues come out far too small, so the last
#'   \eqn{3 m^{1/3} - |p - m|} of them are raised to the level of their neighbours.
#' * `"ledoit_wolf"` is \eqn{(1 - s) S + s \mu I}, where \eqn{S} has divisor \eqn{n} and \eqn{\mu}
#'   is its mean variance, with the intensity \eqn{s} of Ledoit and Wolf (2004). It equals
#'   scikit-learn's `LedoitWolf`.
#' * `"oas"` has the same form, with the oracle approximating intensity for normal data of Chen,
#'   Wiesel, Eldar and Hero (2010, equation 23) without its \eqn{2 / p} terms. It equals
#'   scikit-learn's `OAS`.
#'
#' @inheritParams choose_rank
#' @param x A numeric or logical matrix or data frame, as for [pca()].
#' @param method String: the estimator.
#' @param scale. `TRUE` to shrink the covariance of the standardised variables, or a numeric vector
#'   of other divisors; the result is in the original units. Use it when units differ, or the linear
#'   methods will swamp the small variances.
#' @return A symmetric numeric matrix with a row and a column per variable. The linear methods give
#'   their intensity in the attribute `"shrinkage"`.
#' @seealso [covariance()]; [pca()], whose `covmat` takes the result; `vignette("many-variables")`
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(40 * 60), 40) # every true eigenvalue is 1
#' range(pca(x)$sdev^2)
#' range(pca(covmat = shrink_covariance(x))$sdev^2)
#' attr(shrink_covariance(mtcars, "ledoit_wolf", scale. = TRUE), "shrinkage")
#' @export
shrink_covariance <- function(x, method = c("nonlinear", "ledoit_wolf", "oas"), scale. = FALSE, ...,
                              na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  method <- match_choice(method, c("nonlinear", "ledoit_wolf", "oas"), "method")
  input <- as_input(x)
  p <- input$p
  shorter <- as.double(min(input$n, p))
  check_memory(
    p^2 + if (method == "nonlinear") 2 * shorter * (p + shorter) else 0,
    sprintf("Shrinking the covariance of %s", count_of(p, "variable")),
    "Use fewer variables. `spikes()` corrects the leading components without this matrix."
  )
  engine <- new_engine(threads, (p + 32) * input$n * p)
  settings <- list(denominator = "n-1", na.action = na.action)
  transform <- standardize(input, TRUE, scale., settings, engine)
  check_enough_observations(transform, "n-1")
  check_variance_range(transform$input, transform$spread)
  if (isTRUE(scale.) || max(transform$spread) == 0) {
    check_scalable(transform, "Remove what is constant.", if (isTRUE(scale.)) "scale" else "shrink")
  }
  transform$scale <- unit_scale(transform)$scale
  estimate <- if (method == "nonlinear") shrink_nonlinearly(transform, engine)
  if (!is.null(estimate)) return(estimate)
  if (method == "ledoit_wolf" && transform$input$n == 2L && p > 1L) {
    warn_prism("shrinkage", "With two observations the Ledoit-Wolf intensity is 0.",
               i = "The result is singular; `method = \"oas\"` is not.")
  }
  cpp_shrink_linearly(transform$input, transform, method != "ledoit_wolf", engine)
}

#' The nonlinear estimate; `NULL`, with a warning, where its formula does not hold
#' @param transform List from `standardize()`, with a numeric scale.
#' @param engine List from `new_engine()`.
#' @noRd
shrink_nonlinearly <- function(transform, engine) {
  input <- transform$input
  df <- input$n - 1
  size <- min(df, input$p)
  give_up <- function(cause) {
    warn_prism("shrinkage", "Used `method = \"oas\"` in place of nonlinear shrinkage.", x = cause)
    NULL
  }
  if (df < 12) return(give_up("The nonlinear formula needs at least 13 observations."))
  if (min(transform$spread) == 0) return(give_up(describe_constants(transform)))
  core <- find_components(transform, list(rank = size), engine)
  sdev <- core$sdev[seq_len(size)]
  rank <- sum(sdev > 1e-12 * sdev[[1L]])
  if (rank < size) {
    return(give_up(sprintf(
      "`x` has rank %s, not %s: some rows or columns repeat or combine others.",
      format_count(rank), format_count(size)
    )))
  }
  shrunk <- shrink_eigenvalues(sdev^2, df, input$p)
  # The formula keeps the total variance, roughly. An eigenvalue near zero drags `rest` down to it.
  if (sum(shrunk$values, shrunk$rest * (input$p - size)) < 0.8 * sum(sdev^2) && input$p > df) {
    return(give_up("Some rows of `x` nearly repeat or combine others."))
  }
  shrunk <- lift_hard_edge(shrunk, df, core$rotation, (transform$spread / transform$scale)^2)
  axes <- list(rotation = core$rotation, scale = transform$scale)
  cpp_replace_spectrum(axes, shrunk$values, shrunk$rest, engine)
}

#' Ledoit and Wolf's estimates of the true variance along each sample eigenvector
#'
#' With c = p / df, and s the Stieltjes transform of the positive eigenvalues' smoothed density, the
#' value l becomes l / |1 - c - c l s(l)|^2. For p > df, c counts as 1 there.
#' @param values Numeric vector: the min(df, p) positive eigenvalues.
#' @param df,p Numbers.
#' @return List: the `values`, and `rest`, the variance in the directions that the data lacks.
#' @noRd
shrink_eigenvalues <- function(values, df, p) {
  if (p == 1L) return(list(values = values, rest = 0))
  ratio <- p / df
  widths <- values * sqrt(5) * df^(-1 / 3) * min(1, 2 / sqrt(ratio))
  stieltjes <- function(at) mean(kernel_stieltjes((at - values) / widths) / widths)
  share <- min(ratio, 1)
  list(
    values = values / Mod(1 - share - share * values * vapply(values, stieltjes, 0i))^2,
    rest = if (p > df) 1 / ((ratio - 1) * Re(stieltjes(0))) else 0
  )
}

#' Mend the smallest shrunk eigenvalues of nearly square data
#'
#' There the last sample eigenvalues lie further apart than the kernel is wide, so each sees only
#' itself and stays small. The true variances along them level off, as their neighbours' do.
#' @param shrunk List from `shrink_eigenvalues()`.
#' @param df Number.
#' @param axes Numeric matrix: the sample eigenvectors.
#' @param variances Numeric vector: the variables' own variances.
#' @noRd
lift_hard_edge <- function(shrunk, df, axes, variances) {
  size <- length(shrunk$values)
  count <- min(ceiling(3 * df^(1 / 3)) - abs(nrow(axes) - df), size %/% 2)
  if (count < 1) return(shrunk)
  last <- size - count + seq_len(count)
  level <- min(shrunk$values[last - count])
  # A direction made of variables in small units is truly small.
  ceilings <- colSums(axes[, last, drop = FALSE]^2 * variances)
  shrunk$values[last] <- pmax(shrunk$values[last], pmin(level, ceilings))
  if (nrow(axes) > df) shrunk$rest <- max(shrunk$rest, min(shrunk$values[last]))
  shrunk
}

#' The Stieltjes transform, just above the real line, of the density 3 (1 - u^2) / 4 on (-1, 1)
#' @param u Numeric vector.
#' @noRd
kernel_stieltjes <- function(u) {
  # Far out, the closed form cancels to nothing; this series is exact to 1e-13 beyond 30.
  w <- 1 / u^2
  real <- -(1 + w * (1 / 5 + w * (3 / 35 + w / 21))) / u
  near <- which(abs(u) <= 30)
  v <- u[near]
  real[near] <- -1.5 * v + ifelse(abs(v) == 1, 0, 0.75 * (1 - v^2) * log(abs((1 - v) / (1 + v))))
  complex(real = real, imaginary = pi * 0.75 * pmax(1 - u^2, 0))
}
