# What a job is, and how jobs are found and selected.

#' Defines a job. Files in jobs/ call this.
#'
#' input       a call that makes the matrix; evaluated once, then cached
#' task        a name in `tasks`
#' args        further arguments for prismpca, which the peers and the reference follow
#' form        how R contenders get the data: "matrix", "data.frame" or "formula"
#' peers       names in `r_contenders` or `python_contenders`; by default, all that suit the job
#' must, goal  target speed over the fastest peer, or the fastest R peer if `against` is "R"
#' flops       the operation count as a multiple of n p^2, for jobs bound by the product
#' needs       an environment variable without which the job is skipped
job <- function(name, input, task = "pca", args = list(), form = "matrix", peers = NULL,
                must = NA, goal = NA, against = "all", flops = NA, needs = NULL) {
  stopifnot(task %in% names(tasks), form %in% c("matrix", "data.frame", "formula"))
  list(
    name = name, input = substitute(input), scope = parent.frame(), task = task, args = args,
    form = form, peers = peers, must = must, goal = goal, against = against, flops = flops,
    needs = needs
  )
}

group <- function(name, ...) lapply(list(...), c, group = name)

# Each file ends in its groups, and may define generators of its own before them.
load_jobs <- function(dir) {
  files <- list.files(dir, "[.]R$", full.names = TRUE)
  do.call(c, lapply(files, function(file) source(file, local = new.env())$value))
}

select_jobs <- function(jobs, patterns) {
  chosen <- lapply(patterns, function(pattern) {
    hits <- vapply(jobs, function(job) any(grepl(glob2rx(pattern), c(job$name, job$group))), NA)
    if (!any(hits)) stop("No job or group matches '", pattern, "'. See --list.", call. = FALSE)
    which(hits)
  })
  jobs[unique(unlist(chosen))]
}

default_peers <- function(job, shape) {
  tall <- shape$n >= shape$p
  if (job$task != "pca") {
    tasks[[job$task]]$peers
  } else if (!is.null(job$args[["k"]])) {
    c("irlba", "RSpectra", if (shape$sparse) "sklearn arpack" else "sklearn randomized")
  } else {
    # From ten rows a column, scikit-learn itself prefers the covariance route.
    c("prcomp", if (tall) c("princomp", "sklearn eigh"), if (shape$n < 10 * shape$p) "sklearn full")
  }
}

# Which memory layout suits a Python peer depends on the shape, so each runs with both.
lineup <- function(job, shape, filter) {
  peers <- if (is.null(job$peers)) default_peers(job, shape) else job$peers
  layouts <- if (shape$sparse) c("CSR", "CSC") else c("C", "F")
  entries <- do.call(c, lapply(peers, function(peer) {
    if (!peer %in% python_contenders) return(list(list(label = peer, name = peer)))
    lapply(layouts, function(layout) {
      list(label = sprintf("%s (%s)", peer, layout), name = peer, layout = layout)
    })
  }))
  c(
    list(list(label = "prismpca", name = "prismpca")),
    Filter(function(entry) grepl(filter, entry$label), entries)
  )
}
