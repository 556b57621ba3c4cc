# Scores as a Parquet dataset, for when they are too large to hold.

#' Write scores to a new folder, and open it
#'
#' The files are made in a hidden folder, which Arrow ignores, and moved out of it at the end, so
#' that a failure leaves no partial dataset.
#' @param path Any object: the user's `path`.
#' @param fit A fit.
#' @param scores Function that gives its argument the scores a block at a time, or returns them.
#' @param finish Function from scores to the values to write.
#' @noRd
write_scores <- function(path, fit, scores, finish) {
  check_new_folder(path)
  check_installed("arrow", "write scores to disk")
  path <- path.expand(path)
  draft <- tempfile(".scores", path)
  scrap <- if (dir.exists(path)) draft else path
  if (!dir.create(draft, showWarnings = FALSE, recursive = TRUE)) abort_write(path)
  on.exit(unlink(scrap, recursive = TRUE, expand = FALSE))
  files <- 0L
  held <- list()
  flush <- function() {
    block <- do.call(rbind, c(list(no_projection(fit)$scores), held))
    held <<- list()
    files <<- files + 1L
    table <- list2DF(lapply(asplit(unname(finish(block)), 2L), as.vector))
    names(table) <- colnames(fit$rotation)
    file <- file.path(draft, sprintf("part-%09d.parquet", files))
    # Scores neither repeat nor compress.
    tryCatch(
      arrow::write_parquet(table, file, use_dictionary = FALSE, compression = "uncompressed"),
      error = function(error) abort_write(path, error)
    )
  }
  receive <- function(block) {
    held[[length(held) + 1L]] <<- block
    if (sum(lengths(held)) >= block_size()) flush()
  }
  whole <- scores(receive)
  if (!is.null(whole)) receive(whole)
  if (length(held) > 0L || files == 0L) flush()
  names <- list.files(draft)
  scrap <- c(scrap, file.path(path, names))
  if (!all(file.rename(file.path(draft, names), file.path(path, names)))) abort_write(path)
  scrap <- draft
  arrow::open_dataset(path)
}

#' Require a path that holds nothing to lose
#' @param path Any object.
#' @noRd
check_new_folder <- function(path) {
  if (!is.character(path) || length(path) != 1L || is.na(path) || !nzchar(path)) {
    abort_argument("path", "the name of a new folder", path)
  }
  empty <- dir.exists(path) && length(list.files(path, all.files = TRUE, no.. = TRUE)) == 0L
  if (file.exists(path) && !empty) {
    abort_prism(
      "argument", sprintf("`path` %s is already in use.", quote_path(path)),
      i = "Name a new or empty folder; nothing is ever overwritten."
    )
  }
}

#' Stop for scores that can't be written
#' @param path String.
#' @param parent A condition, or `NULL`.
#' @noRd
abort_write <- function(path, parent = NULL) {
  abort_prism("write", sprintf("Can't write the scores to %s.", quote_path(path)), parent = parent)
}
