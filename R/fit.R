# Fitting components to data, and the object that results.

#' Fit principal components to whatever `pca()` was given
#' @param input From `as_data()`, or `NULL` if there is a `covmat`.
#' @param covmat Any object, or `NULL`.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_components <- function(input, covmat, settings) {
  if (is.null(input)) {
    fit_covmat(covmat, settings)
  } else if (!is.object(input)) {
    fit_data(input, settings)
  } else if (inherits(input, "moments_source")) {
    fit_moments(input, settings)
  } else {
    fit_source(input, settings)
  }
}

#' Fit principal components to an input
#' @param input An input.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_data <- function(input, settings) {
  check_not_empty(input)
  wanted <- wanted_components(settings, min(input$n, input$p))
  check_fit_memory(input, wanted, settings)
  engine <- new_engine(settings$threads, (3 * min(input$n, input$p) + 32) * input$n * input$p)
  transform <- fit_transform(input, settings, engine)
  if (transform$input$n < input$n || transform$input$p < input$p) {
    input <- transform$input
    wanted <- wanted_components(settings, min(input$n, input$p))
  }

  if (settings$impute == "lowrank" && !is.null(transform$input$fill)) {
    transform <- complete_low_rank(transform, wanted, settings, engine)
  }
  core <- cpp_pca(transform$input, transform, wanted, settings$method, settings$retx, engine)
  if (!is.null(input$omitted) && settings$retx) {
    core$scores <- stats::napredict(input$omitted, core$scores)
    core$residuals <- stats::napredict(input$omitted, core$residuals)
  }
  # Finding the means was a pass too.
  core$passes <- sum(core$passes, 1L, transform$passes)
  new_fit(core, transform, wanted, settings)
}

#' The transform of a fit, with its variances and without any constants that it drops
#' @param input An input or a source.
#' @param settings List: the arguments of `pca()`.
#' @param engine List from `new_engine()`.
#' @noRd
fit_transform <- function(input, settings, engine) {
  transform <- standardize(input, settings$center, settings$scale, settings, engine)
  check_enough_observations(transform, settings$denominator)
  if (isTRUE(settings$scale)) transform <- treat_constants(transform, settings$constant)
  add_variances(transform)
}

#' Assemble a fit
#' @param core List: `sdev`, `rotation`, any `scores` and `residuals`, and how they were found.
#' @param transform List from `add_variances()`.
#' @param wanted List from `wanted_components()`.
#' @param settings List: the arguments of `pca()`.
#' @noRd
new_fit <- function(core, transform, wanted, settings) {
  kept <- dim(core$rotation)[[2L]]
  fit <- list(
    sdev = if (wanted$whole_spectrum) core$sdev else core$sdev[seq_len(kept)],
    rotation = core$rotation, center = transform$center, scale = transform$scale,
    x = if (settings$retx) core$scores,
    total_variance = transform$total_variance, variable_variance = transform$variances,
    n = transform$input$n, denominator = settings$denominator, weights = transform$weights,
    observations = settings$observations, residual_ss = core$residuals,
    center_remainder = transform$center_remainder, variable_mean = transform[["mean"]],
    dropped = transform$dropped, na.action = transform$input[["omitted"]],
    incomplete = transform$input$incomplete,
    impute = settings$impute, imputation = transform$imputation,
    solver = list(
      method = core$method, passes = core$passes, residual = core$residual,
      next_sdev = core$sdev[kept + 1L]
    )
  )
  present <- lengths(fit, use.names = FALSE) > 0L
  # `tol` can leave `rotation` and `x` with no columns.
  present[c(2L, 5L)] <- c(TRUE, !is.null(fit[[5L]]))
  fit <- fit[present]
  class(fit) <- c("prism_pca", "prcomp")
  fit
}

#' Check the arguments that say how many components to keep
#' @param settings List: the arguments of `pca()`.
#' @param available Whole number: the shorter side of the data.
#' @return List: the core's request.
#' @noRd
wanted_components <- function(settings, available) {
  size <- settings$size
  wanted <- list(
    most = available, share = NA_real_, tolerance = NA_real_,
    whole_spectrum = settings$method != "krylov", memory = Inf
  )
  if (is.null(size$k) + is.null(size$rank) + is.null(size$variance) < 2L) {
    abort_prism("argument", "Use only one of `k`, `rank.` and `variance`.")
  }
  if (!is.null(size$k)) {
    check_count(size$k, "k", 1L, available, i = advice_on_k(size$k, available))
    wanted$most <- size$k
  } else if (!is.null(size$variance)) {
    if (!is_number(size$variance) || size$variance <= 0 || size$variance > 1) {
      abort_argument("variance", "a share above 0 and up to 1, such as 0.9", size$variance)
    }
    wanted$share <- size$variance
  } else if (!is.null(size$rank)) {
    if (!is_number(size$rank) || size$rank < 1) abort_argument("rank.", "at least 1", size$rank)
    wanted$most <- min(trunc(size$rank), available)
  }
  if (!is.null(size$tol)) wanted$tolerance <- check_tolerance(size$tol)
  if (available > 500L && !(is.null(size$k) && is.null(size$variance))) {
    wanted$whole_spectrum <- FALSE
    wanted$memory <- memory_limit()
  }
  wanted
}

#' Check `tol` and return it
#' @param tol Any object.
#' @noRd
check_tolerance <- function(tol) {
  if (is_number(tol) && tol >= 0 && tol < 1) return(tol)
  abort_argument("tol", "a number from 0 up to, but not including, 1", tol)
}

#' A hint for a `k` that is not valid
#' @param k Any object.
#' @param available Whole number.
#' @noRd
advice_on_k <- function(k, available) {
  if (is.logical(k)) {
    "The second argument of `pca()` is `k`. Give `retx` by name."
  } else if (inherits(k, "formula")) {
    "To give a formula after the data, name it: `formula = ~ a + b`."
  } else if (is.character(k)) {
    "To have it chosen, use `k = \"auto\"`."
  } else if (is_number(k) && k > available) {
    sprintf("The shorter side of the data, less anything dropped, allows %s.",
            count_of(available, "component"))
  } else if (is_number(k) && k > 0 && k < 1) {
    "For a share of the variance, use `variance`."
  }
}

#' Refuse a fit that can't be held in memory
#' @param input An input.
#' @param wanted List from `wanted_components()`.
#' @param settings List: the arguments of `pca()`.
#' @noRd
check_fit_memory <- function(input, wanted, settings) {
  kept <- if (is.na(wanted$share) && is.na(wanted$tolerance)) as.double(wanted$most) else 1
  result <- kept * input$p + kept * input$n * settings$retx
  # The solver works on the shorter side, or on the one that a source's blocks hold whole.
  shorter <- switch(c(input$splits, "")[[1L]],
    observations = input$p, variables = input$n, min(input$n, input$p)
  )
  direct <- wanted$whole_spectrum || settings$method %in% c("svd", "eigen")
  # A direct method holds about four square matrices; Krylov holds its basis.
  work <- if (direct) 4 * shorter^2 else shorter * min(3 * kept + 200, 4 * shorter)
  check_memory(
    result + work,
    sprintf("A PCA of %s x %s data", format_count(input$n), format_count(input$p)),
    if (direct && !wanted$whole_spectrum) {
      "Use `method = \"auto\"`."
    } else {
      c("Ask for fewer components with `k`, or for no scores with `retx = FALSE`.",
        if (is.object(input)) "`predict(fit, x, path = )` writes scores to disk.")
    }
  )
}

#' Drop or refuse constant variables before scaling
#' @param transform List from `standardize()`.
#' @param constant String: `"error"` or `"drop"`.
#' @noRd
treat_constants <- function(transform, constant) {
  if (constant == "drop" && min(transform$spread) == 0 && max(transform$spread) > 0) {
    dropped <- which(transform$spread == 0)
    values <- if (isFALSE(transform$center)) double(length(dropped)) else transform$center[dropped]
    transform$dropped <- list(position = dropped, value = values)
    transform$input <- subset_input(transform$input, variables = which(transform$spread > 0))
    for (field in c("center", "center_remainder", "mean", "scale", "spread")) {
      if (is.double(transform[[field]])) transform[[field]] <- transform[[field]][-dropped]
    }
  }
  check_scalable(transform, if (constant == "drop") {
    "Every variable is constant, so none would be left."
  } else {
    "Use `constant = \"drop\"` to leave out what is constant, or use `scale. = FALSE`."
  })
  transform
}

#' Add the variances after scaling, and their total
#' @param transform List from `standardize()`.
#' @noRd
add_variances <- function(transform) {
  spread <- if (is.double(transform$scale)) transform$spread / transform$scale else transform$spread
  transform$variances <- spread^2
  total <- sum(transform$variances)
  if (total == Inf) abort_range(transform$input, which.max(abs(spread)), "large")
  if (total < .Machine$double.xmin && any(spread != 0)) {
    abort_range(transform$input, which.max(abs(spread)), "small")
  }
  transform$total_variance <- total
  transform
}
