# Fitting a source. The core's solvers run as they do in memory, and ask `source_product()` for each
# product with the data.

#' Fit principal components to a source
#' @param source A source.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_source <- function(source, settings) {
  check_not_empty(source)
  reason <- needs_whole(settings)
  if (!is.null(reason)) return(fit_whole(source, settings, reason))
  if (!source$ordered) settings$retx <- FALSE
  source <- arrange_for_fit(source, settings)
  if (is_wide_table(source)) return(fit_whole(source, settings))
  engine <- new_engine(settings$threads, Inf, entry_frame())
  transform <- fit_transform(source, settings, engine)
  source <- without_dropped(transform$input, source, transform$dropped$position)
  wanted <- wanted_components(settings, min(source$n, source$p))
  check_fit_memory(source, wanted, settings)
  by_rows <- source$splits == "observations"
  core <- cpp_pca(source, transform, wanted, settings$method, settings$retx && !by_rows, engine)
  if (settings$retx) {
    core[c("scores", "residuals")] <- if (by_rows) {
      fitted_projection(source, transform, core$rotation)
    } else {
      pad_omitted(core[c("scores", "residuals")], source)
    }
  }
  core$passes <- source$state$passes
  new_fit(core, transform, wanted, settings)
}

#' Fit a source by reading it into memory
#' @inheritParams fit_source
#' @param ... The `reason`, for `read_whole()`.
#' @noRd
fit_whole <- function(source, settings, ...) {
  fit <- fit_data(read_whole(source, ...), settings)
  fit$solver$passes <- source$state$passes
  fit
}

#' Whether a table's rows fit in memory, and take less of it than a large cross-product would
#' @param source A source.
#' @noRd
is_wide_table <- function(source) {
  inherits(source, "arrow_source") && source$p > 100L && isTRUE(source$n > 0) &&
    source$n <= source$p && 16 * source$n * source$p <= memory_limit()
}

#' A source that is ready to be read without its constant variables
#'
#' Blocks of observations are still read with them, since a gap in one can leave its row out.
#' @param source The source without them.
#' @param before The source with them.
#' @param dropped Integer vector or `NULL`: their positions.
#' @noRd
without_dropped <- function(source, before, dropped) {
  if (is.null(dropped)) return(source)
  if (source$splits == "variables") return(cut_into_parts(source))
  source$reading$dropped <- dropped
  source$undropped <- unclass(before)[c("p", "variables", "variable_names")]
  source
}

#' A source with the blocks that suit a fit, which is refused if it is known to be too large
#' @inheritParams fit_source
#' @noRd
arrange_for_fit <- function(source, settings) {
  shorter <- min(source$n, source$p, na.rm = TRUE)
  wanted <- wanted_components(settings, shorter)
  # A table can only be cut into rows.
  order <- if (inherits(source, "matrix_source")) shorter else source$p
  direct <- wanted$whole_spectrum || settings$method %in% c("svd", "eigen")
  # Up to this order, the cross-product takes no longer than two more passes would.
  early <- settings$method %in% c("auto", "eigen") && (direct || order <= 1000L)
  splits <- if (direct || early) "longer" else "cheap"
  source <- prepare_source(source, splits, early, settings, square = direct || early)
  if (is.na(source$n) && source$p > 1000L) source <- arrange_blocks(source, splits, direct, TRUE)
  check_not_empty(source)
  shape <- if (is.na(source$n)) replace(source, "n", source$p) else source
  if (!is_wide_table(source)) check_fit_memory(shape, wanted, settings)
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
  job <- transform_job("Multiplying", block_product, source, transform, request$weighted)
  job[[request$side]]$vectors <- request$vectors
  request$vectors <- NULL
  job$args <- c(job$args, request)
  job$merge <- if (product == "triangle") {
    merge_triangles
  } else if (product == "times" && request$side != source$splits) {
    stack_each
  } else {
    add_each
  }
  result <- run_pass(as_read(source), job)
  if (isTRUE(source$complete) && !all(is.finite(result[[1L]]))) abort_changed(source$argument)
  result
}

#' A job whose step gets its block's share of a transform, for `transformed_block()`
#' @inheritParams new_job
#' @inheritParams source_product
#' @param weighted `TRUE` or `FALSE`.
#' @noRd
transform_job <- function(stage, step, source, transform, weighted = FALSE) {
  weights <- if (is.null(source$row_weights)) transform$weights else source$row_weights
  new_job(
    stage, step, NULL, c(source$reading, complete = isTRUE(source$complete)),
    list(weights = if (weighted) weights),
    c(transform[c("center", "center_remainder", "scale", "spread")], source["fill"])
  )
}

#' A source with the variables that its blocks are read with
#' @param source A source.
#' @noRd
as_read <- function(source) replace(source, names(source$undropped), source$undropped)

#' A block with only the observations and variables that a fit uses, and with its gaps filled
#' @inheritParams input_moments
#' @noRd
transformed_block <- function(input, args, engine) {
  if (isTRUE(args$omits)) input <- usable_observations(input, args$action, args$impute, engine)
  if (!is.null(args$dropped)) {
    input <- subset_input(input, variables = seq_len(input$p)[-args$dropped])
  }
  replace(input, c("complete", "fill"), args[c("complete", "fill")])
}

#' One block's share of a product
#' @inheritParams input_moments
#' @noRd
block_product <- function(input, args, engine) {
  input <- transformed_block(input, args, engine)
  if (input$n == 0L) return(NULL)
  if (!is.null(input$omitted)) args["weights"] <- list(args$weights[-input$omitted])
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
