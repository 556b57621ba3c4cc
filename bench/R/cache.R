# Inputs and references on disk, keyed by the code that made them.

# The text of `code` and of every benchmark function that it reaches.
reachable_code <- function(code, scope) {
  text <- deparse(code)
  seen <- character()
  pending <- all.names(if (is.function(code)) body(code) else code)
  while (length(pending) > 0) {
    f <- get0(pending[1], scope, mode = "function")
    seen <- c(seen, pending[1])
    if (typeof(f) == "closure" && identical(topenv(environment(f)), globalenv())) {
      text <- c(text, deparse(f))
      pending <- c(pending, all.names(body(f)))
    }
    pending <- setdiff(pending, seen)
  }
  text
}

fingerprint <- function(...) {
  file <- tempfile()
  on.exit(unlink(file))
  writeLines(c(...), file)
  substr(unname(tools::md5sum(file)), 1, 12)
}

# Writes under another name first, so that an interrupted run leaves no half-written entry.
cached <- function(path, value, write = function(x, to) saveRDS(x, to, compress = FALSE)) {
  if (!file.exists(path)) {
    partial <- paste0(path, ".", Sys.getpid())
    on.exit(unlink(partial))
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    write(value, partial)
    file.rename(partial, path)
  }
  path
}

# For Python: n, p and the number of stored values (-1 if dense), then the columns or the slots.
write_raw <- function(x, path) {
  out <- file(path, "wb")
  on.exit(close(out))
  if (is.matrix(x)) {
    writeBin(c(dim(x), -1L), out)
    writeBin(as.double(x), out)
  } else {
    writeBin(c(dim(x), length(x@x), x@p, x@i), out)
    writeBin(x@x, out)
  }
}

# Returns the input's shape and files, and the reference. The input is read only on a miss.
prepare <- function(job, cache) {
  label <- gsub("[^[:alnum:]]+", "-", deparse1(job$input))
  dir <- file.path(cache, paste0(label, fingerprint(reachable_code(job$input, job$scope))))
  input <- cached(file.path(dir, "input.rds"), {
    message("Generating ", deparse1(job$input), "...")
    set.seed(1)
    eval(job$input, job$scope)
  })
  delayedAssign("x", plain_input(readRDS(input), job$args))
  entry <- function(name, ...) file.path(dir, paste0(name, "-", fingerprint(...)))
  view <- c(reachable_code(plain_input, globalenv()), job$args$observations, job$args$impute)
  reference <- tasks[[job$task]]$reference
  reference_key <- c(view, reachable_code(reference, globalenv()), deparse(job$args))
  list(
    input = input,
    raw = cached(entry("raw", view, deparse(write_raw)), x, write_raw),
    shape = readRDS(cached(
      entry("shape", view), list(n = nrow(x), p = ncol(x), sparse = !is.matrix(x))
    )),
    reference = readRDS(cached(entry(job$task, reference_key), reference(x, job$args)))
  )
}
