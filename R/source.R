# A source is data that is read a block at a time, as often as needed. It has an input's `argument`,
# `transposed`, sizes, positions and names (`n` is NA until the rows are counted), and:
#
#   splits    the side that is cut into blocks, "observations" or "variables"
#   ordered   whether the observations have an order, and so can have scores and weights
#   lines     the length of a block along that side
#   parts     lists that each describe a run of blocks, with its `count` of lines if that is known
#   handle    what `read_part()` needs; it may hold pointers
#   reopen    a function and its arguments that make the handle in another process, or NULL
#   cluster   the workers that read the parts, or NULL
#   state     an environment: the `passes` made, and products that were made `ahead`
#
# Each kind has methods for `arrange_blocks()` and `read_part()`, or its own `run_pass()`.

#' The fields that every source has
#' @param class String: the kind of source.
#' @param argument String.
#' @param n,p Whole numbers; `n` may be `NA`.
#' @param variable_names Character vector or `NULL`.
#' @noRd
new_source <- function(class, argument, n, p, variable_names) {
  source <- list(
    argument = argument, transposed = FALSE, sparse = FALSE, n = n, p = p, observations = NULL,
    variables = NULL, observation_names = NULL, variable_names = variable_names, fill = NULL,
    splits = "observations", ordered = TRUE, state = list2env(list(passes = 0L))
  )
  structure(source, class = c(class, "prism_source"))
}

#' Describe whatever the user passed as data, as a source if it is one and otherwise as an input
#' @inheritParams as_source
#' @noRd
as_data <- function(x, argument = "x", transposed = FALSE, cluster = NULL) {
  if (inherits(x, "prism_moments")) {
    if (!is.null(cluster)) with_cluster(NULL, cluster)
    return(moments_source(x, argument))
  }
  source <- as_source(x, argument, transposed, cluster)
  if (is.null(source)) as_input(x, argument, transposed) else source
}

#' Describe data that is read in blocks; `NULL` for anything else
#' @param x Any object.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`: are the observations in columns?
#' @param cluster Any object: the user's `cluster`.
#' @noRd
as_source <- function(x, argument, transposed, cluster = NULL) {
  if (is.null(cluster) && (is.atomic(x) || is.data.frame(x))) return(NULL)
  opener <- if (is.function(x) && !is.null(cluster)) x
  data <- if (is.null(opener)) x else opener()
  source <- in_part(list(argument = argument), open_source(data, argument, transposed))
  if (!is.null(opener)) {
    if (is.null(source)) abort_argument(argument, "a function that opens data on disk", x)
    source$reopen <- list(reopened_handle, opener, fingerprint(source))
  }
  if (is.null(cluster)) source else with_cluster(source, cluster)
}

#' The source of the kind that an object is, or `NULL`
#' @inheritParams as_source
#' @noRd
open_source <- function(x, argument = "x", transposed = FALSE) {
  if (inherits(x, "prism_source")) return(x)
  if (inherits(x, c("ArrowObject", "arrow_dplyr_query"))) {
    check_rows_are_observations(transposed, argument)
    arrow_source(x, argument)
  } else if (inherits(x, "tbl_spark")) {
    check_rows_are_observations(transposed, argument)
    spark_source(x, argument)
  } else if (is_matrix_like(x)) {
    matrix_source(x, argument, transposed)
  }
}

#' Require a table's observations to be its rows
#' @inheritParams as_source
#' @noRd
check_rows_are_observations <- function(transposed, argument) {
  if (!transposed) return(invisible())
  abort_prism(
    "argument", sprintf("`%s` is a table that is read by rows.", argument),
    i = "Use `observations = \"rows\"`."
  )
}

#' Require a suggested package
#' @param package String.
#' @param purpose String: what it is needed for.
#' @noRd
check_installed <- function(package, purpose) {
  if (requireNamespace(package, quietly = TRUE)) return(invisible())
  abort_prism(
    "package", sprintf("The package %s is needed to %s.", package, purpose),
    i = sprintf("Install it with `install.packages(\"%s\")`.", package)
  )
}

#' Decide how a source is cut into parts and blocks
#' @param source A source.
#' @param splits String: `"observations"`, the `"longer"` side, or the `"cheap"` one to read along.
#' @param square `TRUE` or `FALSE`: will each block give a square matrix, which takes longer blocks
#'   to be worth adding up?
#' @param counted `TRUE` or `FALSE`: must every part have its `count`?
#' @noRd
arrange_blocks <- function(source, splits, square = FALSE, counted = FALSE) {
  UseMethod("arrange_blocks")
}

#' @export
arrange_blocks.prism_source <- function(source, splits, square = FALSE, counted = FALSE) source

#' How many lines a block should have
#' @param across Whole number: the length of a line.
#' @param square `TRUE` or `FALSE`, as for `arrange_blocks()`.
#' @noRd
block_lines <- function(across, square) {
  values <- block_size()
  max(values %/% across, min(if (square) 4096 else 64, (8 * values) %/% across), 1)
}

#' The values that a block usually has
#' @noRd
block_size <- function() {
  size <- getOption("prismpca.block_size", 2^21)
  check_count(size, "options(prismpca.block_size)")
  size
}

#' Whether some settings need all the data in memory; the reason if so, otherwise `NULL`
#' @param settings List: `na.action`, and perhaps `impute`.
#' @noRd
needs_whole <- function(settings) {
  action <- as_na_action(settings$na.action)
  if (identical(settings$impute, "lowrank")) {
    "`impute = \"lowrank\"`"
  } else if (!drops_observations(action) && !refuses_missing(action)) {
    "This `na.action`"
  }
}

#' Data that is ready for the pass that finds its moments
#' @param input From `as_data()`.
#' @param settings List: `weights`, `na.action` and `threads`.
#' @noRd
for_crossproduct <- function(input, settings) {
  if (!is.object(input)) return(input)
  if (inherits(input, "moments_source")) {
    if (!is.null(settings$weights)) abort_for_moments("weights")
    return(input)
  }
  reason <- needs_whole(settings)
  if (!is.null(reason)) return(read_whole(input, reason))
  source <- prepare_source(input, "observations", TRUE, settings)
  if (is_wide_table(source)) read_whole(source) else source
}

#' A source that is arranged for a job, and knows what its first pass should form
#' @inheritParams arrange_blocks
#' @param crossproduct `TRUE` or `FALSE`: form it in the first pass?
#' @param settings List: `weights` and `threads`.
#' @noRd
prepare_source <- function(source, splits, crossproduct, settings, square = crossproduct) {
  if (!is.null(settings$weights) && !source$ordered) {
    abort_prism(
      "argument",
      sprintf("The rows of `%s` have no order, so they can't take `weights`.", source$argument)
    )
  }
  source$threads <- settings$threads
  source$crossproduct <- crossproduct
  arrange_blocks(source, splits, square, !is.null(settings$weights))
}

#' All of a source as an input, if it fits in memory
#' @param source A source.
#' @param reason String: what needs that.
#' @param advice String: what to do otherwise.
#' @noRd
read_whole <- function(source, reason = "This function", advice = "See `?\"large-data\"`.") {
  if (!source$ordered) {
    abort_prism(
      "type", sprintf("%s needs all the rows of `%s` in memory.", reason, source$argument),
      i = "Use `dplyr::collect()` if they fit."
    )
  }
  source <- arrange_blocks(source, "cheap", counted = TRUE)
  check_memory(
    as.double(source$n) * source$p, sprintf("%s reads all of `%s`, which", reason, source$argument),
    advice
  )
  by_rows <- source$splits == "observations"
  values <- matrix(0, source$n, source$p)
  filled <- 0
  run_pass(source, new_job("Reading", block_values), function(block) {
    lines <- filled + seq_len(dim(block)[[2L - by_rows]])
    if (by_rows) values[lines, ] <<- block else values[, lines] <<- block
    filled <<- filled + length(lines)
  })
  dimnames(values) <- list(source$observation_names, source$variable_names)
  if (source$transposed) values <- t(values)
  as_input(values, source$argument, source$transposed)
}

#' A block as a matrix with observations in rows
#' @inheritParams input_moments
#' @noRd
block_values <- function(input, args, engine) input_matrix(input)
