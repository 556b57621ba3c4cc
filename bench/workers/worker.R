# Runs one R contender on one job. R/measure.R describes the protocol.

spec <- readRDS(commandArgs(trailingOnly = TRUE))
source(file.path(spec$dir, "R", "kernel.R"))
source(file.path(spec$dir, "R", "tasks.R"))
source(file.path(spec$dir, "R", "contenders.R"))
for (topic in list.files(file.path(spec$dir, "R", "topics"), full.names = TRUE)) source(topic)

now <- function() as.numeric(Sys.time())

memory <- function(field) {
  if (!file.exists("/proc/self/clear_refs")) return(NA)
  1024 * as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
}

reset_high_water <- function() {
  if (file.exists("/proc/self/clear_refs")) cat("5", file = "/proc/self/clear_refs")
}

load_input <- function() {
  x <- readRDS(spec$input)
  if (isS4(x)) loadNamespace("Matrix")
  if (spec$name != "prismpca") x <- plain_input(x, spec$args)
  switch(spec$form,
    matrix = x,
    data.frame = as.data.frame(x),
    formula = structure(list(data = as.data.frame(x)), class = "formula_input")
  )
}

first_call <- function(run, args) {
  gc()
  reset_high_water()
  held <- memory("VmRSS")
  start <- now()
  result <- run()
  seconds <- now() - start
  peak <- max(0, memory("VmHWM") - held)
  writeBin(as.double(tasks[[spec$task]]$digest(result, args)), spec$digest)
  c(seconds, peak, object.size(result))
}

# A short call is repeated, in batches that double until one lasts long enough to time.
time_call <- function(run) {
  gc()
  calls <- 1
  repeat {
    start <- now()
    for (i in seq_len(calls)) run()
    seconds <- now() - start
    if (seconds > 0.1 || (calls == 1 && seconds > 0.01)) return(seconds / calls)
    calls <- 2 * calls
  }
}

serve <- function() {
  contender <- r_contenders[[spec$name]]
  if (is.null(contender[[spec$task]])) stop("no such contender for ", spec$task)
  if (spec$name == "prismpca") .libPaths(c(spec$lib, .libPaths()))
  for (package in contender$packages) {
    loadNamespace(package, lib.loc = if (package == "prismpca") spec$lib)
  }
  options(prismpca.threads = spec$threads)
  set.seed(1)
  x <- load_input()
  args <- if (is.null(contender$arguments)) spec$args else contender$arguments(spec$args)
  if (spec$task == "predict") args <- contender$fit(x)
  if (isTRUE(tasks[[spec$task]]$fitted)) args <- contender$leading(x, args)
  task <- contender[[spec$task]]
  run <- function() task(x, args)

  requests <- file("stdin", "r")
  while (length(request <- readLines(requests, 1)) > 0) {
    reply <- switch(request,
      ready = as.numeric(object.size(x)),
      first = first_call(run, args),
      time = time_call(run)
    )
    # Returning the result's memory now keeps the idle workers small.
    gc()
    cat("reply", sprintf("%.9g", reply), "\n")
    flush(stdout())
  }
}

tryCatch(serve(), error = function(e) {
  message(gsub("\\s+", " ", conditionMessage(e)))
  quit(status = 1)
})
