#' Kernel PCA
#'
#' Principal components in the feature space of a kernel, which can follow curved structure that
#' [pca()] cannot.
#'
#' @section Kernels:
#' * `"rbf"` is `exp(-gamma * |a - b|^2)`. By default `gamma` is one over the square of the median
#'   distance between distinct observations, among at most 300 spread through the data (100 if there
#'   are over 1,000 variables). A larger `gamma` follows finer structure.
#' * `"polynomial"` is `(gamma * a'b + offset)^degree`, with `gamma = 1 / p` by default. It is the
#'   one kernel that depends on the origin: it sees the data as it is if `scale. = FALSE`, and
#'   otherwise centred and scaled.
#' * `"linear"` is `a'b`, and gives the scores of [pca()], signs included, at the same cost.
#' * `"precomputed"` takes the symmetric kernel matrix as `x`, and reads it in place. [predict()]
#'   then takes the kernel between new observations and the fitted ones.
#'
#' The kernel matrix is centred in feature space. With its eigenvalues `lambda` and unit
#' eigenvectors `v`, the scores are `sqrt(lambda) * v` and `sdev` is `sqrt(lambda / (n - 1))`. In
#' `kernlab::kpca()`, `eig` is `lambda / n` and `rotated` is `sqrt(n)` times the scores.
#'
#' A precomputed kernel, or a polynomial with a negative `offset`, may be indefinite. If a negative
#' eigenvalue beyond 1e-6 of the largest is found, there is a warning, and no shares of variance are
#' reported. It is an error if that eigenvalue is among the first `k`. Above 300 observations the
#' search is a short one, and can miss negative eigenvalues that are small beside the positive ones.
#'
#' @section Many observations:
#' An exact fit holds half the kernel matrix, `4 * n^2` bytes, and is refused if that can't fit.
#' `landmarks = m` gives the Nystrom approximation: the PCA of the observations' projections, in
#' feature space, on the flat through `m` of them, drawn with R's random stream. Its time is in step
#' with `n * m`, and beyond the scores it holds about `40 * m^2` bytes. Its `sdev` never exceeds the
#' exact one, and reaches it at `m = n`. The narrower the kernel, the more landmarks it needs.
#'
#' Sparse data stays sparse, but is copied while the kernel is worked out.
#'
#' @section Accuracy:
#' Each eigenvalue is within 1e-8 of its size plus 1e-12 of the total. Those below that have an
#' `sdev` and scores of exactly zero. Large offsets, distant outliers and very wide kernels cost no
#' accuracy. With `"rbf"`, an outlier that moves the mean by 1e8 typical distances is an error.
#'
#' Each component's largest score is positive, except with the linear kernel. The result has the
#' same bits for any `threads`, and only `landmarks` uses R's random stream.
#'
#' @inheritParams pca
#' @param k Whole number: how many leading components to find.
#' @param kernel String: see Kernels.
#' @param gamma Positive number, or `NULL` for the default; for `"rbf"` and `"polynomial"`.
#' @param ... Must be empty.
#' @param degree,offset A whole number and a number, for `"polynomial"`.
#' @param landmarks Whole number of observations for the Nystrom approximation, such as 1000, or
#'   `NULL` for an exact fit; for `"rbf"` and `"polynomial"`.
#' @param scale. `TRUE` to divide each variable by its standard deviation, `FALSE` not to, or a
#'   numeric vector of divisors.
#' @param na.action Function, or its name: what to do with observations that have missing values.
#'   [stats::na.omit()] leaves them out; [stats::na.exclude()] also keeps their rows in the result,
#'   as `NA`.
#' @return A plain list of class `"prism_kernel_pca"`:
#' \describe{
#'   \item{`x`, `sdev`}{The scores, with columns `PC1`, `PC2` and so on, and their standard
#'     deviations.}
#'   \item{`total_variance`}{The variance in feature space, or `NA` if the kernel is indefinite.
#'     With `landmarks` it is a close estimate of the exact kernel's.}
#'   \item{`kernel`}{Its `name`, and the `gamma`, `degree` and `offset` that apply.}
#'   \item{`basis`, `coefficients`, `offsets`}{What [predict()] needs. With `"rbf"` and
#'     `"polynomial"`, `basis` holds the landmarks or, for an exact fit, all the data.}
#'   \item{`landmarks`}{Their positions in the data, if any.}
#'   \item{`solver`}{The `method` that ran, and `next_sdev`.}
#'   \item{`center`, `center_remainder`, `scale`, `variable_variance`, `n`, `observations`,
#'     `dropped`, `na.action`, `call`}{As for [pca()].}
#' }
#' @references Schoelkopf, Smola and Mueller (1998), Nonlinear component analysis as a kernel
#'   eigenvalue problem. Williams and Seeger (2001), Using the Nystrom method to speed up kernel
#'   machines.
#' @seealso [predict.prism_kernel_pca()], [plot.prism_kernel_pca()]
#' @examples
#' ring <- rep(c("inner", "outer"), each = 150)
#' angle <- runif(300, 0, 2 * pi)
#' rings <- ifelse(ring == "inner", 0.3, 1) * cbind(cos(angle), sin(angle)) + rnorm(600, sd = 0.04)
#' fit <- kernel_pca(rings, k = 2, gamma = 3)
#' fit
#' plot(fit, colour = ring)
#'
#' kernel_pca(rings, k = 2, gamma = 3, landmarks = 50)
#' kernel_pca(iris[1:4], k = 3, kernel = "polynomial", degree = 2, scale. = TRUE)
#' @export
kernel_pca <- function(x, k = 2L, kernel = c("rbf", "polynomial", "linear", "precomputed"),
                       gamma = NULL, scale. = FALSE, ..., degree = 3L, offset = 1,
                       landmarks = NULL, observations = c("rows", "columns"),
                       constant = c("error", "drop"), na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(x)) abort_prism("argument", "Supply the data, `x`.")
  name <- match_choice(kernel, c("rbf", "polynomial", "linear", "precomputed"), "kernel")
  check_kernel_takes(name, c(
    gamma = !is.null(gamma), degree = !missing(degree), offset = !missing(offset),
    landmarks = !is.null(landmarks), scale. = !isFALSE(scale.), na.action = !missing(na.action)
  ))
  check_kernel_values(gamma, degree, offset, landmarks)
  settings <- reading_settings(TRUE, scale., observations, constant, na.action)
  if (name == "precomputed" && inherits(x, "dist")) {
    abort_prism("type", "`x` must be a kernel matrix, not distances.",
                i = "For classical scaling, use `-as.matrix(x)^2 / 2`.")
  }
  input <- as_input(x, "x", settings$observations == "columns")
  engine <- new_engine(threads, (input$p + 100) * input$n * min(input$n, landmarks))
  transform <- if (name == "precomputed") {
    kernel_matrix_transform(input, settings, engine)
  } else {
    fit_transform(input, settings, engine)
  }
  if (name == "rbf") check_not_swamped(transform, 1e8)
  input <- transform$input
  check_count(k, "k", 1L, input$n)
  kernel <- list(name = name)
  if (name == "linear") {
    core <- linear_components(transform, k, settings, engine)
  } else {
    if (!is.null(landmarks)) landmarks <- draw_landmarks(landmarks, input$n, k)
    check_kernel_memory(input$n, k, name, landmarks)
    if (name != "precomputed") {
      kernel <- new_similarity(name, gamma, degree, offset, transform, engine)
    }
    core <- kernel_components(transform, kernel, k, landmarks, engine)
  }
  fields <- list(
    sdev = core$sdev[seq_len(k)], total_variance = core$total_variance, kernel = kernel,
    basis = core$basis, coefficients = core$coefficients, offsets = core$offsets,
    landmarks = data_positions(landmarks, as.vector(input$omitted)),
    solver = list(method = core$method, next_sdev = core$sdev[[k + 1L]]),
    call = without_data(match.call(), quote(kernel_pca))
  )
  new_mapping(core$scores, fields, transform, settings, "prism_kernel_pca")
}

#' Components under any kernel but the linear one
#' @param transform List from `fit_transform()`.
#' @param kernel List from `new_similarity()`, or with only the `name` `"precomputed"`.
#' @param k Whole number.
#' @param landmarks Integer vector or `NULL`.
#' @param engine List from `new_engine()`.
#' @return List: `k + 1` values of `sdev`, the `scores`, and other parts of the fit.
#' @noRd
kernel_components <- function(transform, kernel, k, landmarks, engine) {
  input <- transform$input
  basis <- if (kernel$name != "precomputed") {
    plain_observations(if (is.null(landmarks)) input else subset_input(input, landmarks))
  }
  names <- paste0("PC", seq_len(k))
  core <- cpp_kernel_pca(input, if (!is.null(landmarks)) as_input(basis), transform, kernel, names,
                         memory_limit(), engine)
  if (is.null(core)) {
    abort_prism(
      "range", "The kernel's values are too large for a double.",
      i = "Use `scale. = TRUE`, or a smaller `gamma` or `degree`."
    )
  }
  values <- drop(core$values)
  definite <- check_definite(values[seq_len(k)], core$lowest)
  list(
    sdev = sqrt(pmax(values, 0) / (input$n - 1)), scores = core$scores, basis = basis,
    total_variance = if (definite) max(core$total, 0) / (input$n - 1) else NA_real_,
    coefficients = `colnames<-`(core$coefficients, names), offsets = drop(core$offsets),
    method = core$method
  )
}

#' Likewise under the linear kernel, whose features are the variables
#' @inheritParams kernel_components
#' @param settings List from `reading_settings()`.
#' @noRd
linear_components <- function(transform, k, settings, engine) {
  input <- transform$input
  check_result_size(max(input$n, input$p), k)
  fit <- leading_fit(transform, k, settings, engine)
  varying <- seq_len(varying_count(fit))
  padded <- function(part) {
    result <- matrix(0, nrow(part), k, dimnames = list(rownames(part), paste0("PC", seq_len(k))))
    result[, varying] <- part[, varying]
    result
  }
  sdev <- c(fit$sdev, max(fit$solver$next_sdev, 0, na.rm = TRUE))
  list(
    sdev = c(resolved_sdev(fit, sdev), double(k - ncol(fit$x))), scores = padded(fit$x),
    total_variance = fit$total_variance, coefficients = padded(fit$rotation), offsets = double(k),
    method = fit$solver$method
  )
}

#' An input's observations as the rows of a matrix, which is sparse if the input is
#' @param input An input.
#' @noRd
plain_observations <- function(input) {
  values <- input$values
  if (input$sparse) return(if (input$transposed) Matrix::t(values) else values)
  # A matrix is shared with the caller. Columns are copied, since data.table changes them in place.
  whole <- !input$transposed && is.null(input$observations) && is.null(input$variables)
  if (whole && is.matrix(values) && !is.object(values)) values else input_matrix(input)
}
