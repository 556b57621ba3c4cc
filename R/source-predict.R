# Projecting a source on a fit's components.

#' As `project_input()`, for a source
#' @param source A source.
#' @param action Function: the `na.action`.
#' @inheritParams project
#' @noRd
project_source <- function(fit, source, action, impute, threads, residuals, receive) {
  if (!source$ordered) read_whole(source)
  columns <- fit$design$columns
  source <- match_source(fit, source)
  args <- projection_args(fit, action, impute, residuals)
  reason <- needs_whole(list(na.action = action))
  if (!is_row_wise(attr(fit$design$terms, "predvars"))) reason <- "This fit's formula"
  if (!is.null(reason)) return(project_block(read_whole(source, reason), args))
  # These need each observation's values together.
  by_rows <- !is.null(receive) || !is.null(columns) || impute == "lowrank"
  source$threads <- threads
  splits <- if (by_rows) "observations" else "cheap"
  source <- arrange_blocks(source, splits, counted = is.null(receive))
  if (source$splits == "variables") {
    return(project_by_variables(fit, source, action, impute, residuals))
  }
  job <- new_job("Projecting", project_block, args = args)
  if (is.null(receive)) return(gather_projection(source, job, source$n, fit$rotation))
  run_pass(source, job, function(block) receive(block$scores))
  NULL
}

#' Whether a formula's code is known to treat each row on its own, unlike `rank(a)` or `a - mean(a)`
#' @param code An expression, or `NULL`.
#' @param depth Whole number: how many calls it is inside.
#' @noRd
is_row_wise <- function(code, depth = 0L) {
  if (!is.call(code)) return(TRUE)
  known <- c(
    "list", "(", "I", "ifelse", "pmin", "pmax", "!", "as.numeric", "as.double", "cbind", "round",
    methods::getGroupMembers("Ops", recursive = TRUE),
    grep("^cum", methods::getGroupMembers("Math"), value = TRUE, invert = TRUE),
    # As whole terms, these have had what they learnt from the fitted data written into the call.
    if (depth == 1L) c("scale", "poly", "ns", "bs")
  )
  name <- sub("^(base|stats|splines)::", "", deparse1(code[[1L]], backtick = FALSE))
  name %in% known && all(vapply(as.list(code)[-1L], is_row_wise, NA, depth + 1L))
}

#' A source with the columns that a fit reads, in its order
#' @inheritParams project_source
#' @noRd
match_source <- function(fit, source) {
  columns <- fit$design$columns
  if (is.null(columns)) {
    match_variables(source, rownames(fit$rotation), nrow(fit$rotation), fit$dropped$position)
  } else {
    match_variables(source, columns, length(columns), NULL)
  }
}

#' The scores and residuals of the observations that a fit was just made from
#' @param source Its source, whose blocks are observations.
#' @param transform List from `standardize()`.
#' @param rotation Numeric matrix.
#' @noRd
fitted_projection <- function(source, transform, rotation) {
  job <- transform_job("Finding the scores", fitted_block_scores, source, transform)
  job$args[c("rotation", "residuals")] <- list(rotation, TRUE)
  rows <- source$n + length(source$omitted)
  if (!is.null(source$omitted) && !is.null(source$observation_names)) {
    names <- character(rows)
    names[source$omitted] <- names(source$omitted)
    names[-source$omitted] <- source$observation_names
    source$observation_names <- names
  }
  gather_projection(as_read(source), job, rows, rotation)
}

#' One block of `fitted_projection()`
#' @inheritParams input_moments
#' @noRd
fitted_block_scores <- function(input, args, engine) {
  input <- transformed_block(input, args, engine)
  result <- cpp_project(input, args, args$rotation, TRUE, engine)
  if (is.null(result)) abort_changed(input$argument)
  pad_omitted(result, input)
}

#' What each block needs to be projected
#' @inheritParams project_source
#' @noRd
projection_args <- function(fit, action, impute, residuals) {
  fit[c("x", "residual_ss", "weights", "na.action", "call", "rank_choice")] <- NULL
  list(fit = fit, action = action, impute = impute, residuals = residuals)
}

#' A block's `scores` and any `residual_ss`
#' @inheritParams input_moments
#' @noRd
project_block <- function(input, args, engine = NULL) {
  fit <- args$fit
  if (!is.null(fit$design)) {
    frame <- as.data.frame(input_matrix(input), optional = TRUE)
    input <- replace(newdata_input(fit, frame, FALSE), "block", list(input$block))
  }
  project_input(fit, input, args$action, args$impute, engine$threads, args$residuals)
}

#' Run a projection over blocks of observations, filling one result
#' @param source A source.
#' @param job List from `new_job()`.
#' @param rows Whole number: the observations in the source.
#' @param rotation Numeric matrix: the loadings.
#' @noRd
gather_projection <- function(source, job, rows, rotation) {
  components <- colnames(rotation)
  check_result_size(rows, length(components), "Write the scores to disk with `path`.")
  if (rows > .Machine$integer.max) {
    abort_prism("memory", "A matrix can't have this many rows.", i = "Write them with `path`.")
  }
  omits <- identical(job$args$action, stats::na.omit)
  # Padded blocks fall in place, and show by their NA which rows to drop.
  if (omits) job$args$action <- stats::na.exclude
  scores <- matrix(NA_real_, rows, length(components))
  squares <- if (job$args$residuals) double(rows)
  filled <- 0
  run_pass(source, job, function(block) {
    lines <- filled + seq_len(nrow(block$scores))
    scores[lines, ] <<- block$scores
    if (!is.null(squares)) squares[lines] <<- block$residual_ss
    filled <<- filled + length(lines)
  })
  dimnames(scores) <- list(source$observation_names, components)
  if (!is.null(squares)) names(squares) <- source$observation_names
  if (omits && anyNA(scores)) {
    kept <- !is.na(scores[, 1L])
    return(list(scores = scores[kept, , drop = FALSE], residual_ss = squares[kept]))
  }
  list(scores = scores, residual_ss = squares)
}

#' Project a source whose blocks are variables
#' @inheritParams project_source
#' @noRd
project_by_variables <- function(fit, source, action, impute, residuals) {
  check_result_size(source$n, ncol(fit$rotation), "Write the scores to disk with `path`.")
  engine <- new_engine(source$threads, Inf, entry_frame())
  attempt <- function() cpp_project(source, fitted_transform(fit), fit$rotation, residuals, engine)
  result <- if (impute == "none") attempt()
  if (is.null(result)) {
    merge <- if (impute == "none") `|` else `&`
    args <- list(action = action, impute = impute)
    unusable <- run_pass(source, new_job("Finding gaps", unusable_observations, merge, args))
    if (any(unusable)) source <- leave_out(source, unusable, action, impute)
    if (impute != "none") source$fill <- fitted_means(fit)
    result <- if (source$n > 0L) attempt() else no_projection(fit)
  }
  if (is.null(result)) {
    run_pass(source, new_job("Finding gaps", refuse_infinite, `|`))
    abort_prism("range", "The scores of `newdata` are too large for a double.")
  }
  pad_omitted(result[c(TRUE, residuals)], source)
}

#' Stop if a block has an infinite value
#' @inheritParams input_moments
#' @noRd
refuse_infinite <- function(input, args, engine) is.null(survey_gaps(input, engine))

#' The projection of no observations
#' @param fit A fit.
#' @noRd
no_projection <- function(fit) {
  scores <- matrix(0, 0L, ncol(fit$rotation), dimnames = list(NULL, colnames(fit$rotation)))
  list(scores = scores, residual_ss = double())
}
