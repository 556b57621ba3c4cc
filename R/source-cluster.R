# Reading a source's parts on the workers of a `parallel` cluster. Each worker opens the data itself
# and sends back only its results, which are merged in the order of the parts.

# On a worker, the `handle` of the source with this `token`.
opened <- new.env(parent = emptyenv())

#' A source that is read by a cluster's workers, if they can read it
#' @param source A source, or `NULL` for data in memory.
#' @param cluster Any object.
#' @noRd
with_cluster <- function(source, cluster) {
  if (!inherits(cluster, "cluster") || length(cluster) == 0L) {
    abort_argument("cluster", "a cluster, as from `parallel::makeCluster()`", cluster)
  }
  if (is.null(source$reopen)) {
    inform_prism(
      "cluster", "Not using `cluster`, because its workers can't open this data themselves.",
      i = if (!is.null(source) && source$ordered) {
        "Give a function that opens it instead, as in `function() arrow::open_dataset(\"logs\")`."
      }
    )
    return(source)
  }
  source$token <- paste(Sys.getpid(), format(Sys.time(), "%s.%OS6"), format(source$state))
  source$cluster <- cluster
  greet_workers(cluster, source$token)
  source
}

#' Require every worker to be alive, in step, and to have this version of the package
#' @param cluster A cluster.
#' @param token String: something that was never sent before.
#' @noRd
greet_workers <- function(cluster, token) {
  greet <- function(token) {
    c(token, if (requireNamespace("prismpca", quietly = TRUE)) getNamespaceVersion("prismpca"))
  }
  environment(greet) <- baseenv()
  replies <- call_workers(cluster, parallel::clusterCall(cluster, greet, token))
  for (i in seq_along(replies)) {
    if (!identical(unname(replies[[i]][1L]), token)) {
      abort_worker(sprintf("Worker %d is dead, or is still answering a call that was stopped.", i))
    }
    if (!identical(replies[[i]][-1L], getNamespaceVersion("prismpca"))) {
      abort_prism(
        "worker", sprintf("Worker %d does not have this version of prismpca.", i),
        i = "Install it where the workers' `.libPaths()` look."
      )
    }
  }
}

#' Evaluate a call to the workers, and class its failure
#' @param cluster A cluster.
#' @param code An expression, evaluated here.
#' @noRd
call_workers <- function(cluster, code) {
  # mirai would wait without end for another worker to connect.
  if (inherits(cluster, "miraiCluster") && mirai::status(cluster)$connections < length(cluster)) {
    abort_worker("A worker died, or has not connected.")
  }
  tryCatch(code, error = function(error) abort_worker("A worker failed or died.", error))
}

#' Stop for a cluster that can't be trusted
#' @param problem String.
#' @param parent A condition, or `NULL`.
#' @noRd
abort_worker <- function(problem, parent = NULL) {
  abort_prism("worker", problem, i = "Stop this cluster and make a new one.", parent = parent)
}

#' Run a pass on a source's cluster, in rounds of one part per worker, so that none is
#' sent to a worker that has died
#' @param source A source.
#' @param task Function from a part's position to its task.
#' @inheritParams run_part
#' @noRd
run_on_cluster <- function(source, task, receive, advance) {
  waiting <- seq_along(source$parts)
  share <- 1L
  while (length(waiting) > 0L) {
    round <- utils::head(waiting, share * length(source$cluster))
    waiting <- waiting[-seq_along(round)]
    runs <- parallel::splitIndices(length(round), min(length(round), length(source$cluster)))
    tasks <- lapply(runs, function(run) lapply(round[run], task))
    started <- Sys.time()
    replies <- call_workers(source$cluster, parallel::clusterApply(
      source$cluster, tasks, run_on_worker, source$reopen, source$token
    ))
    share <- next_share(share, Sys.time() - started, utils::object.size(list(tasks, replies)))
    for (i in seq_along(runs)) {
      reply <- replies[[i]]
      if (!inherits(reply, "prism_reply")) {
        abort_prism("worker", "A worker failed or died.",
                    i = if (length(runs[[i]]) == 1L) tasks[[i]][[1L]]$part$place)
      }
      if (!is.null(reply$kind)) abort_prism(reply$kind, reply$message)
      for (result in reply$results) receive(result)
      advance(reply$lines)
    }
  }
}

#' How many parts to give each worker in the next round
#'
#' A round can wait 80 ms on its sockets, so it grows to about a second, or 64 MB of messages.
#' @param share Whole number: as many in the last round.
#' @param time,bytes A `difftime` and a number: what that took.
#' @noRd
next_share <- function(share, time, bytes) {
  growth <- min(1 / as.double(time, units = "secs"), 2^26 / as.double(bytes))
  max(min(floor(share * growth), 16), 1)
}

#' Run some tasks on a worker
#' @param tasks List of lists, as for `run_part()`.
#' @param reopen List: a function, then its arguments.
#' @param token String: which source this is.
#' @return List: the `results` and the `lines` read, or an error's `kind` and `message`.
#' @noRd
run_on_worker <- function(tasks, reopen, token) {
  reply <- list(results = list(), lines = 0)
  reply <- tryCatch({
    if (!identical(opened$token, token)) {
      opened$handle <- tryCatch(do.call(reopen[[1L]], reopen[-1L]), error = function(error) {
        abort_prism(
          "worker", "A worker can't open the data.", parent = error,
          i = "Workers do not have your global variables or attached packages."
        )
      })
      opened$token <- token
    }
    keep <- function(result) reply$results <<- c(reply$results, list(result))
    for (task in tasks) {
      # Workers often share a machine.
      if (is.null(task$job$threads)) task$job$threads <- 1L
      run_part(task, opened$handle, keep, function(lines) reply$lines <<- reply$lines + lines)
    }
    reply
  }, prismpca_error = function(error) {
    list(kind = error_kind(error), message = conditionMessage(error))
  })
  structure(reply, class = "prism_reply")
}

#' The handle of the data that a user's function opens
#' @param opener Function of no arguments.
#' @param expected String: the fingerprint of what it opened in the calling process.
#' @noRd
reopened_handle <- function(opener, expected) {
  source <- open_source(opener())
  if (!identical(fingerprint(source), expected)) {
    abort_prism("worker", "The function opens other data there than it does here.")
  }
  source$handle
}

#' A hash of what can be known about a source without reading it
#' @param source A source, or `NULL`.
#' @noRd
fingerprint <- function(source) {
  handle <- if (inherits(source, "arrow_source")) source$handle
  code <- lapply(c(handle$columns, handle$filter), function(part) {
    if (is.atomic(part)) part else part$ToString()
  })
  shape <- if (is.null(handle)) sort(c(source$n, source$p)) else source$variable_names
  rlang::hash(paste(c(shape, unlist(code), handle$data$files), collapse = "\n"))
}
