# Components from a covariance matrix in place of data.

#' Fit principal components to `covmat`
#' @param covmat Any object.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_covmat <- function(covmat, settings) {
  check_covmat_settings(settings)
  known <- if (is.list(covmat) && !is.data.frame(covmat)) covmat else list(cov = covmat)
  input <- covmat_input(known[["cov"]])
  matrix <- symmetric_values(input)
  input$n <- if (is_number(known[["n.obs"]])) known[["n.obs"]] else NA_integer_
  transform <- list(
    input = input, center = covmat_center(known[["center"]], settings$center, input),
    spread = sqrt(diag(matrix)), scale = settings$scale
  )
  if (isTRUE(settings$scale)) {
    transform$scale <- transform$spread
    transform <- treat_constants(transform, settings$constant)
    kept <- transform$input$variables
    if (!is.null(kept)) matrix <- matrix[kept, kept, drop = FALSE]
  } else if (!isFALSE(settings$scale)) {
    transform$scale <- per_variable(settings$scale, "scale.", input, nonzero = TRUE)
  }
  transform <- add_variances(transform)
  p <- nrow(matrix)
  if (is.double(transform$scale)) {
    matrix <- matrix / transform$scale / rep(transform$scale, each = p)
  }

  wanted <- wanted_components(settings, p)
  eigen <- cpp_eigen(matrix, wanted, new_engine(settings$threads, 3 * p^3))
  if (eigen$values[[p]] < -1e-10 * eigen$values[[1L]]) {
    abort_prism(
      "covmat",
      sprintf("`covmat` must be positive semi-definite, but it has the negative eigenvalue %.3g.",
              eigen$values[[p]]),
      i = "Rounding or pairwise deletion can cause this; `Matrix::nearPD()` mends it."
    )
  }
  core <- list(
    sdev = sqrt(pmax(eigen$values, 0)), rotation = eigen$vectors, method = "eigen", passes = 0L,
    residual = NA_real_
  )
  fit <- new_fit(core, transform, wanted, settings)
  fit$covmat <- list(center_known = !isFALSE(transform$center) || isFALSE(settings$center))
  fit
}

#' Refuse the arguments that have no meaning without data
#' @param settings List: the arguments of `pca()`.
#' @noRd
check_covmat_settings <- function(settings) {
  needs_data <- c(
    weights = !is.null(settings$weights), denominator = settings$denominator != "n-1",
    impute = settings$impute != "none", method = !settings$method %in% c("auto", "eigen")
  )
  if (any(needs_data)) {
    name <- names(which(needs_data))[[1L]]
    abort_prism(
      "argument", sprintf("This `%s` needs the data, and can't be used with `covmat`.", name),
      i = "`covmat` is decomposed as it is."
    )
  }
}

#' Describe `covmat`, which must be square
#' @param matrix Any object.
#' @noRd
covmat_input <- function(matrix) {
  if (is.null(matrix)) {
    abort_prism("covmat", "A list in `covmat` must have a `cov` element, as from `cov.wt()`.")
  }
  input <- as_input(matrix, "covmat")
  check_not_empty(input)
  if (input$n != input$p) {
    abort_prism(
      "covmat", sprintf("`covmat` must be square, not %d x %d.", input$n, input$p),
      i = "Pass data as `x`."
    )
  }
  if (is.null(input$variable_names)) input["variable_names"] <- list(input$observation_names)
  input
}

#' The values of `covmat`, which must be finite and symmetric with no negative variance
#' @param input An input.
#' @noRd
symmetric_values <- function(input) {
  check_memory(8 * input$p^2, "Decomposing `covmat`", "Pass the data, and use `k`.")
  matrix <- input_matrix(input)
  dimnames(matrix) <- list(input$variable_names, input$variable_names)
  refuse_first <- function(wrong, problem) {
    if (!any(wrong)) return(invisible())
    cell <- name_cell(input, arrayInd(which.max(wrong), dim(matrix)))
    abort_prism("covmat", sprintf("`covmat` %s in %s.", problem, cell))
  }
  refuse_first(!is.finite(matrix), "has a missing or infinite value")
  refuse_first(diag(diag(matrix) < 0, input$p), "has a negative variance")
  spread <- sqrt(diag(matrix))
  refuse_first(abs(matrix - t(matrix)) > 1e-8 * outer(spread, spread), "is not symmetric")
  matrix
}

#' The centre of a fit to `covmat`, or `FALSE` if there is none
#' @param listed The `center` of a `cov.wt()` list, or `NULL`.
#' @param center The user's `center`.
#' @param input An input.
#' @noRd
covmat_center <- function(listed, center, input) {
  if (!is_flag(center)) return(per_variable(center, "center", input))
  if (!center || is.null(listed)) return(FALSE)
  # cov.wt(center = FALSE) records a single 0.
  per_variable(if (identical(listed, 0)) double(input$p) else listed, "covmat$center", input)
}
