#' A matrix-like object whose reads run some code in any process but this one
on_workers <- function(x, code) {
  on_read <- eval(bquote(function(reads) if (Sys.getpid() != .(Sys.getpid())) .(code)), baseenv())
  on_disk(x, on_read)
}

test_that("workers read the blocks, and the fit has the bits that it has without them", {
  local_small_blocks()
  cluster <- local_cluster()
  for (x in list(measurements(300L, 9L), measurements(12L, 300L))) {
    x[5L, 2L] <- NA
    for (setting in list(list(na.action = na.exclude, weights = some_weights(nrow(x))),
                         list(impute = "mean", method = "krylov", scale. = TRUE))) {
      disk <- on_workers(x, NULL)
      fit <- do.call(pca, c(list(disk, 3L, cluster = cluster), setting))
      scores <- predict(fit, disk, na.action = na.exclude, cluster = cluster)
      expect_null(disk$store$reads)
      expect_same_bits(fit, do.call(pca, c(list(disk, 3L), setting)))
      expect_close(scores, fit$x, 1e-7)
    }
    expect_refusal(covariance(disk, cluster = cluster), "missing", "row `r5`, column `v2`")
  }
})

test_that("a worker that fails or dies gives an error", {
  local_small_blocks()
  x <- measurements(300L, 9L)
  cluster <- local_cluster()
  expect_refusal(pca(on_workers(x, quote(stop("no disk"))), cluster = cluster), "read", "no disk")
  opener <- eval(bquote(function() if (Sys.getpid() == .(Sys.getpid())) .(on_workers(x, NULL))),
                 baseenv())
  expect_refusal(pca(opener, cluster = cluster), "worker", "can't open the data")
  expect_close(covariance(on_workers(x, NULL), cluster = cluster), cov(x))

  fatal <- on_workers(x, quote(tools::pskill(Sys.getpid(), tools::SIGKILL)))
  expect_refusal(pca(fatal, cluster = cluster), "worker", "failed or died")
  expect_refusal(pca(on_workers(x, NULL), cluster = cluster), "worker", "make a new one")
})

test_that("answers to a call that was stopped are never taken for this one's", {
  cluster <- local_cluster()
  serialize(list(type = "EXEC", data = list(fun = identity, args = list(1))), cluster[[2L]]$con)
  expect_refusal(pca(on_workers(noise(9L, 3L), NULL), cluster = cluster), "worker", "Worker 2")
})

test_that("`cluster` is checked, and is not used on data in memory", {
  expect_refusal(pca(USArrests, cluster = 2L), "argument", "`cluster`")
  cluster <- structure(list(NULL), class = "cluster")
  expect_message(fit <- pca(USArrests, cluster = cluster), class = "prismpca_message_cluster")
  expect_same_bits(fit, pca(USArrests))
  expect_refusal(pca(function() USArrests, cluster = cluster), "argument", "opens data on disk")
})

test_that("workers of parallel and of mirai read their own files of a dataset", {
  for (package in c("arrow", "dplyr", "mirai")) skip_if_not_installed(package)
  table <- data.frame(readings(400L, 4L), year = rep(2001:2004, each = 100L), label = c("a", "b"))
  folder <- withr::local_tempdir()
  arrow::write_dataset(table, folder, partitioning = "year")
  query <- arrow::open_dataset(folder) |>
    dplyr::filter(year > 2001L, label == "a" | v1 > -3) |>
    dplyr::select(first = v1, v2:v4, year)
  text <- local_files(table[1:4], 4L, "csv")
  opener <- eval(bquote(function() arrow::open_dataset(.(text), format = "csv")), baseenv())

  for (make in list(parallel::makePSOCKcluster, mirai::make_cluster)) {
    cluster <- local_cluster(make)
    expect_no_message(fit <- pca(query, 2L, cluster = cluster))
    expect_same_bits(fit, pca(query, 2L))
    expect_no_message(fit <- pca(opener, cluster = cluster))
    expect_same_fit(fit, pca(as.matrix(table[1:4], rownames.force = FALSE)))
    expect_message(local <- pca(opener(), cluster = cluster), "function that opens it")
    expect_same_bits(local, fit)

    moody <- eval(bquote(function() {
      least <- if (Sys.getpid() == .(Sys.getpid())) -4 else -3
      dplyr::filter(.(opener)(), v1 > least)
    }), baseenv())
    expect_refusal(pca(moody, cluster = cluster), "worker", "opens other data there")

    broken <- local_files(table[1:4], 4L)
    write_part(table[1:3], broken, 4L)
    expect_refusal(pca(arrow::open_dataset(broken), cluster = cluster), "schema", "part-04")

    fatal <- on_workers(noise(9L, 3L), quote(tools::pskill(Sys.getpid(), tools::SIGKILL)))
    expect_refusal(pca(fatal, cluster = cluster), "worker", "died")
    expect_refusal(pca(query, cluster = cluster), "worker", "make a new one")
  }
})
