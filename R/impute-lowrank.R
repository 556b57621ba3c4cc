# Regularised iterative PCA (Josse and Husson, 2012): fit k components to the completed data, shrink
# each by the share of its variance that is noise, and refill the gaps from them. Here each refill
# solves every observation to its fixed point, and the iteration is accelerated.

#' Fill an input's gaps from its own low-rank fit
#' @param transform List from `add_variances()`, for the input filled with means.
#' @param wanted List from `wanted_components()`.
#' @param settings List: the arguments of `pca()`.
#' @param engine List from `new_engine()`.
#' @return The transform of the completed input, with its `imputation` described.
#' @noRd
complete_low_rank <- function(transform, wanted, settings, engine) {
  tolerance <- 1e-5
  max_iterations <- 500L
  input <- transform$input
  check_imputation_rank(wanted, input, transform$mean_centred)
  means <- unname(input$fill)
  input["fill"] <- list(NULL)
  gaps <- cpp_list_gaps(input, engine)
  # The only gaps may have been in constant variables that were dropped.
  if (length(gaps$rows) == 0L) return(transform)
  # Steps are measured from the means, in units of a typical standardised value.
  origin <- means[gaps$variables]
  unit <- sqrt(transform$total_variance / input$p)
  if (!isFALSE(transform$scale)) unit <- unit * unname(transform$scale)[gaps$variables]
  wanted$whole_spectrum <- FALSE
  accelerate <- new_accelerator()
  current <- double(length(origin))
  passes <- 0L
  for (iteration in seq_len(max_iterations)) {
    core <- cpp_pca(transform$input, transform, wanted, settings$method, FALSE, engine)
    passes <- passes + core$passes + 2L
    shrinkage <- fitting_shrinkage(core$sdev[seq_len(wanted$most)]^2, transform, length(origin))
    if (transform$total_variance == 0) break
    refilled <- expected_values(input, gaps, transform, core$rotation, shrinkage, engine)
    step <- (refilled - origin) / unit - current
    # A step within the rounding of the values themselves is no step.
    converged <- mean(step^2) <= tolerance^2 + mean((1e-15 * origin / unit)^2)
    current <- if (converged) current + step else accelerate(current, step)
    gaps$values <- origin + current * unit
    transform <- refill(transform, gaps, settings, engine)
    report_progress(sprintf("Imputing, iteration %d", iteration), NaN, engine$frame)
    if (converged) break
  }
  converged <- transform$total_variance == 0 || converged
  if (!converged) warn_not_converged(max_iterations)
  transform$passes <- passes
  transform$imputation[c("iterations", "converged", "shrinkage")] <-
    list(iteration, converged, shrinkage)
  transform
}

#' Require a rank that leaves something out, since otherwise any values fit the gaps
#' @param wanted List from `wanted_components()`.
#' @param input An input.
#' @param mean_centred `TRUE` or `FALSE`.
#' @noRd
check_imputation_rank <- function(wanted, input, mean_centred) {
  full <- min(input$n - mean_centred, input$p)
  if (wanted$most < full && is.na(wanted$tolerance)) return(invisible())
  abort_prism(
    "argument",
    sprintf("`impute = \"lowrank\"` needs a fixed `k` below %d, the rank of the data.", full),
    i = "Give `k` without `variance` or `tol`, or use `impute = \"mean\"`."
  )
}

#' The shrinkage of components that were fitted to completed data
#'
#' Noise adds about (n + p) times its variance per cell to a component's sum of squares. That
#' variance is the residual sum of squares over its degrees of freedom, to which filled cells add
#' nothing.
#' @param variances Numeric vector: those of the k components.
#' @param transform List from `add_variances()`.
#' @param missing Number: the gaps.
#' @noRd
fitting_shrinkage <- function(variances, transform, missing) {
  n <- as.double(transform$input$n - transform$mean_centred)
  p <- transform$input$p
  k <- length(variances)
  freedom <- max((n - k) * (p - k) - missing, (n - k) * (p - k) / 10)
  noise <- (transform$total_variance - sum(variances)) * ((n + p) / freedom)
  share_above(variances, noise)
}

#' A transform with new values in the gaps, and the centre and scale that follow
#' @param transform List from `add_variances()`.
#' @param gaps List from `cpp_list_gaps()`, with `values`.
#' @param settings List: the arguments of `pca()`.
#' @param engine List from `new_engine()`.
#' @noRd
refill <- function(transform, gaps, settings, engine) {
  input <- transform$input
  input$fill <- gaps
  center <- if (transform$mean_centred) TRUE else transform$center
  scale <- if (isTRUE(settings$scale)) TRUE else transform$scale
  settings["weights"] <- list(transform$weights)
  updated <- add_variances(standardize(input, center, scale, settings, engine))
  updated[c("dropped", "imputation")] <- list(transform$dropped, transform$imputation)
  updated
}

#' Anderson acceleration of the iteration x -> x + step(x)
#'
#' It moves to the mix of recent iterates whose steps cancel best, and starts afresh whenever a step
#' grows.
#' @param depth Whole number: how many iterates to remember.
#' @return A function of the current `x` and `step` that gives the next `x`.
#' @noRd
new_accelerator <- function(depth = 3L) {
  steps <- targets <- list()
  products <- matrix(0, 0L, 0L)
  function(x, step) {
    with_earlier <- vapply(steps, crossprod, 0, step)
    size <- crossprod(step)[[1L]]
    grew <- length(steps) > 0L && size > products[[1L]]
    kept <- seq_len(if (grew) 0L else min(length(steps), depth))
    products <<- rbind(
      c(size, with_earlier[kept]), cbind(with_earlier[kept], products[kept, kept, drop = FALSE])
    )
    steps <<- c(list(step), steps[kept])
    targets <<- c(list(x + step), targets[kept])
    # The mix, summing to 1, that makes the mixed step shortest.
    ridge <- diag(1e-10 * max(products), length(steps))
    mix <- proportions(solve(products + ridge, rep(1, length(steps))))
    result <- mix[[1L]] * targets[[1L]]
    for (i in kept + 1L) result <- result + mix[[i]] * targets[[i]]
    result
  }
}

#' Warn that imputation stopped early
#' @param iterations Whole number.
#' @noRd
warn_not_converged <- function(iterations) {
  warn_prism(
    "convergence", sprintf("`impute = \"lowrank\"` did not converge in %d iterations.", iterations),
    i = "A smaller `k` usually converges sooner."
  )
}
