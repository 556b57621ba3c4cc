# Objects that have `dim` and `[`, such as a big.matrix, an HDF5Array or a BEDMatrix.

#' Test for an object that stands for a matrix without being one
#' @param x Any object.
#' @noRd
is_matrix_like <- function(x) {
  # Its dim() would crash R.
  if (inherits(x, "big.matrix") && bigmemory::is.nil(x@address)) {
    abort_prism("read", "This `big.matrix` was restored from a file, and has lost its data.",
                i = "Open it with `bigmemory::attach.big.matrix()`.")
  }
  is.object(x) && !is.atomic(x) && !inherits(x, c("data.frame", "Matrix", "prism_input")) &&
    length(dim(x)) == 2L && !anyNA(dim(x))
}

#' Describe a matrix-like object
#' @param x An object with `dim` and `[`.
#' @param argument String.
#' @param transposed `TRUE` or `FALSE`: are the observations in columns?
#' @noRd
matrix_source <- function(x, argument, transposed) {
  sides <- if (transposed) 2:1 else 1:2
  size <- dim(x)[sides]
  if (max(size) <= .Machine$integer.max) size <- as.integer(size)
  names <- dimnames(x)[sides]
  source <- new_source("matrix_source", argument, size[[1L]], size[[2L]], names[[2L]])
  source[c("transposed", "observation_names")] <- list(transposed, names[[1L]])
  source$grain <- stats::setNames(storage_grain(x)[sides], c("observations", "variables"))
  source$handle <- x
  source$reopen <- if (inherits(x, "big.matrix")) {
    if (bigmemory::is.filebacked(x)) list(bigmemory::attach.big.matrix, bigmemory::describe(x))
  } else if (inherits(x, "BEDMatrix")) {
    list(BEDMatrix::BEDMatrix, normalizePath(x@path), n = nrow(x), p = ncol(x))
  } else {
    list(with_methods, x)
  }
  source
}

#' An object, with the package of its S4 class loaded
#' @param x Any object.
#' @noRd
with_methods <- function(x) {
  for (package in setdiff(attr(class(x), "package"), ".GlobalEnv")) loadNamespace(package)
  x
}

#' The rows and columns of the smallest piece that is cheap to read
#' @param x An object with `dim` and `[`.
#' @noRd
storage_grain <- function(x) {
  chunk <- if (inherits(x, "DelayedArray")) DelayedArray::chunkdim(x)
  # Otherwise, as is usual in R, columns lie one after another.
  if (is.null(chunk)) c(512, 1) else as.double(chunk)
}

# Cutting the longer side leaves the solver the shorter one, so it is given up only where its blocks
# would have to break the storage's pieces.
#' @export
arrange_blocks.matrix_source <- function(source, splits, square = FALSE, counted = FALSE) {
  size <- c(observations = source$n, variables = source$p)
  least <- pmin(source$grain, size) * rev(size)
  side <- if (splits == "observations" || source$n >= source$p) 1L else 2L
  if (splits == "cheap" && least[[side]] > 8 * block_size()) side <- which.min(least)
  source$splits <- names(size)[[side]]
  lines <- block_lines(max(size[[3L - side]], 1), square)
  grain <- source$grain[[side]]
  if (least[[side]] <= 8 * block_size()) lines <- max(lines %/% grain, 1) * grain
  source$lines <- lines
  cut_into_parts(source)
}

#' A source with parts for the observations and variables that are now in use
#' @param source A source.
#' @noRd
cut_into_parts <- function(source) {
  if (!inherits(source, "matrix_source")) return(source)
  splits <- source$splits
  size <- c(observations = source$n, variables = source$p)
  # Blocks of observations are read whole, and leave theirs out themselves.
  if (splits == "observations") size[[1L]] <- size[[1L]] + length(source$omitted)
  other <- setdiff(names(size), splits)
  blocks <- ceiling(size[[splits]] / source$lines)
  # Enough parts to share out, each long enough to be worth sending.
  step <- source$lines * max(min(blocks %/% 16, 16), 1)
  firsts <- step * (seq_len(ceiling(size[[splits]] / step)) - 1)
  across <- if (is.null(source[[other]])) seq_len(size[[other]]) else source[[other]]
  source$parts <- lapply(firsts, function(first) {
    count <- min(step, size[[splits]] - first)
    part <- list(
      argument = source$argument, transposed = source$transposed, first = first, count = count,
      along = source[[splits]][first + seq_len(count)], across = across
    )
    structure(part, class = "matrix_part")
  })
  source
}

#' @export
read_part.matrix_part <- function(part, handle, visit) {
  by_rows <- (part$splits == "observations") != part$transposed
  for (first in seq(0, part$count - 1, by = part$lines)) {
    last <- min(first + part$lines, part$count)
    lines <- if (is.null(part$along)) {
      (part$first + first + 1):(part$first + last)
    } else {
      part$along[(first + 1):last]
    }
    rows <- if (by_rows) lines else part$across
    columns <- if (by_rows) part$across else lines
    size <- lengths(list(rows, columns))
    visit(block_input(handle[rows, columns, drop = FALSE], size, part, part$first + first))
    release_blocks(prod(size), 2^20)
  }
}

#' What `[` returned, as an input
#' @param block Any object.
#' @param size Integer vector: the rows and columns that were asked for.
#' @param part One of a source's `parts`.
#' @param offset Whole number: the lines before the block.
#' @noRd
block_input <- function(block, size, part, offset) {
  # As a matrix, Bioconductor's data frame would give the codes of its factors.
  if (inherits(block, "DataFrame")) block <- as.data.frame(block, optional = TRUE)
  if (is_matrix_like(block)) block <- as.matrix(block)
  # Files store small whole numbers as bytes.
  if (is.raw(block)) storage.mode(block) <- "integer"
  # Some methods drop a dimension whatever `drop` says.
  if (is.null(dim(block)) && length(block) == prod(size)) dim(block) <- size
  if (!identical(as.integer(dim(block)), size)) {
    abort_prism("read", sprintf(
      "Asked for a %d x %d block of `%s`, `[` gave %s.", size[[1L]], size[[2L]], part$argument,
      describe(block)
    ))
  }
  input <- as_input(block, part$argument, part$transposed)
  input$block <- list(splits = part$splits, offset = offset)
  input
}
