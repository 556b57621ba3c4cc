# The driver. bench/run passes the settings in the environment and the patterns as arguments.

setting <- function(name) Sys.getenv(paste0("BENCH_", name))
settings <- list(
  dir = setting("DIR"), lib = setting("LIB"), ours = file.path(setting("SCRATCH"), "ours"),
  threads = as.integer(setting("THREADS")), runs = as.integer(setting("RUNS")),
  peers = setting("PEERS")
)
for (part in c("inputs", "tasks", "contenders", "jobs", "cache", "measure", "machine", "report")) {
  source(file.path(settings$dir, "R", paste0(part, ".R")))
}
for (topic in list.files(file.path(settings$dir, "R", "topics"), full.names = TRUE)) source(topic)

describe_job <- function(job) {
  args <- sprintf("%s = %s", names(job$args), vapply(job$args, deparse1, ""))
  input <- paste0(deparse1(job$input), if (job$form != "matrix") paste(" as", job$form))
  sprintf("%s(%s)", job$task, paste(c(input, args), collapse = ", "))
}

is_available <- function(job) {
  available <- is.null(job$needs) || nzchar(Sys.getenv(job$needs))
  if (!available) message("Skipping ", job$name, ": ", job$needs, " is not set.")
  available
}

list_jobs <- function(jobs) {
  column <- function(field) format(vapply(jobs, `[[`, "", field))
  writeLines(paste(column("group"), column("name"), vapply(jobs, describe_job, ""), sep = "  "))
}

# Exits with status 1 if prismpca failed on any job.
run_jobs <- function(jobs) {
  peak <- measure_peak(settings)
  writeLines(describe_machine(settings, peak))
  summary <- NULL
  for (job in jobs) {
    cat("\n== ", job$name, ": ", describe_job(job), "\n", sep = "")
    data <- prepare(job, setting("CACHE"))
    gc()
    rows <- measure(job, data, settings)
    line <- summarise(job, data$shape, rows, peak)
    print_job(rows, line)
    summary <- rbind(summary, line)
  }
  markdown <- nzchar(setting("MARKDOWN"))
  if (length(jobs) > 1 || (markdown && length(jobs) == 1)) {
    cat("\n")
    print_table(as.list(summary), markdown)
  }
  quit(status = as.integer(any(summary$prismpca == "failed")))
}

options(scipen = 10, warn = 1)
patterns <- commandArgs(trailingOnly = TRUE)
if (length(patterns) == 0) patterns <- if (setting("MODE") == "list") "*" else "headline"
jobs <- select_jobs(load_jobs(file.path(settings$dir, "jobs")), patterns)
switch(setting("MODE"),
  list = list_jobs(jobs),
  prepare = for (job in Filter(is_available, jobs)) prepare(job, setting("CACHE")),
  run = run_jobs(Filter(is_available, jobs))
)
