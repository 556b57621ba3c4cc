# One pass over a source: a job's `step` runs on every block, and the results are merged in order.

#' Describe a pass, in a form that can be sent to other processes
#' @param stage String: what progress reports call it.
#' @param step Function of a block's input, `args` and an engine.
#' @param merge Function of two results, or `NULL` to hand each result on as it comes.
#' @param args List: the same for every block.
#' @param observations,variables Lists of vectors and matrices with a value or row for each of that
#'   side. They join `args`, cut down to the block. `FALSE` and `NULL` are passed as they are.
#' @noRd
new_job <- function(stage, step, merge = NULL, args = list(), observations = list(),
                    variables = list()) {
  list(
    stage = stage, step = step, merge = merge, args = args, observations = observations,
    variables = variables
  )
}

#' Run a job over a source
#' @param source A source with its blocks arranged.
#' @param job List from `new_job()`.
#' @param receive Function that takes each block's result, if the job does not merge them.
#' @return The merged result, or `NULL` if there are no blocks.
#' @noRd
run_pass <- function(source, job, receive = NULL) UseMethod("run_pass")

#' @export
run_pass.prism_source <- function(source, job, receive = NULL) {
  source$state$passes <- source$state$passes + 1L
  job$threads <- source$threads
  job$variables$variable_names <- source$variable_names
  total <- new_total(job$merge)
  if (is.null(receive)) receive <- total$add
  counts <- vapply(source$parts, `[[`, 0, "count")
  firsts <- cumsum(c(0, counts))
  parts <- lapply(source$parts, replace, c("lines", "splits"), source[c("lines", "splits")])
  task <- function(i, following = NULL) {
    part <- parts[[i]]
    part$following <- following
    list(part = part, job = cut_job(job, source$splits, firsts[[i]], counts[[i]]))
  }
  frame <- entry_frame()
  done <- 0
  advance <- function(lines) {
    done <<- done + lines
    stage <- sprintf("Pass %d: %s", source$state$passes, tolower(job$stage))
    if (anyNA(counts)) stage <- paste0(stage, ", ", count_of(done, "row"))
    report_progress(stage, done / sum(counts), frame)
  }
  if (is.null(source$cluster)) {
    for (i in seq_along(parts)) {
      run_part(task(i, if (i < length(parts)) parts[[i + 1L]]), source$handle, receive, advance)
    }
  } else {
    run_on_cluster(source, task, receive, advance)
  }
  if (source$splits == "observations") check_unchanged(source, done)
  total$value()
}

#' Run a job over one part of a source
#' @param task List: the `part`, and the `job` cut down to it.
#' @param handle The source's handle.
#' @param receive Function that takes the part's merged result, or each block's.
#' @param advance Function that takes the number of lines in each block.
#' @noRd
run_part <- function(task, handle, receive, advance) {
  part <- task$part
  job <- task$job
  total <- new_total(job$merge)
  seen <- 0
  visit <- function(input) {
    count <- if (part$splits == "observations") input$n else input$p
    seen <<- seen + count
    if (isTRUE(seen > part$count)) abort_changed(input$argument)
    result <- run_block(cut_job(job, part$splits, seen - count, count), input)
    if (is.null(job$merge)) receive(result) else total$add(result)
    advance(count)
  }
  in_part(part, read_part(part, handle, visit))
  if (!is.null(job$merge) && seen > 0) receive(total$value())
}

#' Call `visit` with each block of a part, as an input that has some lines
#' @param part One of a source's `parts`, with the source's `lines` and `splits`, and the part
#'   `following` if this process will read that next.
#' @param handle The source's handle.
#' @param visit Function.
#' @noRd
read_part <- function(part, handle, visit) UseMethod("read_part")

#' Free the blocks that have been read, once they add up to some size
#'
#' R can't see the size of Arrow's batches, and would let them pile up. Its own blocks it would
#' return to the system in bulk, and faulting fresh memory in takes longer than reading into it.
#' Only blocks that no collection has met alive are freed, so nothing may refer to the last one.
#' @param values Number: the size of the last block.
#' @param enough Number of values.
#' @noRd
release_blocks <- function(values, enough) {
  machine$unreleased <- sum(machine$unreleased, values)
  if (machine$unreleased < enough) return(invisible())
  machine$unreleased <- 0
  gc(full = FALSE)
}

#' Run a job's step on one block
#' @param job List from `new_job()`, cut down to the block.
#' @param input An input.
#' @noRd
run_block <- function(job, input) {
  args <- c(job$args, job$observations, job$variables)
  if (!is.null(args$variable_names)) input$variable_names <- args$variable_names
  job$step(input, args, new_engine(job$threads, 64 * input$n * input$p))
}

#' A job for some of the lines that it covers
#' @param job List from `new_job()`.
#' @param side String: the side that is cut.
#' @param skipped,count Whole numbers. They may be `NA` if there is nothing to cut.
#' @noRd
cut_job <- function(job, side, skipped, count) {
  job[[side]] <- lapply(job[[side]], function(value) {
    if (is.null(value) || isFALSE(value)) return(value)
    lines <- skipped + seq_len(count)
    if (is.matrix(value)) value[lines, , drop = FALSE] else value[lines]
  })
  job
}

#' A running total: `add(result)` merges a result in, and `value()` gives the total, or `NULL`
#'
#' Every 32 results are merged into the level above, so that rounding errors grow with the logarithm
#' of their number, while few are held.
#' @param merge Function of an earlier and a later result.
#' @noRd
new_total <- function(merge) {
  levels <- list()
  counts <- integer()
  add <- function(result, level = 1L) {
    if (level > length(counts)) counts[[level]] <<- 0L
    if (counts[[level]] > 0L) result <- merge(levels[[level]], result)
    counts[[level]] <<- (counts[[level]] + 1L) %% 32L
    full <- counts[[level]] == 0L
    levels[level] <<- list(if (!full) result)
    if (full) add(result, level + 1L)
  }
  list(add = add, value = function() Reduce(merge, rev(levels[counts > 0L])))
}

#' Evaluate some code, and say of any error which part it was in
#' @param part One of a source's `parts`.
#' @param code An expression, evaluated here.
#' @noRd
in_part <- function(part, code) tryCatch(code, error = function(error) abort_in_part(error, part))

#' Stop for an error in a part, saying which
#' @param error A condition.
#' @param part One of a source's `parts`, whose `place` is a sentence or `NULL`.
#' @noRd
abort_in_part <- function(error, part) {
  if (inherits(error, "prismpca_error")) {
    abort_prism(error_kind(error), conditionMessage(error), i = part$place)
  }
  abort_prism("read", sprintf("Can't read `%s`.", part$argument), i = part$place, parent = error)
}

#' The subclass of one of the package's errors
#' @param error A condition from `abort_prism()`.
#' @noRd
error_kind <- function(error) sub("^prismpca_error_", "", class(error)[[1L]])

#' Require every pass to see the same number of rows
#' @param source A source.
#' @param rows Number: how many this pass saw.
#' @noRd
check_unchanged <- function(source, rows) {
  counted <- sum(vapply(source$parts, `[[`, 0, "count"))
  if (any(c(source$state$rows, counted) != rows, na.rm = TRUE)) abort_changed(source$argument)
  source$state$rows <- rows
}

#' Stop for data that is not what it was
#' @param argument String.
#' @noRd
abort_changed <- function(argument) {
  abort_prism("read", sprintf("`%s` changed while it was read.", argument))
}
