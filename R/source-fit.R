# Fitting a source. The core's solvers run as they do in memory, and ask `source_product()` for each
# product with the data.

#' Fit principal components to a source
#' @param source A source.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_source <- function(source, settings) {
  check_not_empty(source)
  reason <- needs_whole(settings)
  if (!is.null(reason)) return(fit_data(read_whole(source, reason), settings))
  if (!source$ordered) settings$retx <- FALSE
  source <- arrange_for_fit(source, settings)
  # The rows of a wide table take less memory than its cross-product.
  if (source$splits == "observations" && source$p > 1000L && isTRUE(source$n <= source$p)) {
    return(fit_data(read_whole(source), settings))
  }
  engine <- new_engine(settings$threads, Inf, entry_frame())
  transform <- fit_transform(source, settings, engine)
  source <- transform$input
  if (!is.null(transform$dropped)) source <- cut_into_parts(source)
  wanted <- wanted_components(settings, min(source$n, source$p))
  check_fit_memory(source, wanted, settings)
  by_rows <- source$splits == "observations"
  core <- cpp_pca(source, transform, wanted, settings$method, settings$retx && !by_rows, engine)
  if (settings$retx) {
    core[c("scores", "residuals")] <- if (by_rows) {
      fitted_projection(new_fit(core, transform, wanted, replace(settings, "retx", FALSE)), source)
    } else {
      pad_omitted(core[c("scores", "residuals")], source)
    }
  }
  core$passes <- source$state$passes
  new_fit(core, transform, wanted, settings)
}

#' A source with the blocks that suit a fit, which is refused if it is known to be too large
#' @inheritParams fit_source
#' @noRd
arrange_for_fit <- function(source, settings) {
  shorter <- min(source$n, source$p, na.rm = TRUE)
  wanted <- wanted_components(settings, shorter)
  direct <- wanted$whole_spectrum || settings$method %in% c("svd", "eigen")
  # Up to this order, the cross-product takes no longer than two more passes would.
  early <- settings$method %in% c("auto", "eigen") && (direct || shorter <= 1000L)
  splits <- if (direct || early) "longer" else "cheap"
  source <- prepare_source(source, splits, early, settings, square = direct || early)
  if (is.na(source$n) && source$p > 1000L) source <- arrange_blocks(source, splits, direct, TRUE)
  check_not_empty(source)
  shape <- if (is.na(source$n)) replace(source, "n", source$p) else source
  check_fit_memory(shape, wanted, settings)
  source
}

#' A product with a source, as a list of matrices
#' @param source A source.
#' @param transform List from `standardize()` or `fitted_transform()`.
#' @param request List: see src/glue_source.cpp.
#' @noRd
source_product <- function(source, transform, request) {
  product <- request$product
  if (product == "gram" && !is.null(transform$moments$crossproduct)) {
    scale <- if (isFALSE(transform$scale)) 1 else transform$scale
    return(list(scaled_covariance(transform, scale / request$unit) * transform$divisor))
  }
  if (request$unit == 1 && !is.null(source$state$ahead[[product]])) {
    return(source$state$ahead[product])
  }
  by_side <- list(
    observations = list(weights = if (request$weighted) {
      if (is.null(source$row_weights)) transform$weights else source$row_weights
    }),
    variables = c(transform[c("center", "center_remainder", "scale", "spread")], source["fill"])
  )
  by_side[[request$side]]$vectors <- request$vectors
  request$vectors <- NULL
  merge <- if (product == "triangle") {
    merge_triangles
  } else if (product == "times" && request$side != source$splits) {
    stack_each
  } else {
    add_each
  }
  args <- c(request, source$reading, complete = isTRUE(source$complete))
  job <- new_job("Multiplying", block_product, merge, args, by_side$observations, by_side$variables)
  result <- run_pass(source, job)
  if (isTRUE(source$complete) && !all(is.finite(result[[1L]]))) {
    abort_prism("read", sprintf("The values of `%s` changed while it was read.", source$argument))
  }
  result
}

#' One block's share of a product
#' @inheritParams input_moments
#' @noRd
block_product <- function(input, args, engine) {
  if (isTRUE(args$omits)) {
    input <- usable_observations(input, args$action, args$impute, engine)
    if (!is.null(input$omitted)) args["weights"] <- list(args$weights[-input$omitted])
    if (input$n == 0L) return(NULL)
  }
  input[c("complete", "fill")] <- args[c("complete", "fill")]
  cpp_block_product(input, args, args, engine)
}

#' Merge two lists of matrices, either of which may be empty
#' @param a,b Lists or `NULL`.
#' @param merge Function of two matrices.
#' @noRd
merge_each <- function(a, b, merge) if (is.null(a)) b else if (is.null(b)) a else Map(merge, a, b)

#' @rdname merge_each
#' @noRd
add_each <- function(a, b) merge_each(a, b, `+`)

#' @rdname merge_each
#' @noRd
stack_each <- function(a, b) merge_each(a, b, rbind)

#' @rdname merge_each
#' @noRd
merge_triangles <- function(a, b) {
  request <- list(product = "triangle", side = "variables", unit = 1)
  merge_each(a, b, function(upper, lower) {
    stacked <- as_input(rbind(upper, lower))
    cpp_block_product(stacked, no_transform(), request, new_engine(1L))[[1L]]
  })
}
