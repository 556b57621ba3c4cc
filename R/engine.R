# How the core runs: threads, instruction set and progress.

# Facts about the machine, looked up once.
machine <- new.env(parent = emptyenv())

#' The instruction set that the core uses
#'
#' The core is built for several instruction sets and uses the fastest that the processor has. Set
#' the option `prismpca.instruction_set` to use another. Results may differ in their last digits
#' from one set to the next.
#'
#' @param all `TRUE` or `FALSE`: list every set that this machine can run, fastest first?
#' @return A character vector, drawn from `"avx512"`, `"avx2"` and `"baseline"` (SSE2 or NEON, and
#'   the only one on Windows).
#' @examples
#' instruction_set()
#' @export
instruction_set <- function(all = FALSE) {
  check_flag(all, "all")
  if (all) cpp_instruction_sets() else cpp_instruction_sets()[[kernel_position()]]
}

#' The place of the chosen instruction set among those available
#' @noRd
kernel_position <- function() {
  chosen <- getOption("prismpca.instruction_set")
  if (is.null(chosen)) return(1L)
  available <- cpp_instruction_sets()
  match(match_choice(chosen, available, "options(prismpca.instruction_set)"), available)
}

#' Settings for the core
#' @param threads Whole number, or `NULL` for the default.
#' @param work Number: a rough count of the job's multiply-adds.
#' @param frame Environment: the frame whose exit removes the progress bar.
#' @noRd
new_engine <- function(threads, work, frame = parent.frame()) {
  name <- if (is.null(threads)) "options(prismpca.threads)" else "threads"
  if (is.null(threads)) threads <- getOption("prismpca.threads")
  if (is.null(threads)) {
    threads <- if (work < 4e6) 1L else default_threads()
  } else {
    check_count(threads, name)
  }
  list(threads = min(threads, 1024L), kernel = kernel_position(), frame = frame)
}

#' Show the core's progress, in an interactive session
#' @param stage String.
#' @param done Number: the share of the stage that is done, or `NaN`.
#' @param frame Environment: the frame that holds the progress bar until it exits.
#' @noRd
report_progress <- function(stage, done, frame) {
  # The first test spares scripts the loading of rlang.
  if (!getOption("rlang_interactive", interactive()) || !rlang::is_interactive()) return()
  if (is.null(frame$.progress_bar)) {
    frame$.progress_bar <- cli::cli_progress_bar(
      format = "{cli::pb_spin} {cli::pb_status} [{cli::pb_elapsed}]", current = FALSE,
      .envir = frame
    )
  }
  status <- if (is.na(done)) stage else sprintf("%s %.0f%%", stage, 100 * done)
  cli::cli_progress_update(id = frame$.progress_bar, status = status, .envir = frame)
}

#' The cores that this process may use, asked for once per process
#' @noRd
default_threads <- function() {
  if (!identical(machine$process, Sys.getpid())) {
    machine$cores <- if (parallelly::isForkedChild()) 1L else unname(parallelly::availableCores())
    machine$process <- Sys.getpid()
  }
  machine$cores
}
