#' Whether this process has a sanitizer's runtime, without which the package would not load
sanitized <- function() Sys.getenv("PRISMPCA_TEST_SANITIZED") == "true"

#' The most memory that some code adds to the process, in bytes, whether R or C++ asks for it
#' @param code An expression.
peak_memory <- function(code) {
  skip_if(sanitized(), "A sanitizer adds memory of its own")
  skip_if_not(file.access("/proc/self/clear_refs", 2L) == 0L, "Peak memory is read from Linux")
  status <- function(field) {
    1024 * as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
  }
  # This resets the high-water mark.
  cat("5", file = "/proc/self/clear_refs")
  before <- status("^VmRSS")
  skip_if(status("^VmHWM") > before + 2^22, "This system can't reset its record of peak memory")
  force(code)
  status("^VmHWM") - before
}

#' The value of a function in a new R session with the package attached
#'
#' A crash or a hang there fails one test, not the whole run. Under a sanitizer, which a new
#' session would lack, it runs in this one.
#' @param fun A function that uses nothing from around it.
#' @param ... Its arguments.
in_new_session <- function(fun, ...) {
  if (sanitized()) return(fun(...))
  job <- withr::local_tempfile(fileext = ".rds")
  script <- withr::local_tempfile(fileext = ".R")
  environment(fun) <- globalenv()
  saveRDS(list(utils::removeSource(fun), list(...)), job)
  writeLines(c(
    "library(prismpca)", "file <- commandArgs(TRUE)", "job <- readRDS(file)",
    "saveRDS(do.call(job[[1L]], job[[2L]]), file)"
  ), script)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  output <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, job)),
                    stdout = TRUE, stderr = TRUE, timeout = 300)
  if (!is.null(attr(output, "status"))) stop(paste(c("R failed:", output), collapse = "\n"))
  readRDS(job)
}
