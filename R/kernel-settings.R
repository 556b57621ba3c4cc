# The kernel of `kernel_pca()`: its arguments, defaults and refusals.

#' Refuse arguments that mean nothing for a kernel
#' @param name String: the kernel.
#' @param given Named logical vector: whether each argument was given.
#' @noRd
check_kernel_takes <- function(name, given) {
  takes <- switch(name,
    rbf = c("gamma", "landmarks", "scale.", "na.action"),
    polynomial = names(given),
    linear = c("scale.", "na.action")
  )
  unused <- setdiff(names(given)[given], takes)
  if (length(unused) == 0L) return(invisible())
  abort_prism("argument", sprintf(
    "Can't use %s with `kernel = \"%s\"`.", enumerate(backticks(unused), "or"), name
  ))
}

#' Check the numbers that define a kernel
#' @param gamma,degree,offset,landmarks Any objects.
#' @noRd
check_kernel_values <- function(gamma, degree, offset, landmarks) {
  if (!is.null(gamma) && !(is_number(gamma) && gamma > 0)) {
    abort_argument("gamma", "a positive number", gamma)
  }
  check_count(degree, "degree", 1L, 100L)
  if (!is_number(offset)) abort_argument("offset", "a number", offset)
  if (!is.null(landmarks)) check_count(landmarks, "landmarks", 2L)
}

#' An rbf or polynomial kernel, with what the core needs to evaluate it (see similarity.h)
#' @param name String.
#' @inheritParams kernel_pca
#' @param transform List from `fit_transform()`.
#' @param engine List from `new_engine()`.
#' @noRd
new_similarity <- function(name, gamma, degree, offset, transform, engine) {
  if (name == "rbf") {
    if (is.null(gamma)) gamma <- median_gamma(transform, engine)
    return(list(name = name, gamma = gamma, less = as.double(gamma * transform$total_variance < 1)))
  }
  p <- transform$input$p
  if (is.null(gamma)) gamma <- 1 / p
  origin <- if (isFALSE(transform$scale)) sqrt(gamma) * unname(transform$center) else double(p)
  list(name = name, gamma = gamma, degree = as.integer(degree), offset = offset, origin = origin)
}

#' One over the squared median distance between distinct observations
#' @inheritParams new_similarity
#' @noRd
median_gamma <- function(transform, engine) {
  input <- transform$input
  rows <- spread_positions(input$n, if (input$p > 1000L) 100L else 300L)
  distances <- distances_among(input, rows, transform, engine)
  distances <- distances[distances > 0]
  if (length(distances) > 0L) return(stats::median(distances)^-2)
  # The sample is all one point. The mean squared distance is twice the variance.
  if (transform$total_variance > 0) 0.5 / transform$total_variance else 1
}

#' Draw the positions of the landmarks
#' @param landmarks,n,k Whole numbers.
#' @noRd
draw_landmarks <- function(landmarks, n, k) {
  if (landmarks >= n) return(seq_len(n))
  if (landmarks <= k) {
    abort_argument("landmarks", sprintf("more than `k`, which is %d", k), landmarks)
  }
  sort(sample.int(n, landmarks))
}

#' Refuse a fit that can't be held in memory
#' @param n,k Whole numbers.
#' @param name String: the kernel.
#' @param landmarks Integer vector or `NULL`.
#' @noRd
check_kernel_memory <- function(n, k, name, landmarks) {
  what <- paste("kernel PCA of", count_of(n, "observation"))
  if (!is.null(landmarks)) {
    check_memory(
      5 * length(landmarks)^2 + 2 * k * n,
      sprintf("A %s with %s", what, count_of(length(landmarks), "landmark")),
      "Use fewer `landmarks`, or a smaller `k`."
    )
  } else if (name == "precomputed") {
    check_memory((5 * k + 200) * n, paste("A", what), "Use a smaller `k`.")
  } else {
    check_memory(
      (n / 2 + 5 * k + 300) * n, paste("An exact", what),
      "Use the Nystrom approximation, as in `landmarks = 1000`."
    )
  }
}

#' Whether a kernel has no negative eigenvalue to speak of; if it has, warn or stop
#' @param values Numeric vector: the eigenvalues that are kept.
#' @param lowest Number: the smallest that was found.
#' @noRd
check_definite <- function(values, lowest) {
  # This allows for a kernel that was stored in single precision.
  bar <- -1e-6 * max(values[[1L]], 0)
  if (min(lowest, values) >= bar) return(TRUE)
  headline <- "The kernel is indefinite (not positive semi-definite)."
  advice <- "A distance matrix `d` is not a kernel, but `-d^2 / 2` is if `d` is Euclidean."
  positive <- sum(values > 0)
  if (positive == 0L) {
    abort_prism("indefinite", headline, x = "Once centred, it has no positive eigenvalue.",
                i = advice)
  }
  if (min(values) < bar) {
    abort_prism(
      "indefinite", headline,
      x = sprintf("PC%d would have a negative variance.", which.max(values < bar)),
      i = sprintf("Use `k = %d` or less.", positive)
    )
  }
  warn_prism(
    "indefinite", headline,
    x = sprintf("Once centred, it has a negative eigenvalue at least %s times its largest.",
                format(-lowest / values[[1L]], digits = 2L)),
    i = "The components are those of its positive part, and have no shares of variance."
  )
  FALSE
}

#' Check a precomputed kernel matrix, and centre its columns
#' @param input An input.
#' @param settings List from `reading_settings()`.
#' @param engine List from `new_engine()`.
#' @noRd
kernel_matrix_transform <- function(input, settings, engine) {
  if (input$n != input$p) {
    abort_prism("shape", sprintf(
      "A precomputed kernel must be square, but `x` is %s.",
      paste(format_count(c(input$n, input$p)[1L + xor(input$transposed, c(FALSE, TRUE))]),
            collapse = " x ")
    ))
  }
  transform <- withCallingHandlers(
    fit_transform(input, settings, engine),
    prismpca_error_missing = function(error) {
      abort_prism(
        "missing",
        sprintf("The kernel matrix `x` has a missing value in %s.",
                name_cell(input, survey_gaps(input, engine)$first_missing)),
        i = "Remove both the row and the column of an observation that has no kernel values."
      )
    }
  )
  check_kernel_symmetric(transform, engine)
  transform
}

#' Require a kernel matrix to be symmetric, by comparing `x v` with `t(x) v`, which needs no copy
#' @inheritParams new_similarity
#' @noRd
check_kernel_symmetric <- function(transform, engine) {
  input <- transform$input
  flipped <- replace(input, "transposed", list(!input$transposed))
  none <- list(center = NULL, center_remainder = NULL, scale = NULL, spread = NULL, weights = NULL)
  v <- matrix(2 + sin(seq_len(input$n)^2)) * (-1)^seq_len(input$n)
  image <- function(input) cpp_project(input, none, v, FALSE, engine)$scores
  gap <- abs(image(input) - image(flipped))
  allowed <- 1e-6 * max(transform$spread) + 1e-14 * input$n * max(abs(transform$center))
  if (max(gap) <= allowed * sqrt(input$n)) return(invisible())
  row <- which.max(gap)
  across <- input_matrix(subset_input(input, observations = row))
  down <- input_matrix(subset_input(input, variables = row))
  abort_prism(
    "argument",
    sprintf("A precomputed kernel must be symmetric, but `x` differs from its transpose in %s.",
            name_cell(input, c(row, which.max(abs(c(across) - c(down)))))),
    i = "If the difference is only rounding, use `(x + t(x)) / 2`."
  )
}
