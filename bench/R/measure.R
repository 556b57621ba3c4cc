# Runs one job. Each contender lives in a process of its own, which holds the input and answers
# one line on its standard input with one line of numbers:
#   ready   (after reading the input)  its size in bytes
#   first   seconds, peak bytes and result bytes of the first call; also writes the digest
#   time    seconds for a call

long_run <- 8

worker_command <- function(entry, job, data, digest, settings) {
  script <- function(name) file.path(settings$dir, "workers", name)
  if (entry$name %in% python_contenders) {
    k <- c(job$args[["k"]], job$args$rank., 0)[1]
    return(c(
      "python", script("worker.py"), entry$name, job$task, entry$layout, k,
      isTRUE(job$args$scale.), data$raw, digest
    ))
  }
  spec <- tempfile()
  saveRDS(
    c(job[c("task", "args", "form")], settings, name = entry$name, input = data$input,
      digest = digest),
    spec
  )
  ours <- startsWith(entry$name, "prismpca")
  c(if (ours) settings$ours, "Rscript", "--vanilla", script("worker.R"), spec)
}

start_worker <- function(entry, job, data, settings) {
  worker <- list2env(c(entry, digest = tempfile(), log = tempfile()))
  replies <- tempfile()
  system2("mkfifo", shQuote(replies))
  command <- shQuote(worker_command(entry, job, data, worker$digest, settings))
  worker$requests <- pipe(
    paste(c("exec", command, ">", shQuote(replies), "2>", shQuote(worker$log)), collapse = " "), "w"
  )
  worker$replies <- file(replies, "r", raw = TRUE)
  worker
}

# A worker that has died is marked as failed, with its last words, and answers NA from then on.
ask <- function(worker, request) {
  if (!is.null(worker$failure)) return(NA_real_)
  try(silent = TRUE, {
    writeLines(request, worker$requests)
    flush(worker$requests)
  })
  while (length(line <- readLines(worker$replies, 1)) > 0) {
    if (startsWith(line, "reply ")) return(scan(text = substring(line, 7), quiet = TRUE))
  }
  worker$failure <- tail(c("the process died", readLines(worker$log, warn = FALSE)), 1)
  NA_real_
}

stop_worker <- function(worker) {
  try(close(worker$requests), silent = TRUE)
  close(worker$replies)
}

# OpenBLAS threads spin for a moment after a call, and would slow the next contender.
take_turn <- function(worker, request) {
  Sys.sleep(0.15)
  ask(worker, request)
}

achieved_error <- function(worker, job, data) {
  if (!is.null(worker$failure)) return(c(NA, NA))
  values <- readBin(worker$digest, "double", file.size(worker$digest) / 8)
  tryCatch({
    if (!all(is.finite(values))) stop("the result is not finite")
    tasks[[job$task]]$error(values, data$reference, job$args)
  }, error = function(e) {
    worker$failure <- conditionMessage(e)
    c(NA, NA)
  })
}

# Returns a data frame with a row for each contender, prismpca first.
measure <- function(job, data, settings) {
  workers <- lapply(lineup(job, data$shape, settings$peers), start_worker, job, data, settings)
  on.exit(lapply(workers, stop_worker))
  input_bytes <- vapply(workers, ask, 0, "ready")
  first <- vapply(workers, function(worker) take_turn(worker, "first")[1:3], numeric(3))
  error <- vapply(workers, achieved_error, numeric(2), job, data)

  # A long first call stands as the only run when it is too slow to decide the ratio.
  seconds <- first[1, ]
  fastest_peer <- min(seconds[-1], Inf, na.rm = TRUE)
  settled <- is.na(seconds) | (seconds > long_run & seconds > 2 * fastest_peer)
  settled[1] <- is.na(seconds[1])
  for (run in seq_len(settings$runs)) {
    for (i in which(!settled)) seconds[i] <- min(seconds[i], take_turn(workers[[i]], "time"))
    settled <- settled | is.na(seconds) | seconds > long_run
  }

  failure <- vapply(workers, function(worker) c(worker$failure, NA_character_)[1], "")
  data.frame(
    label = vapply(workers, `[[`, "", "label"),
    python = vapply(workers, function(worker) worker$name %in% python_contenders, NA),
    seconds = ifelse(is.na(failure), seconds, NA), peak = first[2, ], result_bytes = first[3, ],
    input_bytes, error = error[1, ], allowance = error[2, ], failure
  )
}
